"""Formgrader's tables, with the scores of the export. Outdated work shows as ungraded."""

import contextlib
from collections.abc import Collection, Iterator
from typing import Any

from nbgrader.api import BaseCell, TaskCell
from nbgrader.apps import NbGraderAPI
from nbgrader.utils import as_timezone

from vitcourse.grading.keeping.course import Course
from vitcourse.grading.keeping.handins import time_of
from vitcourse.grading.keeping.standings import Standing, standings
from vitcourse.grading.marking.attempts import Flagged

Row = dict[str, Any]


def _kinds(cell: BaseCell) -> tuple[str, str]:
    """The starts of the names of the columns that a cell counts in."""
    kind = (
        "task" if isinstance(cell, TaskCell) else "code" if cell.cell_type == "code" else "written"
    )
    return "", f"{kind}_"


class Formgrader(NbGraderAPI):
    def _standings(
        self, assignments: Collection[str] = (), student: str = ""
    ) -> Iterator[Standing]:
        with Course(self, self.coursedir) as course:
            yield from standings(course, assignments, student)

    def _row(self, standing: Standing) -> Row:
        scored, time = standing.marked and standing.score is not None, None
        with contextlib.suppress(Flagged):
            time = time_of(standing.files or {})
        row = {
            f"{most}{kind}score": 0.0
            for most in ("", "max_")
            for kind in ("", "code_", "written_", "task_")
        }
        for grade in standing.grades if scored else ():
            for kind in _kinds(grade.cell):
                row[f"{kind}score"] += grade.score
                row[f"max_{kind}score"] += grade.cell.max_score
        return row | {
            "id": standing.submission.id if standing.submission and scored else None,
            "name": standing.assignment.name,
            "student": standing.student.id,
            "first_name": standing.student.first_name,
            "last_name": standing.student.last_name,
            "timestamp": time and time.isoformat(),
            "display_timestamp": time
            and as_timezone(time, self.timezone).strftime(self.timestamp_format),
            "score": standing.score or 0.0,
            "needs_manual_grade": scored
            and any(grade.needs_manual_grade for grade in standing.grades),
            "autograded": scored,
            "submitted": scored or standing.files is not None,
        }

    def get_submitted_students(self, assignment_id: str) -> set[str]:
        with Course(self, self.coursedir) as course:
            entries = course.handins.entries
        return {s for name, each in entries.items() if assignment_id in (name, "*") for s in each}

    def get_autograded_students(self, assignment_id: str) -> set[str]:
        return {row["student"] for row in self.get_submissions(assignment_id) if row["autograded"]}

    def get_submissions(self, assignment_id: str) -> list[Row]:
        rows = [row for row in map(self._row, self._standings([assignment_id])) if row["submitted"]]
        return sorted(rows, key=lambda row: row["student"])

    def get_submission(self, assignment_id: str, student_id: str, *_: Any, **__: Any) -> Row | None:
        rows = list(map(self._row, self._standings([assignment_id], student_id)))
        return rows[0] if rows else None

    def get_student_submissions(self, student_id: str) -> list[Row]:
        return sorted(map(self._row, self._standings(student=student_id)), key=lambda r: r["name"])

    def _for_marking(self, rows: list[Row], assignment: str, student: str = "") -> list[Row]:
        scores = {
            (each.student.id, name): raw - penalty
            for each in self._standings([assignment], student)
            if each.marked
            for name, (raw, penalty) in each.marks.items()
        }
        keys = ((row, (row["student"], row["name"])) for row in rows)
        return [row | {"score": scores[key]} for row, key in keys if key in scores]

    def get_notebook_submissions(self, assignment_id: str, notebook_id: str) -> list[Row]:
        return self._for_marking(
            super().get_notebook_submissions(assignment_id, notebook_id), assignment_id
        )

    def get_student_notebook_submissions(self, student_id: str, assignment_id: str) -> list[Row]:
        rows = super().get_student_notebook_submissions(student_id, assignment_id)
        return self._for_marking(rows, assignment_id, student_id)

    def _with_totals(self, rows: list[Row], student: str = "") -> list[Row]:
        totals = {row["id"]: 0.0 for row in rows}
        for each in self._standings(student=student):
            totals[each.student.id] = totals.get(each.student.id, 0.0) + (each.score or 0.0)
        return [row | {"score": totals[row["id"]]} for row in rows]

    def get_students(self) -> list[Row]:
        return self._with_totals(super().get_students())

    def get_student(self, student_id: str, submitted: Any = None) -> Row | None:
        row = super().get_student(student_id, submitted)
        return row and self._with_totals([row], student_id)[0]
