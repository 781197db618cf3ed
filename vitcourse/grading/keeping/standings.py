"""Where each student stands on each assignment. Every score that anybody sees is read from here."""

import functools
import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from nbgrader.api import Assignment, Grade, Student, SubmittedAssignment, SubmittedNotebook
from sqlalchemy.orm import selectinload

from vitcourse import storage
from vitcourse.grading.keeping.course import Course
from vitcourse.grading.keeping.handins import plain_id, stamps
from vitcourse.grading.keeping.ledger import Entry
from vitcourse.grading.marking.attempts import Files

GRADED, WAITING, FLAGGED, MISSING, PENDING, NOT_DUE = STATES = (
    "graded",
    "waiting for manual marks",
    "flagged",
    "missing",
    "not graded yet",
    "not due",
)


@dataclass
class Standing:
    course: Course
    assignment: Assignment
    student: Student
    submission: SubmittedAssignment | None
    entry: Entry | None
    files: Files | None
    state: str = ""
    reason: str = ""
    marked: bool = False  # whether the gradebook's marks are for the present inputs

    @property
    def names(self) -> tuple[str, str]:
        return self.assignment.name, self.student.id

    @property
    def status(self) -> str:
        return ": ".join(filter(None, (self.state, self.reason)))

    @property
    def notebooks(self) -> list[SubmittedNotebook]:
        return self.submission.notebooks if self.submission else []

    @property
    def grades(self) -> list[Grade]:
        return [grade for notebook in self.notebooks for grade in notebook.grades]

    @property
    def due(self) -> datetime | None:
        extension = self.submission and self.submission.extension
        return self.assignment.duedate and self.assignment.duedate + (extension or timedelta())

    @functools.cached_property
    def marks(self) -> dict[str, tuple[float, float]]:
        """Each notebook's raw score, and the penalty that the present date and rule put on it."""
        time = self.submission and self.submission.timestamp
        late = (time - self.due).total_seconds() if time and self.due else 0
        raw = {each.name: sum((g.score for g in each.grades), 0.0) for each in self.notebooks}
        return {name: (x, self.course.penalty(self.student.id, x, late)) for name, x in raw.items()}

    @property
    def totals(self) -> tuple[float, float, float] | tuple[None, None, None]:
        """The raw score, the penalty and the score. None where a 0 would be taken for a mark."""
        if self.state not in (GRADED, WAITING):
            return (0.0, 0.0, 0.0) if self.state == MISSING else (None, None, None)
        raw, penalty = (sum(column, 0.0) for column in zip(*self.marks.values(), strict=True))
        return raw, penalty, raw - penalty

    @property
    def score(self) -> float | None:
        return self.totals[2]


def _outdated(standing: Standing, files: Files, tests: str) -> str | None:
    """Why grading is due. None if it is not."""
    entry, course = standing.entry, standing.course
    if not entry or not entry.tests:
        return "It was graded by an earlier release." if _has_marks(standing) else ""
    if entry.stamps != stamps(files) and entry.work != storage.digest_of_files(files):
        return "The files handed in have changed."
    if tests and entry.tests != tests:
        return "The tests, the points or the grader have changed."
    rules = course.rules(standing.assignment.name)
    cell, notebook = entry.limits or (math.inf, math.inf)
    if rules.timeout > cell or rules.notebook_timeout > notebook:
        return "A time limit that it reached has been raised."
    folder = course.graded(*standing.names)
    whole = all((folder / f"{each.name}.ipynb").exists() for each in standing.notebooks)
    return None if whole or entry.flag else "Its graded copy is gone."


def _has_marks(standing: Standing) -> bool:
    by_hand = [grade.manual_score is not None for grade in standing.grades]
    return any(g.auto_score is not None for g in standing.grades) or (any(by_hand) and all(by_hand))


def _absent(standing: Standing) -> tuple[str, str]:
    handins, now = standing.course.handins, datetime.now(UTC).replace(tzinfo=None)
    begun = standing.due <= now if standing.due else handins.entries[standing.assignment.name]
    unplaced = handins.unplaced[plain_id(standing.student.id)] + handins.unplaced[""]
    if begun and unplaced:
        names = ", ".join(str(path.relative_to(handins.folder)) for path in unplaced[:3])
        return FLAGGED, (
            f"Nothing was found for it, but {names} may be meant: move that into an assignment's "
            "folder, or out of the way."
        )
    return MISSING if begun else NOT_DUE, ""


def _state(standing: Standing, tests: str) -> tuple[str, str]:
    entry, course = standing.entry, standing.course
    if standing.files is not None:
        if (why := _outdated(standing, standing.files, tests)) is not None:
            return PENDING, why
    elif not _has_marks(standing):
        return _absent(standing)
    elif entry and entry.tests and course.handins.folder.exists():
        if not (copy := course.graded(*standing.names)).exists():
            return _absent(standing)
        return FLAGGED, (
            f"The work that was graded is gone: put it back, or remove {copy} to count it as "
            "not handed in."
        )
    if entry and entry.flag:
        return FLAGGED, entry.flag
    standing.marked = True
    if entry and entry.suspicion and any(notebook.flagged for notebook in standing.notebooks):
        return FLAGGED, (
            f"It may tamper with the checks, as {entry.suspicion}. Read it in Formgrader. To "
            "accept its marks, clear its flag there with Ctrl-Shift-F."
        )
    waiting = [
        grade.name
        for grade in standing.grades
        if grade.needs_manual_grade and grade.manual_score is not None
    ]
    if waiting:
        return WAITING, f"Confirm your mark for {', '.join(waiting)}."
    return WAITING if any(grade.needs_manual_grade for grade in standing.grades) else GRADED, ""


def standings(
    course: Course, assignments: Collection[str] = (), student: str = ""
) -> Iterator[Standing]:
    """One for each student and each assignment, or for those that are named."""
    gradebook, entries = course.gradebook, course.ledger.all()
    # Of "ada " and "ada", the second is kept.
    known = {
        plain_id(s.id): s for s in sorted(gradebook.students, key=lambda s: s.id == plain_id(s.id))
    }
    for assignment in gradebook.assignments:
        if assignments and assignment.name not in assignments:
            continue
        tests = course.tests_digest(assignment.name)
        grades = selectinload(SubmittedAssignment.notebooks).selectinload(SubmittedNotebook.grades)
        query = gradebook.db.query(SubmittedAssignment).options(grades)
        query = query.filter_by(assignment_id=assignment.id)
        if student:
            query = query.filter_by(student_id=getattr(known.get(plain_id(student)), "id", student))
        done = {each.student_id: each for each in query}
        for name in dict.fromkeys([*known, *course.handins.entries[assignment.name]]):
            if student and name != plain_id(student):
                continue
            person = known.get(name) or Student(id=name)
            submission = done.get(person.id)
            entry = entries.get(submission.id) if submission else None
            files = course.handins.files(assignment.name, name)
            standing = Standing(course, assignment, person, submission, entry, files)
            standing.state, standing.reason = _state(standing, tests)
            yield standing
