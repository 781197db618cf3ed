"""`nbgrader autograde`, `vitcourse autograde` and Formgrader's button: grading what is out of date.

Threads mark the work, and the first thread alone writes. It removes the old graded copy, commits
the marks, and then puts the new copy in place. Stopped at any point, it leaves grading due.
"""

import contextlib
import json
import os
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from multiprocessing.pool import ThreadPool
from pathlib import Path

from nbgrader.api import SubmittedAssignment
from nbgrader.apps import AutogradeApp
from nbgrader.converters import Autograde
from nbgrader.utils import rmtree
from tqdm import tqdm
from traitlets import Integer

from vitcourse import storage
from vitcourse.errors import CourseError, require_known
from vitcourse.grading import UPGRADE
from vitcourse.grading.keeping import earlier, feedback, saving, summary
from vitcourse.grading.keeping.commands import Command
from vitcourse.grading.keeping.course import Course
from vitcourse.grading.keeping.handins import SECRET, STAMP, time_of
from vitcourse.grading.keeping.standings import PENDING, Standing, stamps, standings
from vitcourse.grading.marking import attempts
from vitcourse.grading.marking.attempts import Attempt, Files, Flagged
from vitcourse.grading.marking.chapter import Chapter
from vitcourse.grading.marking.execute import Rules, TooSlow, model_results, working_files
from vitcourse.grading.marking.marks import Marked, mark
from vitcourse.grading.running.interpreter import require_confinement
from vitcourse.grading.running.workers import CannotConfine, Killed
from vitcourse.grading.settings import is_configured


@dataclass
class Job:
    assignment: str
    student: str
    files: Files
    chapters: list[Chapter]
    rules: Rules
    tests: str
    stamps: str = ""
    work: str = ""
    time: datetime | None = None
    marked: dict[str, Marked] = field(default_factory=dict)  # by notebook
    error: Exception | None = None  # only one that is `Flagged` is the submission's fault

    def _mark(self) -> None:
        self.stamps = stamps(self.files)  # first, so that any later change shows
        self.work = storage.digest_of_files(self.files)
        attempts.require_plain(self.files)
        self.time = time_of(self.files)
        own = {name: file for name, file in self.files.items() if name not in (STAMP, SECRET)}
        found = [attempts.find(own, chapter, self.chapters) for chapter in self.chapters]
        if not any(map(attempts.NOTEBOOK.search, own)):
            raise Flagged("There is no .ipynb file among those handed in: ask for the notebook.")
        if not any(found):
            raise Flagged("No notebook that was handed in is this chapter: ask for the right one.")
        for chapter, attempt in zip(self.chapters, found, strict=True):
            self.marked[chapter.name] = mark(chapter, attempt or Attempt([], {}), self.rules)

    def do(self) -> "Job":
        try:
            self._mark()
        except Exception as error:  # the rest of the class goes on
            self.error = error
        return self


