"""The roles that cells play in a chapter, and what a student may see of each."""

import ast
import copy
import re
import zlib
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader import preprocessors as steps
from nbgrader import utils
from nbgrader.nbgraderformat import MetadataValidator, ValidationError
from traitlets.config import Config

from vitcourse.errors import CourseError

# A line that opens or closes a private region, however it is spelt.
MARKER = re.compile(
    r"^[^\w\n]*(BEGIN|END)[ _-]*(SOLUTION|HIDDEN[ _-]*TEST|MARK(?:ING)?[ _-]*SCHEME)S?[^\w\n]*$\n?",
    re.MULTILINE | re.IGNORECASE,
)


def has_tag(cell: NotebookNode, tag: str) -> bool:
    """`demo`: trains, downloads or draws. `quiz`: a typed answer, or its test. `setup`: imports."""
    return tag in cell.metadata.get("tags", ())


def is_answer(cell: NotebookNode) -> bool:
    return bool(utils.is_solution(cell))


def is_test(cell: NotebookNode) -> bool:
    """Whether the cell carries automatic points."""
    return bool(utils.is_grade(cell)) and not is_answer(cell) and cell.cell_type == "code"


def is_manual(cell: NotebookNode) -> bool:
    """Whether it carries points that a person gives: a written answer, or a task."""
    return bool(utils.is_grade(cell) or utils.is_task(cell)) and not is_test(cell)


def folded(cell: NotebookNode) -> str | None:
    """What a cell holds, if it is given code that a reader can pass over."""
    if is_test(cell):
        return "the checks"
    if has_tag(cell, "setup"):
        return "the set-up"
    return "the code of this figure" if has_tag(cell, "figure") else None


def points(cell: NotebookNode) -> float:
    return float(cell.metadata.nbgrader.points)


def explanation(test: NotebookNode) -> str:
    """The reason that a quiz's hidden test gives for its key."""
    for node in ast.walk(ast.parse(test.source)):
        match node:
            case ast.Call(ast.Attribute(attr="mark"), [_, _, ast.Constant(str(why))]):
                return why
    return ""


def stamp(text: str) -> str:
    """Kept with a released cell, to tell a student's edit from a later one of the instructor's."""
    return f"{zlib.crc32(text.encode()):08x}"


def read_source(file: Path) -> NotebookNode:
    """An instructor's notebook. Each cell's id is the one that nbgrader knows it by, if any."""
    try:
        notebook = nbformat.reads(file.read_text(encoding="utf-8-sig"), as_version=4)
        MetadataValidator().validate_nb(notebook)
    except (ValueError, ValidationError, nbformat.ValidationError) as error:
        raise CourseError(f"{file} cannot be used ({str(error).splitlines()[0]}).") from None
    notebook.nbformat_minor = max(notebook.nbformat_minor, 5)
    for index, cell in enumerate(notebook.cells):
        named = cell.metadata.get("nbgrader", {}).get("grade_id")
        cell.id = named or cell.get("id", f"cell-{index}")
    return notebook


class ClearAnswers(steps.ClearSolutions):
    """nbgrader's step, which here also takes out marking schemes and the pictures of both.

    A quiz cell becomes a blank to fill in, not an error.
    """

    def preprocess_cell(
        self, cell: NotebookNode, resources: dict, cell_index: int
    ) -> tuple[NotebookNode, dict]:
        if is_answer(cell) and has_tag(cell, "quiz"):
            name = re.findall(r"^(\w+) =", cell.source, re.MULTILINE)[-1]
            cell.source = f"{name} = ...  # YOUR ANSWER HERE"
            return cell, resources
        super().preprocess_cell(cell, resources, cell_index)
        if "MARK" in cell.source:
            anywhere = {"enforce_metadata": False, "check_attachment_leakage": False}
            steps.ClearMarkScheme(parent=self, **anywhere).preprocess_cell(cell, {}, cell_index)
        for name in list(cell.get("attachments", ())):
            if f"attachment:{name}" not in cell.source.replace("%20", " "):
                del cell.attachments[name]
        return cell, resources


def for_students(source: NotebookNode, config: Config | None = None) -> NotebookNode:
    """A copy of a source notebook without its answers, schemes, hidden tests and outputs."""
    notebook = copy.deepcopy(source)
    notebook.metadata.pop("widgets", None)  # their state is output too
    clearing = (ClearAnswers, steps.ClearHiddenTests, steps.ClearOutput)
    try:
        for step in (steps.LockCells, *clearing, steps.ComputeChecksums):
            step(config=config or Config()).preprocess(notebook, {})
    except RuntimeError as error:
        raise CourseError(f"A private region is marked wrongly: {error}") from None
    for cell, original in zip(notebook.cells, source.cells, strict=True):
        edges = [edge.upper() for edge, _ in MARKER.findall(original.source)]
        if MARKER.search(cell.source) or edges.count("BEGIN") != edges.count("END"):
            raise CourseError(
                f"Cell {cell.get('id')} has a misspelt or unpaired marker. Write BEGIN and END "
                "before SOLUTION, HIDDEN TESTS or MARK SCHEME, in capitals."
            )
        if re.search(r"^###.*AUTOTEST", cell.source, re.MULTILINE):
            raise CourseError(f"Cell {cell.get('id')} uses AUTOTEST: write the test out.")
        # An instructor's own tests are shown, as they are in stock nbgrader.
        if folded(cell) and (not is_test(cell) or "check.examples" in cell.source):
            cell.metadata.jupyter = {"source_hidden": True}
        if "checksum" not in cell.metadata.get("nbgrader", {}):
            cell.metadata.released = stamp(cell.source)
    return notebook
