"""Carrying a learner's answers and added cells from their notebook into the present chapter."""

import copy
import uuid
from collections.abc import Sequence
from dataclasses import replace

from nbformat import NotebookNode
from nbgrader.utils import is_locked

from vitcourse.exercises.cells import is_answer
from vitcourse.grading.marking.attempts import Typed
from vitcourse.grading.marking.chapter import Chapter
from vitcourse.grading.marking.rebuild import coded_answer, identified, new_cell


def _is_theirs(cell: NotebookNode) -> bool:
    """Whether it is there to be typed in: an answer, or a setting."""
    return is_answer(cell) or (cell.cell_type == "code" and not is_locked(cell))


def _answers(cells: Sequence[Typed], chapter: Chapter) -> dict[str, Typed]:
    found = {}
    for name, cell in chapter.released.items():
        if _is_theirs(cell):
            typed = (each for each in cells if each.id == name and not each.untouched)
            coded = cell.cell_type == "code"
            found[name] = coded_answer(cells, chapter, name) if coded else next(typed, None)
    return {name: cell for name, cell in found.items() if cell}


def answers(cells: Sequence[Typed], chapter: Chapter) -> dict[str, Typed]:
    """What has been typed, by the id of the cell that it belongs in."""
    return _answers(identified(cells, chapter), chapter)


def is_outdated(cells: Sequence[Typed], chapter: Chapter) -> bool:
    """Whether a cell is missing, or is not the present one. Notes in the text do not count."""
    have = {(cell.id, cell.cell_type, cell.release) for cell in cells}
    texts = {cell.source for cell in cells}
    for cell in chapter.source.cells:
        release = cell.metadata.get("released") or cell.metadata.nbgrader.checksum
        edited = cell.cell_type == "code" and not _is_theirs(cell) and cell.source not in texts
        if edited or (cell.id, cell.cell_type, release) not in have:
            return True
    return False


def _fill(cell: NotebookNode, typed: Typed) -> NotebookNode:
    cell.source = typed.source
    for name, url in typed.pictures.items() if cell.cell_type == "markdown" else ():
        kind, data = url.removeprefix("data:").split(";base64,")
        cell.setdefault("attachments", {})[name] = {kind: data}
    return cell


def carried(old: Sequence[Typed], chapter: Chapter) -> NotebookNode:
    """Whatever fills no answer's place follows the cell that it followed before."""
    # Before 0.2.0, text cells had no stamp by which to tell an edit from an earlier wording.
    bare = (c.id.startswith("text-") and not c.release for c in old)
    old = [replace(c, untouched=True) if ours else c for c, ours in zip(old, bare, strict=True)]
    cells = identified(old, chapter)
    typed, anchor = _answers(cells, chapter), ""
    added: dict[str, list[NotebookNode]] = {}
    for cell in cells:
        anchor = cell.id or anchor
        if not cell.untouched and not any(cell is answer for answer in typed.values()):
            own = new_cell(uuid.uuid4().hex[:8], cell.cell_type, "")
            added.setdefault(anchor, []).append(_fill(own, cell))
    notebook = copy.deepcopy(chapter.source)
    fresh, notebook.cells = notebook.cells, added.get("", [])
    for cell in fresh:
        notebook.cells += [_fill(cell, typed[cell.id]) if cell.id in typed else cell]
        notebook.cells += added.get(cell.id, [])
    return notebook
