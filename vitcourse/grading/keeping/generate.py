"""`nbgrader generate_assignment`. A refusal leaves the earlier release as it is."""

import fnmatch
from pathlib import Path

import nbformat
from nbgrader.converters import GenerateAssignment

from vitcourse import storage
from vitcourse.errors import CourseError
from vitcourse.exercises.cells import for_students, read_source
from vitcourse.exercises.release import support_files
from vitcourse.grading.keeping.commands import Command
from vitcourse.grading.keeping.course import Course

EXPORTS = (".html", ".md", ".pdf", ".py", ".rst", ".tex")  # what a notebook can be saved as
PRIVATE = (b"SOLUTION", b"HIDDEN TESTS", b"MARK SCHEME")


class Generator(Command, GenerateAssignment):
    def _public_files(self, source: Path, notebooks: list[Path]) -> dict[str, Path]:
        files = {
            name: file
            for name, file in support_files(source).items()
            if not any(
                fnmatch.filter(name.split("/"), pattern) for pattern in self.coursedir.ignore
            )
        }
        for file in files.values():
            export = file.suffix in EXPORTS and file.stem in (each.stem for each in notebooks)
            data = file.read_bytes()
            if export or any(b"BEGIN " + kind in data for kind in PRIVATE):
                raise CourseError(
                    f"{file} would go to students as it is, and looks like a copy of the "
                    "solutions: move it elsewhere."
                )
        return files

    def _generate(self, course: Course, name: str) -> None:
        source, target = course.source(name), Path(self._format_dest(name, "."))
        notebooks = sorted(source.glob("[!.]*.ipynb"))
        self.notebooks = list(map(str, notebooks))
        self.run_pre_convert_hook()
        released = {file.name: for_students(read_source(file), self.config) for file in notebooks}
        files = self._public_files(source, notebooks)
        if not self.no_database:
            if not self.create_assignment and name not in course.assignments():
                raise CourseError(f"The gradebook has no assignment called {name}: add it first.")
            course.gradebook.update_or_create_assignment(name)
            course.register(name)
        if target.exists() and not self.force:
            self.log.info("Kept the existing release of %s", name)
            return
        for file, notebook in released.items():
            with storage.atomic(target / file) as draft:
                nbformat.write(notebook, draft)
        for file, path in list(storage.files_in(target)):
            if file not in released:
                path.unlink()
        storage.copy_files(files, target)
        self.set_permissions(name, ".")
        self.run_post_convert_hook()
        self.log.info("Wrote %s", target)

    def run(self) -> None:
        refusals = []
        with self.open() as course:
            for name in self.chosen(course.sources()):
                try:
                    self._generate(course, name)
                except CourseError as error:
                    refusals.append(f"{name} was not generated. {error}")
        if refusals:
            raise CourseError("\n".join(refusals))
