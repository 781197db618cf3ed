"""Giving one notebook its new automatic marks, and deciding what becomes of the manual ones."""

from collections.abc import Iterator

from nbgrader.api import Comment, Grade, SubmittedNotebook, new_uuid

from vitcourse.grading.keeping.ledger import Basis, Entry
from vitcourse.grading.marking.marks import Marked
from vitcourse.grading.marking.prose import verbatim
from vitcourse.grading.marking.rebuild import note


def shown(grade: Grade) -> str:
    """The mark, as a list of changes gives it."""
    mark = grade.auto_score if grade.manual_score is None else grade.manual_score
    return "no mark" if mark is None else f"{mark + (grade.extra_credit or 0):g}"


def _exchange(entry: Entry, key: str, old: object, new: object, present: list) -> list | None:
    """Put away what a person gave on the old basis, and take out what they gave on the new."""
    if any(value is not None for value in present[:2]):
        entry.withdrawn[f"{key} {old}"] = present
    return entry.withdrawn.pop(f"{key} {new}", None)


def _carry_mark(entry: Entry, key: str, grade: Grade, old: Basis | None, new: Basis) -> str:
    """Returns what the marker should know, if anything."""
    (tie, points, automatic), manual = new, grade.manual_score
    if old is None:  # there is no telling what the mark was given for
        grade.needs_manual_grade = True
        return (
            "" if manual is None else f"The answer that was given {manual:g} is gone: confirm it."
        )
    present = [manual, grade.extra_credit, grade.needs_manual_grade]
    if earlier := _exchange(entry, key, list(old), list(new), present):
        grade.manual_score, grade.extra_credit, grade.needs_manual_grade = earlier
    elif not tie.startswith(old[0]):
        grade.manual_score = grade.extra_credit = None
        return "" if manual is None else f"You gave {manual:g} to an earlier answer."
    elif manual is not None and points != old[1]:
        grade.manual_score, grade.needs_manual_grade = min(manual, points or 0), bool(points)
        return (
            f"You gave {manual:g} of {old[1]:g}, and it is now worth {points:g}: confirm it."
            * bool(points)
        )
    elif manual is not None and automatic not in (old[2], manual, None):
        grade.needs_manual_grade = True
        return f"Your {manual:g} overrides an automatic mark that is now {automatic:g}: confirm it."
    return ""


def _carry_comment(entry: Entry, key: str, comment: Comment, old: str, new: str) -> str:
    if new.startswith(old):
        return ""
    text = comment.manual_comment
    comment.id = new_uuid()
    (comment.manual_comment,) = _exchange(entry, f"{key} comment", old, new, [text]) or [None]
    return f"Your comment on an earlier answer was: {text}" if text else ""


def regrade(notebook: SubmittedNotebook, marked: Marked, entry: Entry) -> Iterator[str]:
    """Yields a line for each mark that changes. The caller commits."""
    bases, notes = {}, dict.fromkeys(marked.ties | marked.scores, "")
    for grade in notebook.grades:
        key, before = f"{notebook.name}/{grade.name}", shown(grade)
        automatic, old = marked.scores[grade.name], entry.bases.get(key)
        bases[key] = new = marked.ties.get(grade.name, ""), grade.cell.max_score, automatic
        if old is None or tuple(old) != new:
            notes[grade.name] = _carry_mark(entry, key, grade, old, new)
        if old and not new[0].startswith(old[0]):
            grade.id = new_uuid()  # so that a page still open on the old answer cannot mark this
        grade.auto_score = automatic
        if grade.manual_score is None:
            grade.needs_manual_grade = automatic is None
        if notes[grade.name] or (before != shown(grade) and (old or before != "no mark")):
            change = f"{before} -> {shown(grade)}" if before != shown(grade) else before
            yield f"{grade.name}: {change}. {notes[grade.name]}".strip()
    for comment in notebook.comments:
        key, tie = f"{notebook.name}/{comment.name}", marked.ties.get(comment.name, "")
        said = _carry_comment(entry, key, comment, entry.bases.get(key, ("",))[0], tie)
        notes[comment.name] = f"{notes[comment.name]} {said}".strip()
        comment.auto_comment = "No response." if comment.name in marked.blank else None
        bases.setdefault(key, (tie, None, None))
    entry.bases |= bases
    cells = marked.notebook.cells
    for place, cell in reversed(list(enumerate(cells))):
        if text := notes.get(cell.id):
            cells.insert(
                place + 1, note(f"earlier-{place}", "Since you marked this", verbatim(text))
            )
