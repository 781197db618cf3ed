"""What each student has handed in for each assignment, wherever in their folder it was put."""

import contextlib
import glob
import itertools
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from datetime import datetime
from pathlib import Path

from dateutil import tz
from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import parse_utc

from vitcourse import storage
from vitcourse.errors import CourseError
from vitcourse.grading.marking import attempts
from vitcourse.grading.marking.attempts import NOTEBOOK, Files, Flagged
from vitcourse.grading.marking.chapter import Chapter

STAMP, SECRET = "timestamp.txt", "submission_secret.txt"  # `nbgrader submit` adds both
TIME = re.compile(r"(\d{4}-\d\d-\d\d)[ T]+(\d\d?:\d\d(?::\d\d(?:\.\d+)?)?)\s*(\S*)")


def plain_id(student: str) -> str:
    """A space at either end is a slip, and macOS spells accents its own way."""
    return unicodedata.normalize("NFC", student).strip()


def _plain_name(name: str) -> str:
    return re.sub(r"[\s_-]+", "-", NOTEBOOK.sub("", name).strip().casefold())


def _contents(entry: Path) -> list[tuple[str, Path]]:
    if not entry.is_dir():
        return [(entry.name, entry)]
    return list(itertools.islice(storage.files_in(entry), attempts.MOST_FILES + 1))


def time_of(files: Files) -> datetime | None:
    """In UTC. A date in any order but year, month, day could be read in two ways."""
    if STAMP not in files:
        return None
    data = files[STAMP].read_bytes()[:200]
    text = (
        re.sub(rb"[^ -~]", b"", data).decode().strip()
    )  # without line ends and any encoding's marks
    if stated := TIME.fullmatch(text):
        day, time, zone = stated.groups()
        with contextlib.suppress(ValueError, OverflowError):
            if re.fullmatch(r"Z|[+-]\d\d:?\d\d|", zone):
                return parse_utc(f"{day}T{time}{zone}")
            # "UTC-5" has two meanings, and an unknown name would be taken for UTC.
            if re.fullmatch(r"[A-Za-z_]+(/[\w-]+)*", zone) and (place := tz.gettz(zone)):
                return parse_utc(parse_utc(f"{day}T{time}").replace(tzinfo=place))
    raise Flagged(f"{STAMP} holds {text[:60]!r}: write a time like 2027-02-01 17:00:00 UTC.")


class HandIns:
    """One look at the submitted folder."""

    def __init__(
        self,
        folders: CourseDirectory,
        assignments: Collection[str],
        chapters: Callable[[str], Sequence[Chapter]],
    ) -> None:
        self._assignments, self._chapters = assignments, chapters
        self.entries: dict[str, dict[str, list[Path]]] = defaultdict(dict)  # by assignment, student
        self.unplaced: dict[str, list[Path]] = defaultdict(list)  # by student, or "" for anybody's
        self._beside: set[Path] = set()
        self.folder = Path(folders.root, step := folders.submitted_directory)
        shape = folders.format_path(step, "(?P<student>.*)", "(?P<name>.*)", escape=True)
        pattern = folders.format_path(step, "*", "*").replace(
            folders.root, glob.escape(folders.root), 1
        )
        names = {_plain_name(name): name for name in assignments}
        loose: dict[str, list[Path]] = defaultdict(list)
        for path in sorted(glob.glob(pattern)):  # noqa: PTH207
            found = re.fullmatch(shape, path, re.DOTALL)
            if not found or any(part.startswith(storage.LITTER) for part in found.groups()):
                continue
            student, name, entry = plain_id(found["student"]), found["name"], Path(path)
            name = name if name in assignments else names.get(_plain_name(name))
            if name and entry.is_dir():
                self.entries[name].setdefault(student, []).append(entry)
            else:
                loose[student].append(entry)
        for student, entries in loose.items():
            self._place(student, entries, names)
        strays = (path for path in self.folder.glob("*") if path.is_file())
        self.unplaced[""] = [path for path in strays if not path.name.startswith(storage.LITTER)]

    def _homes(self, entry: Path) -> set[str] | None:
        """The assignments whose notebooks it holds. None if it holds only empty ones."""
        homes, empty = set(), entry.is_file() and bool(NOTEBOOK.search(entry.name))
        for name, file in _contents(entry):
            try:
                cells = attempts.read_cells(file) if NOTEBOOK.search(name) else []
            except Flagged:
                return set()
            if any(cell.source.strip() for cell in cells):
                empty, scores = False, {}
                for assignment in self._assignments:
                    with contextlib.suppress(CourseError):
                        likes = (attempts.likeness(cells, c) for c in self._chapters(assignment))
                        scores[assignment] = max(likes, default=0)
                homes |= {
                    each for each, score in scores.items() if score == max(scores.values()) > 0
                }
        return None if empty else homes

    def _place(self, student: str, entries: list[Path], names: dict[str, str]) -> None:
        """Files that lie beside a loose notebook go with it."""
        beside, placed = [], set()
        for entry in entries:
            named = names.get(_plain_name(entry.name)) if NOTEBOOK.search(entry.name) else None
            homes = {named} if named else self._homes(entry)
            for home in homes or ():
                self.entries[home].setdefault(student, []).append(entry)
                placed |= {home} if entry.is_file() else set()
            beside += [entry] if homes == set() else []
        for home in placed:
            self.entries[home][student] += beside
        self._beside.update(beside)
        self.unplaced[student] = [
            entry
            for entry in beside
            if _contents(entry) and entry.name not in (STAMP, SECRET)
            if not placed or (entry.is_file() and entry.suffix != ".py")
        ]

    def files(self, assignment: str, student: str) -> Files | None:
        """None if nothing was handed in."""
        if student not in self.entries[assignment]:
            return None
        files: dict[str, Path] = {}
        for index, entry in enumerate(self.entries[assignment][student]):
            home = f"{entry.name}/" if entry in self._beside and entry.is_dir() else ""
            for name, file in _contents(entry):
                files[f"{index}/{home}{name}" if home + name in files else home + name] = file
        return files
