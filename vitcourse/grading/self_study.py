"""Scoring one notebook on the student's own machine, with the steps that autograding uses."""

import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode
from nbgrader.utils import determine_grade
from traitlets.config import Config

from vitcourse.errors import CourseError
from vitcourse.exercises.cells import for_students, has_tag, is_answer, is_test
from vitcourse.exercises.release import released_notebooks
from vitcourse.grading.execute import RunTests
from vitcourse.grading.rebuild import identity, rebuild

# Without this, the kernel greets every student with a warning about eavesdropping.
ENCRYPTED = Config({"KernelManager": {"transport_encryption": "auto"}})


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


def _read(file: Path) -> NotebookNode:
    try:
        return nbformat.reads(file.read_text(encoding="utf-8-sig"), as_version=4)
    except OSError as error:
        raise CourseError(f"Cannot open {file} ({error.strerror}): check the path.") from error
    except (ValueError, AttributeError, AssertionError, nbformat.ValidationError) as error:
        raise CourseError(
            f"{file} is not a whole Jupyter notebook: save it again as .ipynb from JupyterLab."
        ) from error


def _best_match(submission: NotebookNode, files: Iterable[Path]) -> Path | None:
    """The chapter that shares most code cells with the submission, whatever its file is called."""
    clues = {clue for cell in submission.cells for clue in (identity(cell), cell.source.strip())}
    shared = {}
    for file in files:
        tests = [
            cell for cell in for_students(_read(file)).cells if is_test(cell) or is_answer(cell)
        ]
        shared[file] = sum(bool({cell.id, cell.source.strip()} & clues) for cell in tests)
    best = max(shared, key=shared.__getitem__, default=None)
    return best if best and shared[best] > 1 else None  # any chapter has one "YOUR ANSWER HERE"


def _mark(test: NotebookNode) -> Mark:
    score, most = determine_grade(test)
    message = "".join(output.traceback[0] for output in test.outputs)
    return Mark(test.id.removesuffix("-test"), score or 0.0, most, message)


def grade(file: Path, solutions: Path | None = None) -> Report:
    """Look for the source in `solutions`, or else in a solutions/ folder here or above `file`."""
    submission = _read(file)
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

    notebook = rebuild(_read(chapter), submission)
    with tempfile.TemporaryDirectory() as scratch:
        try:
            RunTests(config=ENCRYPTED).preprocess(notebook, {"metadata": {"path": scratch}})
        except DeadKernelError as error:
            raise CourseError(
                f"A cell of {file} stopped Python itself: run the notebook from the top to find it."
            ) from error
    marks = [
        _mark(cell)
        for cell in notebook.cells
        # The visible test of a quiz checks only its form, which earns nothing.
        if is_test(cell) and (source or not has_tag(cell, "quiz"))
    ]
    score, most = sum(mark.score for mark in marks), sum(mark.max_score for mark in marks)
    return Report(chapter.stem, source is not None, score, most, marks)
