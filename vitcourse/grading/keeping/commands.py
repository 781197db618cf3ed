"""What the course's versions of nbgrader's commands have in common."""

import fnmatch
from collections.abc import Collection, Iterator

from filelock import FileLock, Timeout
from nbgrader.converters.base import BaseConverter, NbGraderException
from nbgrader.utils import temp_attrs

from vitcourse.errors import CourseError
from vitcourse.grading.keeping.course import QUIET, Course
from vitcourse.grading.keeping.standings import Standing, standings


def matching(pattern: str, names: Collection[str]) -> list[str]:
    """A name is itself first, even if it has square brackets."""
    return [pattern] if pattern in names else fnmatch.filter(names, pattern or "*")


class Command(BaseConverter):
    """Only one runs at a time in a course's folder."""

    def run(self) -> None:
        raise NotImplementedError

    def open(self) -> Course:
        return Course(self, self.coursedir)

    def set_permissions(self, assignment_id: str, student_id: str) -> None:
        with temp_attrs(self, log=QUIET):  # or a line for each student would bury the changes
            super().set_permissions(assignment_id, student_id)

    def locked(self) -> FileLock:
        lock = FileLock(f"{self.coursedir.root}/.grading.lock")
        try:
            lock.acquire(blocking=False).lock.release()
        except Timeout:
            self.log.warning("Waiting for another command in this course's folder to end.")
        return lock

    def start(self) -> None:
        try:
            with self.locked():
                self.run()
        except CourseError as error:
            self.log.error(error)
            raise NbGraderException(error) from None

    def chosen(self, known: Collection[str]) -> list[str]:
        if names := matching(self.coursedir.assignment_id.rstrip("/"), known):
            return names
        raise CourseError(
            f"There is no assignment called {self.coursedir.assignment_id!r} among "
            f"{', '.join(known) or 'none'}: check the name, and that it has been generated."
        )

    def selected(self, course: Course, assignments: Collection[str]) -> Iterator[Standing]:
        wanted, excluded = self.coursedir.student_id, self.coursedir.student_id_exclude.split(",")
        for each in standings(course, assignments, "" if {*wanted} & {*"*?["} else wanted):
            if matching(wanted.strip(), [each.student.id]) and each.student.id not in excluded:
                yield each
