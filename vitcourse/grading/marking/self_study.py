"""Scoring one notebook on the student's own machine, with the steps that autograding uses."""

import itertools
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from nbformat import NotebookNode

from vitcourse import storage
from vitcourse.errors import CourseError
from vitcourse.exercises.cells import MARKER, has_tag, is_manual, is_test, points
from vitcourse.exercises.release import released_notebooks, solutions_near
from vitcourse.grading.marking import attempts
from vitcourse.grading.marking.attempts import Attempt, Typed
from vitcourse.grading.marking.chapter import Chapter, load
from vitcourse.grading.marking.execute import Rules, RunTests
from vitcourse.grading.marking.marks import mark
from vitcourse.grading.running.workers import CannotConfine

WRITE_FIRST = "Write yours first. The model answer and its marking scheme will then be shown here."


@dataclass(frozen=True)
class Mark:
    name: str
    score: float
    max_score: float
    message: str


@dataclass(frozen=True)
class Written:
    name: str
    max_score: float
    advice: str  # Markdown


@dataclass(frozen=True)
class Report:
    chapter: str
    hidden_tests: bool  # False: only the visible checks of the coded exercises were run
    score: float
    max_score: float
    marks: list[Mark]
    suspicion: str  # why a class's grader would flag the notebook
    written: list[Written]


def _best_match(cells: Sequence[Typed], files: Iterable[Path]) -> Chapter | None:
    """The chapter that shares most cells with the submission, whatever its file is called."""
    names = {f'"{cell.id}"' for cell in cells}
    texts = {file: file.read_text(encoding="utf-8") for file in files}
    for file in sorted(texts, key=lambda file: -sum(name in texts[file] for name in names)):
        if attempts.likeness(cells, chapter := load(file)):
            return chapter
    return None


def _helpers(notebook: Path, cells: Sequence[Typed]) -> dict[str, Path]:
    """What lies beside the notebook and is named in its code, or in a module that is.

    The folder may be a home or a downloads folder, so the rest is left.
    """
    code, files = [cell.source for cell in cells if cell.cell_type == "code"], {}
    waiting = {
        path for path in notebook.parent.iterdir() if not attempts.NOTEBOOK.search(path.name)
    }
    while code:
        text = code.pop()
        for path in [path for path in waiting if _is_named(path, text)]:
            waiting.remove(path)
            inside = storage.files_in(path) if path.is_dir() else [("", path)]
            for name, file in itertools.islice(inside, attempts.MOST_FILES):
                if file.is_file() and file.stat().st_size < attempts.MOST_MEGABYTES * 1e6:
                    files[f"{path.name}/{name}".rstrip("/")] = file
                    code += [file.read_text(errors="replace")] if file.suffix == ".py" else []
    return files


def _is_named(path: Path, code: str) -> bool:
    name = path.name.removesuffix(".py")
    if name not in code or name == "vitcourse":  # the package is installed
        return False
    used = rf"""(import|from|%run)\b.*\b{re.escape(name)}\b|["'](\./)?{re.escape(path.name)}["'/]"""
    return bool(re.search(used, code))


def _scheme(cell: NotebookNode) -> str:
    return f"Mark yours against this model answer.\n\n{MARKER.sub('', cell.source).strip()}"


def grade(file: Path, solutions: Path | None = None) -> Report:
    """Look for the source in `solutions`, or else in a solutions/ folder here or above `file`."""
    cells = attempts.read_cells(file)
    folders = [solutions] if solutions else solutions_near(file)
    names = [release.relative_to(release.parent.parent) for release in released_notebooks()]
    sources = [folder / name for folder in folders for name in names if (folder / name).is_file()]
    source = _best_match(cells, sources)
    if solutions and not source:
        raise CourseError(
            f"{solutions} does not hold the chapter that {file} comes from: give the course's "
            "solutions folder."
        )
    chapter = source or _best_match(cells, released_notebooks())
    if not chapter:
        raise CourseError(f"{file} is not a chapter of this course: check the path.")

    attempt, rules = Attempt(cells, _helpers(file, cells)), Rules.of(RunTests())
    try:  # confined as in a class, so that the score is the same
        marked = mark(chapter, attempt, rules)
    except CannotConfine:
        marked = mark(chapter, attempt, replace(rules, confine=False))
    marks = [
        Mark(
            cell.id.removesuffix("-test"),
            marked.scores[cell.id] or 0.0,
            points(cell),
            "".join(output.traceback[0] for output in cell.outputs),
        )
        for cell in marked.notebook.cells
        # The visible test of a quiz checks only its form, which earns nothing.
        if is_test(cell) and (source or not has_tag(cell, "quiz"))
    ]
    score, most = sum(each.score for each in marks), sum(each.max_score for each in marks)
    written = [
        Written(cell.id, points(cell), WRITE_FIRST if cell.id in marked.blank else _scheme(cell))
        for cell in (filter(is_manual, source.source.cells) if source else ())
    ]
    return Report(chapter.name, bool(source), score, most, marks, marked.suspicion, written)
