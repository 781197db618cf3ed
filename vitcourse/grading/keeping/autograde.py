"""`nbgrader autograde`, `vitcourse autograde` and Formgrader's button: grading what is due."""

import contextlib
import os
from collections.abc import Callable, Collection, Iterable, Iterator
from multiprocessing.pool import ThreadPool
from pathlib import Path

from nbgrader.apps import AutogradeApp
from nbgrader.converters import Autograde
from tqdm import tqdm
from traitlets import Integer

from vitcourse import storage
from vitcourse.errors import CourseError, require_known
from vitcourse.grading import UPGRADE
from vitcourse.grading.keeping import feedback, saving, summary
from vitcourse.grading.keeping.commands import Command
from vitcourse.grading.keeping.course import Course
from vitcourse.grading.keeping.handins import stamps
from vitcourse.grading.keeping.jobs import Job
from vitcourse.grading.keeping.standings import PENDING, Standing, standings
from vitcourse.grading.marking.attempts import Flagged
from vitcourse.grading.marking.execute import model_results
from vitcourse.grading.running.interpreter import require_confinement
from vitcourse.grading.running.workers import CannotConfine, Killed
from vitcourse.grading.settings import is_configured


class Grader(Command, Autograde):
    jobs = Integer(os.cpu_count() or 1, help="Submissions to grade at once.").tag(config=True)

    out: Callable[[str], None] | None = None  # in place of the log
    sums_up = False  # True writes summary.html even if there is none yet

    def say(self, line: str) -> None:
        (self.out or self.log.warning)(line.encode(errors="replace").decode())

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

    def _gradable(self, course: Course, name: str) -> bool:
        try:
            if not course.chapters(name):
                raise CourseError(f"{course.source(name)} holds no notebook.")
            course.register(name)
        except CourseError as error:
            self.say(f"{name} cannot be graded. {error}")
            return False
        return True

    def _due(self, course: Course, everyone: Iterable[Standing]) -> Iterator[Job]:
        for each in everyone:
            if each.files is None or not (self.force or each.state == PENDING):
                continue
            name, student = each.names
            if self.create_student or each.student in course.gradebook.db:
                rules, tests = course.rules(name), course.tests_digest(name)
                yield Job(name, student, each.files, course.chapters(name), rules, tests)
            else:
                self.say(f"{student} is not in the gradebook: add the student first.")

    def _do(self, jobs: list[Job]) -> None:
        """Threads mark the work, and this one alone writes."""
        with self.open() as course, ThreadPool(self.jobs) as pool:
            # Or every commit would have the assignments' cells read again.
            course.gradebook.db().expire_on_commit = False
            _kept = course.gradebook.assignments
            done = pool.imap_unordered(Job.do, jobs)
            for job in tqdm(done, "Grading", len(jobs), disable=None):
                if job.error and not isinstance(job.error, Flagged):
                    lines = [f"{type(job.error).__name__}: {job.error}"]
                else:
                    lines = saving.save(course, job)
                    self.set_permissions(job.assignment, job.student)
                for line in lines:
                    self.say(f"{job.student}, {job.assignment}, {line}")
                job.marked.clear()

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

    def _conclude(self, course: Course, everyone: list[Standing]) -> summary.Summary:
        feedback.refresh(everyone, self.say)
        chosen = summary.of(everyone)
        if self.sums_up or summary.file(course).exists():
            part = self.coursedir.student_id != "*" or self.coursedir.student_id_exclude
            whole = not part and {row.assignment for row in chosen.rows} == {*course.assignments()}
            summary.write(course, chosen if whole else summary.of(standings(course)))
        self._settle(course, everyone)
        for row in chosen.needing_attention():
            self.say(f"{row.student}, {row.assignment}: {row.reason or row.state}")
        return chosen

    def grade(self, names: Collection[str]) -> summary.Summary:
        with self.open() as course:
            gradable = [name for name in names if self._gradable(course, name)]
            everyone = list(self.selected(course, names))
            jobs = list(self._due(course, (s for s in everyone if s.assignment.name in gradable)))
            if not jobs:
                return self._conclude(course, everyone)
            for job in {job.assignment: job for job in jobs}.values():
                self._prepare(course, job)
        everyone.clear()
        self.notebooks = [str(file) for job in jobs for file in job.files.values()]
        self.run_pre_convert_hook()
        self._do(jobs)
        self.run_post_convert_hook()
        with self.open() as course:
            return self._conclude(course, list(self.selected(course, names)))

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
    grader.force, grader.jobs = force or grader.force, jobs or grader.jobs
    grader.out, grader.sums_up = say, True
    with grader.locked():
        with grader.open() as course:
            known = course.assignments()
        if not known:
            raise CourseError(
                'The gradebook is empty: run `nbgrader generate_assignment "*"` first.'
            )
        for name in names:
            require_known("assignment in the gradebook", name, known)
        return grader.grade(dict.fromkeys(names or known))
