"""Gathering a written answer from wherever the student typed it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from nbgrader.utils import is_grade

from vitcourse.exercises.cells import is_answer, is_manual
from vitcourse.grading.marking.attempts import Typed
from vitcourse.grading.marking.chapter import Chapter
from vitcourse.grading.marking.statements import split, used

# Six words in a row, or a run of a script that has no spaces.
SENTENCE = re.compile(r"\b(?:[^\W_]{1,30} ){5}\w|[^\x00-\x7f]{8}")


def new_lines(cell: Typed, chapter: Chapter) -> Typed:
    """The cell without the lines that it was released with."""
    if cell.id not in chapter.released:
        return cell
    given = {line.strip() for line in chapter.released[cell.id].source.splitlines()} - {""}
    lines = (line for line in cell.source.splitlines() if line.strip() not in given)
    if chapter.released[cell.id].cell_type == "code":  # a function's own messages are no answer
        lines = (line for line in lines if "#" in line or not line.startswith(" "))
    return replace(cell, source="" if cell.untouched else "\n".join(lines).strip())


def _may_be_prose(cell: Typed) -> bool:
    """Anything but code that works on something and says nothing."""
    works = cell.cell_type == "code" and used(split(cell.source)) - {"print"}
    return not works or bool(SENTENCE.search(cell.source))


def _nearby(cells: Sequence[Typed], chapter: Chapter, answer: str) -> Iterator[Typed]:
    """From the question on, as far as the next exercise."""
    order = list(chapter.released)
    place = order.index(answer)
    graded = [is_answer(c) or is_grade(c) or is_manual(c) for c in chapter.released.values()]
    start = place - 1 if place and not graded[place - 1] else place
    end = graded.index(True, place + 1) - 1 if any(graded[place + 1 :]) else len(order)
    stretch, inside = {answer, *order[start:end]}, False
    for cell in cells:
        inside = cell.id in stretch if cell.id in chapter.released else inside
        if inside and cell.id != answer:
            yield cell


def pieces(
    cells: Sequence[Typed], chapter: Chapter, answer: str
) -> tuple[list[Typed], list[Typed]]:
    """What is in the answer's own cell and its copies, and what else may be meant as that answer.

    With nothing in its cell, that is any writing at all, so that none goes unread.
    """

    def written(some: Sequence[Typed] | Iterator[Typed]) -> list[Typed]:
        return [new for cell in some if (new := new_lines(cell, chapter)).source.strip()]

    own = [cell for cell in cells if cell.id == answer and written([cell])]
    near = list(filter(_may_be_prose, written(_nearby(cells, chapter, answer))))
    if own:
        return own, near
    answers = {c.id for c in chapter.released.values() if is_answer(c) and c.cell_type != "code"}
    loose = written([cell for cell in cells if cell.id not in answers])
    return [], [c for c in loose if c in near or c.cell_type != "code" or SENTENCE.search(c.source)]
