"""A course's folders, settings and gradebook, as one command finds them."""

import functools
import logging
from pathlib import Path
from typing import Self

from nbgrader import api
from nbgrader.converters import Autograde
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import AssignLatePenalties
from nbgrader.utils import is_grade, is_task
from traitlets.config import Configurable

from vitcourse import storage
from vitcourse.errors import CourseError
from vitcourse.exercises.cells import is_answer, points
from vitcourse.grading.keeping.handins import HandIns
from vitcourse.grading.keeping.ledger import Ledger
from vitcourse.grading.marking.chapter import Chapter, load
from vitcourse.grading.marking.execute import Rules, RunTests

KINDS = {api.GradeCell: is_grade, api.SolutionCell: is_answer, api.TaskCell: is_task}
QUIET = logging.Logger(__name__, logging.WARNING)  # for what nbgrader reports at every call


class Course:
    """`owner` is the nbgrader command or API object whose settings apply."""

    def __init__(self, owner: Configurable, folders: CourseDirectory) -> None:
        self.folders, self.root, self._owner = folders, Path(folders.root), owner
        self.gradebook = api.Gradebook(folders.db_url, folders.course_id)
        self.ledger = Ledger(self.gradebook)
        self.chapters = functools.cache(self._chapters)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.gradebook.close()

    def source(self, assignment: str) -> Path:
        return Path(self.folders.format_path(self.folders.source_directory, ".", assignment))

    def graded(self, assignment: str, student: str) -> Path:
        return Path(
            self.folders.format_path(self.folders.autograded_directory, student, assignment)
        )

    def feedback(self, assignment: str, student: str) -> Path:
        return Path(self.folders.format_path(self.folders.feedback_directory, student, assignment))

    def _chapters(self, assignment: str) -> list[Chapter]:
        return [load(file) for file in sorted(self.source(assignment).glob("[!.]*.ipynb"))]

    def sources(self) -> list[str]:
        """The names of the assignments in the source folder."""
        return sorted({file.parent.name for file in self.source("x").parent.glob("[!.]*/*.ipynb")})

    def assignments(self) -> list[str]:
        """Those in the gradebook."""
        return [assignment.name for assignment in self.gradebook.assignments]

    @functools.cached_property
    def handins(self) -> HandIns:
        return HandIns(self.folders, {*self.assignments(), *self.sources()}, self.chapters)

    @functools.cached_property
    def _settings(self) -> tuple[RunTests, dict[str, list[str]]]:
        stock = Autograde(self.folders, parent=self._owner)
        return RunTests(parent=self._owner), stock.exclude_overwriting

    def rules(self, assignment: str) -> Rules:
        settings, editable = self._settings
        return Rules.of(settings, editable.get(assignment, ()))

    def tests_digest(self, assignment: str) -> str:
        """Empty if the source is gone, so that a retired assignment keeps its marks."""
        try:
            chapters = [(chapter.name, chapter.digest) for chapter in self.chapters(assignment)]
        except CourseError as error:
            return str(error)  # which no entry matches
        return storage.digest(chapters, self.rules(assignment).editable) if chapters else ""

    @functools.cached_property
    def _lateness(self) -> AssignLatePenalties:
        return AssignLatePenalties(parent=self._owner).plugin_class(parent=self._owner, log=QUIET)

    def penalty(self, student: str, score: float, seconds_late: float) -> float:
        given = seconds_late > 0 and self._lateness.late_submission_penalty(
            student, score, seconds_late
        )
        return max(0.0, min(float(given or 0), score))

    def register(self, name: str) -> None:
        """Bring the gradebook's notebooks, graded cells and points into line with the source."""
        gradebook, chapters = self.gradebook, self.chapters(name)
        assignment = gradebook.find_assignment(name)
        wanted = {
            (chapter.name, cell.id, kind): cell
            for chapter in chapters
            for cell in chapter.source.cells
            for kind, applies in KINDS.items()
            if applies(cell)
        }
        known = {(n.name, c.name, type(c)): c for n in assignment.notebooks for c in n._base_cells}
        differing = {each.name for each in assignment.notebooks} ^ {each.name for each in chapters}
        if differing := differing or {key[1] for key in wanted.keys() ^ known.keys()}:
            if assignment.submissions:
                raise CourseError(
                    f"{name} has been graded, so {', '.join(sorted(differing))} cannot be added, "
                    "removed or renamed. Undo that. To drop an exercise, give it 0 points; to add "
                    "one, make a new assignment."
                )
            for notebook in list(assignment.notebooks):
                gradebook.remove_notebook(notebook.name, name)
            notebooks = {each.name: gradebook.add_notebook(each.name, name) for each in chapters}
            known = {key: key[2](name=key[1], notebook_id=notebooks[key[0]].id) for key in wanted}
        for key, row in known.items():
            if not isinstance(row, api.SolutionCell):
                row.max_score, row.cell_type = points(wanted[key]), wanted[key].cell_type
        gradebook.db.add_all(known.values())
        gradebook.db.commit()
