"""`nbgrader export`: the stock columns and a status, in a file that a spreadsheet reads as text."""

import csv
from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook
from nbgrader.plugins import CsvExportPlugin

from vitcourse import storage
from vitcourse.grading.keeping import summary
from vitcourse.grading.keeping.course import Course
from vitcourse.grading.keeping.standings import Standing, standings

COLUMNS = (
    "assignment,duedate,timestamp,student_id,last_name,first_name,email,raw_score,"
    "late_submission_penalty,score,max_score,status"
)


def _inert(value: Any) -> Any:
    """A spreadsheet takes text that starts with one of these signs for a formula."""
    formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if formula else value


def _row(standing: Standing) -> list[Any]:
    assignment, student, done = standing.assignment, standing.student, standing.submission
    return [
        *(assignment.name, assignment.duedate, done and done.timestamp),
        *(student.id, student.last_name, student.first_name, student.email),
        *(*standing.totals, assignment.max_score, standing.status),
    ]


class CsvExport(CsvExportPlugin):
    def export(self, gradebook: Gradebook) -> None:
        target = Path(self.to or "grades.csv")
        students, assignments = set(map(str, self.student)), set(map(str, self.assignment))
        self.log.info("Exporting grades to %s", target)
        with Course(self.parent, self.parent.coursedir) as course:
            everyone = list(standings(course))
            if summary.file(course).exists():
                summary.write(course, summary.of(everyone))
            rows = [
                _row(each)
                for each in everyone
                if not students or each.student.id in students
                if not assignments or each.assignment.name in assignments
            ]
        with (
            storage.atomic(target) as draft,
            draft.open("w", encoding="utf-8", errors="replace", newline="") as file,
        ):
            writer = csv.writer(file)
            writer.writerow(COLUMNS.split(","))
            writer.writerows(map(_inert, row) for row in rows)
