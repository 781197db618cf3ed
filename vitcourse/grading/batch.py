"""`vitcourse autograde`: nbgrader's own grader, on several students at once."""

import logging
import multiprocessing
import warnings
from collections.abc import Sequence
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.apps import AutogradeApp
from nbgrader.converters import Autograde, NbGraderException
from sqlalchemy import make_url
from sqlalchemy.exc import SAWarning
from tqdm import tqdm

from vitcourse.errors import CourseError, require_known
from vitcourse.grading import status, summary
from vitcourse.grading.interpreter import CannotConfine
from vitcourse.grading.submissions import Flagged


def _application() -> AutogradeApp:
    """With the settings that `nbgrader autograde` would find from this folder."""
    app = AutogradeApp()
    app.initialize([])
    if (url := make_url(app.coursedir.db_url)).get_backend_name() == "sqlite":
        app.coursedir.db_url += "" if url.query else "?timeout=60"  # the graders take turns
    return app


class _Faults(logging.Handler):
    """Keeps the last line of each error that nbgrader logs and carries on from, but for flags."""

    def __init__(self) -> None:
        super().__init__(logging.ERROR)
        self.lines: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        text = record.getMessage().strip()
        if text.startswith("Traceback") and f"{Flagged.__name__}: " not in text:
            self.lines.append(text.splitlines()[-1])


def _grade(task: tuple[str, list[str], bool]) -> tuple[int, list[str]]:
    """All of one student's work, so that no two processes add the same student to the gradebook."""
    student, assignments, force = task
    app, faults = _application(), _Faults()
    app.log.handlers = [faults]
    warnings.simplefilter("ignore", SAWarning)  # nbgrader's own queries raise these
    for assignment in assignments:
        app.coursedir.student_id, app.coursedir.assignment_id = student, assignment
        try:
            Autograde(coursedir=app.coursedir, parent=app, force=force).start()
        except NbGraderException as error:
            if isinstance(error.__context__, CannotConfine):
                raise CourseError(str(error)) from None
    return len(assignments), [f"{student}: {line}" for line in faults.lines]


def autograde(assignments: Sequence[str], jobs: int | None, force: bool) -> summary.Summary:
    """Grade whatever is new in the named assignments, or in all, and sum up the class."""
    if not Path("nbgrader_config.py").exists():
        raise CourseError("There is no nbgrader_config.py here: run this in the course's folder.")
    course = _application().coursedir
    with Gradebook(course.db_url, course.course_id) as gradebook:
        known = [assignment.name for assignment in gradebook.assignments]
    if not known:
        raise CourseError('The gradebook is empty: run `nbgrader generate_assignment "*"` first.')
    work: dict[str, list[str]] = {}
    for assignment in dict.fromkeys(assignments or known):
        require_known("assignment in the gradebook", assignment, known)
        for student in status.submitters(course, assignment):
            work.setdefault(student, []).append(assignment)
    tasks = [(student, names, force) for student, names in work.items()]
    bar = tqdm(total=sum(map(len, work.values())), unit="notebook", disable=None)
    with (
        multiprocessing.Pool(min(jobs or multiprocessing.cpu_count(), len(tasks) or 1)) as pool,
        bar,
    ):
        for count, faults in pool.imap_unordered(_grade, tasks):
            bar.update(count)
            for fault in faults:
                bar.write(fault)
    with Gradebook(course.db_url, course.course_id) as gradebook:
        return summary.of(status.standings(gradebook, course, assignments))
