"""Scoring one notebook on the student's own machine, with the steps that autograding uses."""

import shutil
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.utils import determine_grade

from vitcourse.errors import CourseError
from vitcourse.exercises.cells import has_tag, is_test
from vitcourse.exercises.release import released_notebooks
from vitcourse.grading.execute import RunTests
from vitcourse.grading.interpreter import CannotConfine
from vitcourse.grading.rebuild import rebuild
from vitcourse.grading.submissions import likeness, read_cells


@dataclass(frozen=True)
class Mark:
    name: str
    score: float
    max_score: float
    message: str


@dataclass(frozen=True)
class Report:
    chapter: str
    hidden_tests: bool  # False: only the visible checks of the coded exercises were run
    score: float
    max_score: float
    marks: list[Mark]


def _best_match(cells: list[NotebookNode], files: Iterable[Path]) -> Path | None:
    """The chapter that shares most cells with the submission, whatever its file is called."""
    shared = {file: likeness(cells, nbformat.read(file, as_version=4)) for file in files}
    return max(filter(shared.get, shared), key=shared.__getitem__, default=None)


def _run(notebook: NotebookNode, modules: Iterable[Path]) -> None:
    """Confined as in a class, so that the score is the same, unless the system cannot do that."""
    with tempfile.TemporaryDirectory() as folder:
        for module in modules:
            shutil.copy(module, folder)
        try:
            RunTests().preprocess(notebook, {"metadata": {"path": folder}})
        except CannotConfine:
            RunTests(confine=False).preprocess(notebook, {"metadata": {"path": folder}})


def _mark(test: NotebookNode) -> Mark:
    score, most = determine_grade(test)
    message = "".join(output.traceback[0] for output in test.outputs)
    return Mark(test.id.removesuffix("-test"), score or 0.0, most, message)


def grade(file: Path, solutions: Path | None = None) -> Report:
    """Look for the source in `solutions`, or else in a solutions/ folder here or above `file`."""
    submission = read_cells(file)
    nearby = [place / "solutions" for place in (Path.cwd(), *file.resolve().parents)]
    folders = [solutions] if solutions else list(dict.fromkeys(nearby))
    names = [release.relative_to(release.parent.parent) for release in released_notebooks()]
    sources = [folder / name for folder in folders for name in names if (folder / name).is_file()]
    source = _best_match(submission, sources)
    if solutions and not source:
        raise CourseError(
            f"{solutions} does not hold the chapter that {file} comes from: give the course's "
            "solutions folder."
        )
    chapter = source or _best_match(submission, released_notebooks())
    if not chapter:
        raise CourseError(f"{file} is not a chapter of this course: check the path.")

    notebook = rebuild(nbformat.read(chapter, as_version=4), submission)
    _run(notebook, file.parent.glob("*.py"))
    marks = [
        _mark(cell)
        for cell in notebook.cells
        # The visible test of a quiz checks only its form, which earns nothing.
        if is_test(cell) and (source or not has_tag(cell, "quiz"))
    ]
    score, most = sum(mark.score for mark in marks), sum(mark.max_score for mark in marks)
    return Report(chapter.stem, source is not None, score, most, marks)
