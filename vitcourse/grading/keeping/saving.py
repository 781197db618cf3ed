"""Writing a job's results. Stopped at any point, this leaves them whole or leaves grading due.

The old graded copy is removed, then the marks are committed, and then the new copy is put in place.
"""

import json
from pathlib import Path

from nbgrader.api import Student, SubmittedAssignment
from nbgrader.utils import rmtree

from vitcourse import storage
from vitcourse.grading.keeping import earlier
from vitcourse.grading.keeping.course import Course
from vitcourse.grading.keeping.jobs import Job
from vitcourse.grading.keeping.ledger import Entry
from vitcourse.grading.keeping.regrading import regrade, shown
from vitcourse.grading.marking.attempts import NOTEBOOK
from vitcourse.grading.marking.execute import TooSlow, working_files


def _submission(course: Course, job: Job) -> tuple[SubmittedAssignment, Entry]:
    """An earlier release's marks get their entry before the copy that it comes from is removed."""
    gradebook = course.gradebook
    if not gradebook.db.get(Student, job.student):
        gradebook.add_student(job.student)
    with gradebook.db.no_autoflush:  # or nbgrader's half-made rows raise warnings
        submission = gradebook.update_or_create_submission(job.assignment, job.student)
    if not (entry := course.ledger.get(submission.id)):
        entry = earlier.adopt(submission, course.graded(job.assignment, job.student))
        if entry.bases:
            course.ledger.put(submission.id, entry)
            gradebook.db.commit()
    return submission, entry


def _note_inputs(job: Job, submission: SubmittedAssignment, entry: Entry) -> None:
    suspicion = next(filter(None, (each.suspicion for each in job.marked.values())), "")
    seen = entry.work == job.work and entry.suspicion == suspicion  # a cleared flag stays cleared
    for notebook in submission.notebooks if (suspicion or entry.suspicion) and not seen else ():
        notebook.flagged = bool(suspicion)
    slow = isinstance(job.error, TooSlow) or any(each.timed_out for each in job.marked.values())
    entry.limits = (job.rules.timeout, job.rules.notebook_timeout) if slow else None
    entry.tests, entry.work, entry.stamps = job.tests, job.work, job.stamps
    entry.flag, entry.suspicion = str(job.error or ""), suspicion
    submission.timestamp = job.time


def _write_copy(job: Job, target: Path) -> None:
    files = {n: file for n, file in job.files.items() if not NOTEBOOK.search(n.partition("/")[0])}
    with storage.atomic(target) as draft:
        draft.mkdir()
        storage.copy_files(working_files(job.chapters[0], files, job.rules), draft)
        for name, marked in job.marked.items():
            (draft / f"{name}.ipynb").write_text(json.dumps(marked.notebook), encoding="utf-8")


def save(course: Course, job: Job) -> list[str]:
    """Returns a line for each mark that changed."""
    (submission, entry), changes = _submission(course, job), list[str]()
    _note_inputs(job, submission, entry)
    for notebook in submission.notebooks:
        if not job.error:
            changes += regrade(notebook, job.marked[notebook.name], entry)
        for grade in notebook.grades if job.error else ():
            if grade.auto_score is not None:
                changes.append(f"{grade.name}: {shown(grade)} -> no mark.")
            grade.auto_score = None
    course.ledger.put(submission.id, entry)
    if (target := course.graded(job.assignment, job.student)).exists():
        rmtree(str(target))
    course.gradebook.db.commit()
    if not job.error:
        _write_copy(job, target)
    return changes
