"""Putting a student's own cells into the instructor's copy of a chapter.

Tests, points, tags and order all come from the instructor's copy, so nothing that a student
does to them, by accident or otherwise, can change a mark.
"""

import copy
import html
import itertools
import re
from collections.abc import Sequence

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell
from nbgrader.utils import is_locked

from vitcourse.exercises.cells import for_students, is_answer
from vitcourse.grading.submissions import Flagged

DEFINITION = re.compile(r"^(?:(?:def|class)\s+(\w+)|(\w+)\s*=(?!=))", re.MULTILINE)


def _is_students(cell: NotebookNode) -> bool:
    return is_answer(cell) or (cell.cell_type == "code" and not is_locked(cell))


def _defines(cell: NotebookNode) -> set[str]:
    return {"".join(groups) for groups in DEFINITION.findall(cell.source)}


def _as_text(typed: str) -> str:
    """Markdown that shows what was typed. Left as it is, it could run a script in the page."""
    style = "white-space: pre-wrap; word-break: normal; font-family: inherit"
    return f'<pre style="{style}">{html.escape(typed)}</pre>'


def _identify(cells: Sequence[NotebookNode], released: Sequence[NotebookNode]) -> list[str | None]:
    """For each cell, the id of the released one that it stands for, or None if it was added."""
    known = {cell.id for cell in released}
    by_text = {cell.source.strip(): cell.id for cell in released}
    names = [cell.id if cell.id in known else by_text.get(cell.source.strip()) for cell in cells]
    for question, blank in itertools.pairwise(released):
        typed = {cell.source for cell, name in zip(cells, names, strict=True) if name == blank.id}
        if not is_answer(blank) or typed - {blank.source}:
            continue
        # The answer is not in its cell. Code is known by what it defines, and prose by its place.
        strays = [
            place
            for place, cell in enumerate(cells)
            if names[place] is None and cell.cell_type == blank.cell_type and cell.source.strip()
        ]
        if blank.cell_type == "code":
            found = [place for place in strays if _defines(cells[place]) & _defines(blank)]
        else:
            found = [
                place for place in strays if place and names[place - 1] in (question.id, blank.id)
            ]
            if strays and not found and not typed:
                raise Flagged(
                    f"The cell {blank.id} is gone, and no other can be told to be that answer: "
                    "put the answer straight after its question."
                )
        if found:
            names = [name if name != blank.id else "" for name in names]  # "" drops the blank
            names[found[-1]] = blank.id
    return names


def rebuild(source: NotebookNode, cells: Sequence[NotebookNode]) -> NotebookNode:
    """`source` with the student's answers, and with any cells that the student added."""
    released = for_students(source).cells
    blanks = {cell.id: cell for cell in released if _is_students(cell)}
    answers = {name: cell.source for name, cell in blanks.items()}
    added_before: dict[str, list[NotebookNode]] = {}
    added: list[NotebookNode] = []
    for index, (cell, name) in enumerate(zip(cells, _identify(cells, released), strict=True)):
        if name is None and cell.cell_type == "code":
            added.append(new_code_cell(cell.source, id=f"added-{index}"))
        elif name is None:
            added.append(new_markdown_cell(_as_text(cell.source), id=f"added-{index}"))
        elif name:
            added_before.setdefault(name, []).extend(added)
            added = []
        if name in blanks:  # of several copies, the last counts
            as_is = blanks[name].cell_type == "code" or cell.source == blanks[name].source
            answers[name] = cell.source if as_is else _as_text(cell.source)

    notebook, rebuilt = copy.deepcopy(source), []
    for cell in notebook.cells:
        cell.source = answers.get(cell.id, cell.source)
        rebuilt += [*added_before.get(cell.id, []), cell]
    notebook.cells = rebuilt + added
    return notebook
