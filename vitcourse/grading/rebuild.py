"""Putting a student's own cells into the instructor's copy of a chapter.

Tests, points, tags and order all come from the instructor's copy, so nothing that a student
does to them, by accident or otherwise, can change a mark.
"""

import copy
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import NbGraderPreprocessor
from nbgrader.utils import is_locked

from vitcourse.exercises.cells import for_students, is_answer


def identity(cell: NotebookNode) -> str | None:
    """The id that nbgrader gave a cell, or else Jupyter's. In our chapters they are the same."""
    return cell.metadata.get("nbgrader", {}).get("grade_id") or cell.get("id")


def _is_students(cell: NotebookNode) -> bool:
    return is_answer(cell) or (cell.cell_type == "code" and not is_locked(cell))


def rebuild(source: NotebookNode, submission: NotebookNode) -> NotebookNode:
    """`source` with the student's answers, and with any cells that the student added."""
    released = for_students(source).cells
    answers = {cell.id: cell.source for cell in released if _is_students(cell)}
    known = {cell.id for cell in released}
    by_text = {cell.source.strip(): cell.id for cell in released if not _is_students(cell)}
    added_before: dict[str, list[NotebookNode]] = {}
    added: list[NotebookNode] = []
    for index, cell in enumerate(submission.cells):
        name = identity(cell) if identity(cell) in known else by_text.get(cell.source.strip())
        if name is None:
            code = cell.cell_type == "code"
            make = nbformat.v4.new_code_cell if code else nbformat.v4.new_markdown_cell
            added.append(make(cell.source, id=f"added-{index}"))
            continue
        added_before.setdefault(name, []).extend(added)
        added = []
        if name in answers:
            answers[name] = cell.source  # of several copies, the last counts

    notebook = copy.deepcopy(source)
    cells = []
    for cell in notebook.cells:
        cell.source = answers.get(cell.id, cell.source)
        cells += [*added_before.get(cell.id, []), cell]
    notebook.cells = cells + added
    return notebook


class Rebuild(NbGraderPreprocessor):
    """The first step of `nbgrader autograde`."""

    def preprocess(self, nb: NotebookNode, resources: dict) -> tuple[NotebookNode, dict]:
        course, names = CourseDirectory(config=self.config), resources["nbgrader"]
        folder = course.format_path(course.source_directory, ".", names["assignment"])
        source = nbformat.read(Path(folder) / f"{names['notebook']}.ipynb", as_version=4)
        return rebuild(source, nb), resources