class Grader(Command, Autograde):
    jobs = Integer(os.cpu_count() or 1, help="Submissions to grade at once.").tag(config=True)

    def say(self, line: str) -> None:
        self.log.warning(line)

    def _prepare(self, course: Course, job: Job) -> None:
        """Once for each assignment with work to grade."""
        steps = ".", self.coursedir.source_directory, self.coursedir.submitted_directory
        try:
            if job.rules.confine:
                require_confinement(*filter(Path.exists, (course.root / step for step in steps)))
        except CannotConfine as error:
            raise CannotConfine(
                f"Nothing was graded, because submissions cannot be confined here ({error}). "
                "Grade on Linux 5.13 or later with Landlock and libseccomp, or give submissions "
                "your account's rights with `c.RunTests.confine = False` in nbgrader_config.py."
            ) from None
        for chapter in job.chapters:
            with contextlib.suppress(Flagged, Killed):
                for name, verdict in model_results(chapter, job.rules).verdicts.items():
                    if verdict.error:
                        cause = f"{verdict.error}: {verdict.message}"
                        self.say(f"{chapter.name}: your own answer fails {name} ({cause})")

    def _due(self, course: Course, names: Collection[str]) -> Iterator[Job]:
        for name in names:
            try:
                if not (chapters := course.chapters(name)):
                    raise CourseError(f"{course.source(name)} holds no notebook.")
                course.register(name)
            except CourseError as error:
                self.say(f"{name} cannot be graded. {error}")
                continue
            rules, tests = course.rules(name), course.tests_digest(name)
            for each in self.selected(course, [name]):
                if each.files is None or not (self.force or each.state == PENDING):
                    continue
                if self.create_student or each.student in course.gradebook.db:
                    yield Job(name, each.student.id, each.files, chapters, rules, tests)
                else:
                    self.say(f"{each.student.id} is not in the gradebook: add the student first.")

    def _submission(self, course: Course, job: Job) -> SubmittedAssignment:
        """With an entry in the ledger, before the graded copy of an earlier release is removed."""
        gradebook = course.gradebook
        gradebook.update_or_create_student(job.student)
        with gradebook.db.no_autoflush:  # or nbgrader's half-made rows raise warnings
            submission = gradebook.update_or_create_submission(job.assignment, job.student)
        if not course.ledger.get(submission.id):
            entry = earlier.adopt(submission, course.graded(job.assignment, job.student))
            course.ledger.put(submission.id, entry)
            gradebook.db.commit()
        return submission

    def _record(self, course: Course, job: Job) -> Iterator[str]:
        submission, target = (
            self._submission(course, job),
            course.graded(job.assignment, job.student),
        )
        entry = course.ledger.get(submission.id)
        assert entry
        suspicion = next(filter(None, (each.suspicion for each in job.marked.values())), "")
        if (suspicion or entry.suspicion) and (entry.work, entry.suspicion) != (
            job.work,
            suspicion,
        ):
            for notebook in submission.notebooks:
                notebook.flagged = bool(suspicion)
        slow = isinstance(job.error, TooSlow) or any(m.timed_out for m in job.marked.values())
        entry.limits = (job.rules.timeout, job.rules.notebook_timeout) if slow else None
        entry.tests, entry.work, entry.stamps = job.tests, job.work, job.stamps
        entry.flag, entry.suspicion, submission.timestamp = (
            str(job.error or ""),
            suspicion,
            job.time,
        )
        for notebook in submission.notebooks:
            if not job.error:
                yield from saving.save(notebook, job.marked[notebook.name], entry)
                continue
            for grade in notebook.grades:
                if grade.auto_score is not None:
                    yield f"{grade.name}: {saving.shown(grade)} -> no mark."
                grade.auto_score = None
        course.ledger.put(submission.id, entry)
        if target.exists():
            rmtree(str(target))
        course.gradebook.db.commit()
        if not job.error:
            self._write(job, target)

    def _write(self, job: Job, target: Path) -> None:
        files = {n: f for n, f in job.files.items() if not attempts.NOTEBOOK.search(n)}
        with storage.atomic(target) as draft:
            draft.mkdir()
            storage.copy_files(working_files(job.chapters[0], files, job.rules), draft)
            for name, marked in job.marked.items():
                (draft / f"{name}.ipynb").write_text(json.dumps(marked.notebook), encoding="utf-8")
        self.set_permissions(job.assignment, job.student)

    def _settle(self, course: Course, everyone: list[Standing]) -> None:
        """Store what is otherwise worked out afresh, for tools that read the gradebook alone."""
        for each in (each for each in everyone if each.marked):
            for notebook in each.notebooks:
                old, new = notebook.late_submission_penalty or 0, each.marks[notebook.name][1]
                if old != new:
                    self.say(
                        f"{each.student.id}, {notebook.name}, late penalty: {old:g} -> {new:g}."
                    )
                    notebook.late_submission_penalty = new or None
            entry, files = each.entry, each.files or {}
            touched = entry and files and entry.stamps != (now := stamps(files))
            if entry and touched and entry.work == storage.digest_of_files(files):
                entry.stamps = now
                course.ledger.put(each.notebooks[0].assignment_id, entry)
        course.gradebook.db.commit()

    def grade(self, names: Collection[str], write_summary: bool = False) -> summary.Summary:
        with self.open() as course:
            jobs = list(self._due(course, names))
            for job in {job.assignment: job for job in jobs}.values():
                self._prepare(course, job)
        self.notebooks = [str(file) for job in jobs for file in job.files.values()]
        self.run_pre_convert_hook()
        with self.open() as course, ThreadPool(self.jobs) as pool:
            done = pool.imap_unordered(Job.do, jobs)
            for job in tqdm(
                done, total=len(jobs), unit="submission", disable=None if jobs else True
            ):
                if job.error and not isinstance(job.error, Flagged):
                    self.say(
                        f"{job.student}, {job.assignment}: {type(job.error).__name__}: {job.error}"
                    )
                    continue
                for change in list(self._record(course, job)):
                    self.say(f"{job.student}, {job.assignment}, {change}")
                job.marked.clear()
        self.run_post_convert_hook()
        with self.open() as course:
            everyone = list(self.selected(course, names))
            feedback.refresh(everyone, self.say)
            chosen = summary.of(everyone)
            if write_summary or summary.file(course).exists():
                whole = len(everyone) == len(course.assignments()) * len(course.gradebook.students)
                summary.write(course, chosen if whole else summary.of(standings(course)))
            self._settle(course, everyone)
        for row in chosen.needing_attention():
            self.say(f"{row.student}, {row.assignment}: {row.reason or row.state}")
        return chosen

    def run(self) -> None:
        with self.open() as course:
            names = self.chosen(course.assignments())
        result = self.grade(names)
        if result.needing_attention() or not result.rows:
            raise CourseError(f"{result.counts()}.")
        self.log.info("%s.", result.counts())


def autograde(
    names: Collection[str], jobs: int | None, force: bool, say: Callable[[str], None]
) -> summary.Summary:
    """`vitcourse autograde`, with the settings that nbgrader would find from this folder."""
    if not Path("nbgrader_config.py").exists():
        raise CourseError("There is no nbgrader_config.py here: run this in the course's folder.")
    app = AutogradeApp()
    app.initialize([])
    if not is_configured(app.config):
        raise CourseError(UPGRADE)
    grader = Grader(app.coursedir, parent=app)
    grader.force, grader.jobs, grader.say = force or grader.force, jobs or grader.jobs, say  # type: ignore[method-assign,assignment]
    with grader.locked():
        with grader.open() as course:
            known = course.assignments()
        if not known:
            raise CourseError(
                'The gradebook is empty: run `nbgrader generate_assignment "*"` first.'
            )
        for name in names:
            require_known("assignment in the gradebook", name, known)
        return grader.grade(dict.fromkeys(names or known), write_summary=True)
