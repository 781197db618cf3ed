"""`vitcourse update`. Each file is copied to earlier/ before it is replaced."""

import itertools
import json
import shutil
from collections.abc import Iterator
from datetime import date
from pathlib import Path

import nbformat

from vitcourse import storage
from vitcourse.errors import CourseError
from vitcourse.exercises.cells import read_source
from vitcourse.exercises.release import copy_notebooks, released_notebooks
from vitcourse.grading.marking.attempts import likeness, read_cells
from vitcourse.grading.marking.chapter import load
from vitcourse.study import carry, start_page

SOURCES = Path(__file__).with_name("sources.json")  # the digest of every source ever released


def source_digest(file: Path) -> str:
    """Running a notebook and saving it leaves this as it is."""
    cells = read_source(file).cells
    worth = [cell.metadata.get("nbgrader", {}).get("points", 0) for cell in cells]
    tags = [list(cell.metadata.get("tags", ())) for cell in cells]
    return storage.digest([(c.id, c.source) for c in cells], list(map(float, worth)), tags)


def _replace(file: Path, text: str, folder: Path, keep: Path) -> str:
    storage.copy_files({str(name := file.relative_to(folder)): file}, keep)
    with storage.atomic(file) as draft:
        draft.write_text(text, encoding="utf-8")
        shutil.copymode(file, draft)
    return f"updated {name}"


def _learner_s(folder: Path, keep: Path) -> Iterator[str]:
    for file, new in copy_notebooks(folder).items():
        if new:
            yield f"added   {file.relative_to(folder)}"
    for release in released_notebooks():
        file, chapter = folder / release.parent.name / release.name, load(release)
        try:
            if not likeness(cells := read_cells(file), chapter):
                raise CourseError("It is not that chapter.")
        except CourseError as error:
            yield (
                f"left    {file.relative_to(folder)}. {error} For a fresh copy, rename it and run "
                "this again."
            )
            continue
        if carry.is_outdated(cells, chapter):
            notebook = carry.carried(cells, chapter)
            yield _replace(file, nbformat.writes(notebook) + "\n", folder, keep)
    if (folder / start_page.NAME).exists():
        start_page.write(folder)


def _instructor_s(folder: Path, solutions: Path, keep: Path) -> Iterator[str]:
    sources, released = sorted(solutions.glob("*/*.ipynb")), json.loads(SOURCES.read_bytes())
    if not sources or solutions.resolve() == (folder / "solutions").resolve():
        raise CourseError(
            f"{folder} is an instructor's folder: give the solutions folder of the present course "
            "with --solutions. The repository itself is updated by git."
        )
    for source in sources:
        file = folder / (name := "solutions" / source.relative_to(solutions))
        if not file.exists():
            storage.copy_files({str(name): source}, folder)
            yield f"added   {name}"
        elif (own := source_digest(file)) != source_digest(source):
            if own in released:
                yield _replace(file, source.read_text(encoding="utf-8"), folder, keep)
            else:
                yield f"left    {name}, which you have edited"


def update(folder: Path, solutions: Path | None = None) -> Iterator[str]:
    """Yields a line for each file that is added or replaced, or that could not be."""
    places = (folder / "earlier" / f"{date.today()}-{n}" for n in itertools.count(1))
    keep = next(place for place in places if not place.exists())
    learns = any((folder / release.parent.name).is_dir() for release in released_notebooks())
    if not learns and not (folder / "solutions").is_dir():
        raise CourseError(f"{folder} holds no chapter: name the folder that `vitcourse init` made.")
    if teaches := bool(solutions) or not learns:
        lines = _instructor_s(folder, solutions or Path(__file__).parents[2] / "solutions", keep)
    else:
        lines = _learner_s(folder, keep)
    said = False
    for line in lines:
        said = True
        yield line
    if keep.exists():
        again = " Generate and release those assignments again." * teaches
        yield f"The old files are in {keep}.{again}"
    elif not said:
        yield "Everything is up to date."
