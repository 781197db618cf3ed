"""What each student has handed in for each assignment, wherever in their folder it was put."""

import contextlib
import glob
import itertools
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from datetime import datetime, tzinfo
from pathlib import Path

from dateutil import parser, tz
from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import parse_utc

from vitcourse import storage
from vitcourse.errors import CourseError
from vitcourse.grading.marking import attempts
from vitcourse.grading.marking.attempts import NOTEBOOK, Files, Flagged
from vitcourse.grading.marking.chapter import Chapter

STAMP, SECRET = "timestamp.txt", "submission_secret.txt"  # `nbgrader submit` adds both


def _legible(name: str) -> str:
    """A name from an old zip file may not be UTF-8."""
    return name.encode(errors="replace").decode()


def plain_id(student: str) -> str:
    """A space at either end is a slip, and macOS spells accents its own way."""
    return unicodedata.normalize("NFC", _legible(student)).strip()


def _plain_name(name: str) -> str:
    return re.sub(r"[\s_-]+", "-", NOTEBOOK.sub("", name).strip().casefold())


def _contents(entry: Path) -> list[tuple[str, Path]]:
    if not entry.is_dir():
        return [(entry.name, entry)]
    return list(itertools.islice(storage.files_in(entry), attempts.MOST_FILES + 1))


def stamps(files: Files) -> str:
    found = ((name, file.lstat()) for name, file in files.items())
    return storage.digest(*((n, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for n, s in found))


def _zone(name: str | None, offset: int | None) -> tzinfo | None:
    if offset is not None:
        return tz.tzoffset(name, offset)
    if name and not tz.gettz(name):
        raise ValueError(name)  # nbgrader would take it for UTC
    return tz.gettz(name) if name else None


def time_of(files: Files) -> datetime | None:
    """In UTC. It must read the same with the day first as with the month first."""
    if STAMP not in files:
        return None
    text = re.sub(r"[^ -~]", "", files[STAMP].read_text("latin-1")[:200]).strip()  # a time is ASCII
    clock, *place = re.split(r" (?=[A-Z]\w+/)", text)
    with contextlib.suppress(ValueError, OverflowError):
        # "UTC-5" has two meanings. The defaults differ, so that a part that is missing shows.
        one = parser.parse(clock, default=datetime(1, 1, 1), tzinfos=_zone)
        day_first = not clock[:4].isdigit()
        other = parser.parse(clock, default=datetime(4, 3, 2), tzinfos=_zone, dayfirst=day_first)
        if one == other and not re.search(r"(UTC|GMT)[+-]", text):
            return parse_utc(one.replace(tzinfo=_zone(place[0], None)) if place else one)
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
                name = _legible(home + name)
                files[f"{index}/{name}" if name in files else name] = file
        return files
