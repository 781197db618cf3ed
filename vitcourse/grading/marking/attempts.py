"""Finding a student's notebook among the files handed in, and reading it however it was saved."""

import contextlib
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.utils import compute_checksum, is_grade

from vitcourse.errors import CourseError
from vitcourse.exercises.cells import is_answer, is_manual, stamp
from vitcourse.grading.marking.chapter import Chapter

MOST_MEGABYTES, MOST_CELLS, MOST_CHARACTERS = 100, 1000, 1_000_000  # of a notebook
MOST_FILES, MOST_MEGABYTES_IN_ALL = 5000, 500
NOTEBOOK = re.compile(r"\.ipynb(\.json|\.txt)?$", re.IGNORECASE)  # browsers add those endings
PASTED = re.compile(r"data:image/[\w.+-]+;base64,[\w+/=]+")  # Colab puts pictures in the text
Files = Mapping[str, Path]  # by relative name


class Flagged(CourseError):
    """No score can be given until somebody has looked at the submission."""


@dataclass(frozen=True)
class Typed:
    """All that is used of a student's cell."""

    id: str
    cell_type: str
    source: str
    untouched: bool = False  # it is as it was released, in whatever wording that was
    pictures: Mapping[str, str] = field(default_factory=dict)  # data URLs, by attachment's name
    release: str = ""  # the stamp or checksum that it was released with


@dataclass(frozen=True)
class Attempt:
    cells: Sequence[Typed]
    files: Files  # the others, named from the notebook's folder


def attached(cell: NotebookNode) -> dict[str, str]:
    return {
        name: f"data:{kind};base64,{''.join(data)}"
        for name, forms in (cell.get("attachments") or {}).items()
        for kind, data in forms.items()
    }


def _typed(cell: NotebookNode) -> Typed:
    """The id that nbgrader gave a cell comes first, since copies keep it. Then Colab's."""
    about, pictures = cell.get("metadata") or {}, attached(cell)
    name = (about.get("nbgrader") or {}).get("grade_id") or about.get("id") or cell.get("id")
    cell.source = "".join(cell.source).replace("\r\n", "\n").encode(errors="replace").decode()
    untouched = about.get("released") == stamp(cell.source)
    with contextlib.suppress(AttributeError, KeyError, TypeError, ValueError):
        untouched |= about["nbgrader"]["checksum"] == compute_checksum(cell)

    def attach(picture: re.Match) -> str:
        pictures[key := f"pasted-{len(pictures)}"] = picture[0]
        return f"attachment:{key}"

    text = cell.source if cell.cell_type == "code" else PASTED.sub(attach, cell.source)
    release = about.get("released") or (about.get("nbgrader") or {}).get("checksum") or ""
    return Typed(str(name), cell.cell_type, text, untouched, pictures, str(release))


def _parse(file: Path) -> list[Typed]:
    try:
        notebook = nbformat.reader.reads(file.read_bytes())  # JSON tells its own encoding
        return list(map(_typed, nbformat.convert(notebook, 4).cells))
    except (ValueError, AttributeError, TypeError, RecursionError, nbformat.ValidationError):
        raise Flagged(
            f"{file.name} is unreadable, as it is not a whole Jupyter notebook: save it again as "
            ".ipynb from JupyterLab."
        ) from None


def read_cells(file: Path) -> list[Typed]:
    try:
        if file.stat().st_size <= MOST_MEGABYTES * 1e6:
            cells = _parse(file)
            if len(cells) <= MOST_CELLS and sum(len(c.source) for c in cells) <= MOST_CHARACTERS:
                return cells
    except OSError as error:
        raise Flagged(f"Cannot open {file} ({error.strerror}): check the path.") from None
    raise Flagged(
        f"{file.name} is over the limit of {MOST_MEGABYTES} MB, {MOST_CELLS:,} cells or "
        f"{MOST_CHARACTERS:,} typed characters: clear its outputs and remove spare cells."
    )


def _graded(chapter: Chapter) -> list[NotebookNode]:
    return [c for c in chapter.released.values() if is_answer(c) or is_grade(c) or is_manual(c)]


def likeness(cells: Sequence[Typed], chapter: Chapter) -> int:
    """How many of a chapter's answers and tests are among the cells. 0 for another notebook."""
    ids, texts = ({getattr(cell, part).strip() for cell in cells} for part in ("id", "source"))
    graded = _graded(chapter)
    shared = {c.id if c.id in ids else c.source.strip() for c in graded} & (ids | texts)
    return len(shared) * (len(shared) >= min(2, len(graded)))  # any has a "YOUR ANSWER HERE"


def _own(cells: Iterable[Typed], chapter: Chapter) -> tuple[str, ...]:
    """What was typed. The text and tests may be an earlier release's, so they do not count."""
    ours = {"colab"} | {cell.id for cell in chapter.released.values() if not is_answer(cell)}
    texts = {""} | {cell.source.strip() for cell in chapter.released.values()}
    own = (cell.source.strip() for cell in cells if cell.id not in ours and not cell.untouched)
    return tuple(text for text in own if text not in texts)


def _could_be(file: Path, chapter: Chapter) -> bool:
    """Whether a file that cannot be read as a notebook shows any sign of being this one."""
    with file.open("rb") as stream:
        start = stream.read(MOST_MEGABYTES * 10**6)
    return any(f'"{cell.id}"'.encode() in start for cell in _graded(chapter))


def require_plain(files: Files) -> None:
    for name, file in files.items():
        if file.is_symlink() or not file.is_file():  # it could point at the solutions
            raise Flagged(f"{name} is a link or a special file: hand in the file itself.")
    size = sum(file.stat().st_size for file in files.values())
    if len(files) > MOST_FILES or size > MOST_MEGABYTES_IN_ALL * 1e6:
        raise Flagged(
            f"The files are over the limit of {MOST_FILES:,}, or of {MOST_MEGABYTES_IN_ALL} MB in "
            "all: leave out data sets and environments."
        )


def find(files: Files, chapter: Chapter, siblings: Sequence[Chapter] = ()) -> Attempt | None:
    """The one attempt at a chapter, under any name. `siblings` are the assignment's notebooks."""
    attempts: dict[tuple[str, ...], tuple[str, list[Typed]]] = {}
    others, damaged = dict(files), []
    for name in filter(NOTEBOOK.search, files):
        try:
            cells = read_cells(files[name])
        except Flagged as flag:
            if _could_be(files[name], chapter):
                raise
            damaged.append(flag)
            continue
        scores = [likeness(cells, each) for each in (chapter, *siblings)]
        if scores[0] and scores[0] == max(scores):
            attempts.setdefault(_own(cells, chapter), (name, cells))
        if any(scores) or not any(cell.source.strip() for cell in cells):
            del others[name]
    worked = [attempt for own, attempt in attempts.items() if own]
    if damaged and not worked:
        raise damaged[0]
    if len(worked) > 1:
        names = " and ".join(name for name, _ in worked)
        raise Flagged(f"{names} are different attempts: remove all but the one that counts.")
    for name, cells in worked or attempts.values():
        home = name[: name.rfind("/") + 1]
        return Attempt(cells, {other.removeprefix(home): file for other, file in others.items()})
    return None
