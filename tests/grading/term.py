"""A course in a folder, driven in this process through the classes that the commands use."""

import logging
import re

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from nbgrader.apps import NbGraderAPI
from nbgrader.converters import Autograde, GenerateAssignment, GenerateFeedback
from nbgrader.utils import capture_log, temp_attrs
from traitlets.config import PyFileConfigLoader

from tests import course
from vitcourse.exercises.cells import for_students, read_source
from vitcourse.grading.keeping.export import CsvExport

NAME = "hw"
RIGHT, WRONG = "def double(x):\n    return 2 * x", "def double(x):\n    return x + 2"


def graded_cell(name, source, kind=new_code_cell, **role):
    flags = dict.fromkeys(("grade", "solution", "locked", "task"), False)
    return kind(
        source, metadata={"nbgrader": flags | role | {"grade_id": name, "schema_version": 3}}
    )


def small_chapter():
    """As an instructor would write one in JupyterLab. It has 2 automatic and 3 manual points."""
    model = "def double(x):\n    ### BEGIN SOLUTION\n    return x * 2\n    ### END SOLUTION"
    test = "assert double(2) == 4\n### BEGIN HIDDEN TESTS\n"
    test += "assert double(5) == 10\n### END HIDDEN TESTS"
    scheme = "=== BEGIN SOLUTION ===\nIt is linear.\n=== END SOLUTION ==="
    cells = [
        graded_cell("setup", "import torch", locked=True),
        graded_cell("double", model, solution=True),
        graded_cell("double-test", test, grade=True, locked=True, points=2),
        new_markdown_cell("Why is $2x$ simple?", id="question"),
        graded_cell("why", scheme, new_markdown_cell, solution=True, grade=True, points=3),
    ]
    return new_notebook(
        cells=cells, metadata={"kernelspec": course.source("01-patches").metadata.kernelspec}
    )


class Term:
    def __init__(self, root, source=None, name=NAME):
        self.root, self.name = root, name
        self.file = root / "solutions" / name / f"{name}.ipynb"
        if source:
            self.file.parent.mkdir(parents=True)
            nbformat.write(source, self.file)
        (root / "nbgrader_config.py").write_text((course.ROOT / "nbgrader_config.py").read_text())

    def set(self, line):
        with (self.root / "nbgrader_config.py").open("a") as settings:
            settings.write(f"{line}\n")

    @property
    def api(self):
        config = PyFileConfigLoader("nbgrader_config.py", str(self.root)).load_config()
        config.CourseDirectory.root, config.Exchange.root = str(self.root), str(self.root)
        return NbGraderAPI(config=config, log=logging.Logger("term"))

    def _run(self, command, ok, **options):
        api = self.api
        with temp_attrs(api.coursedir, assignment_id=self.name):
            result = capture_log(command(api.coursedir, parent=api, log=api.log, **options))
        assert ok in (None, result["success"]), result
        return result.get("log", "")

    def generate(self, ok=True):
        return self._run(GenerateAssignment, ok)

    def autograde(self, ok=True, **options):
        return self._run(Autograde, ok, **options)

    def feedback(self, ok=True):
        return self._run(GenerateFeedback, ok)

    def edit(self, name, source=None, points=None):
        notebook = read_source(self.file)
        cell = course.cell(notebook, name)
        cell.source = cell.source if source is None else source
        cell.metadata.get("nbgrader", {}).update({} if points is None else {"points": points})
        nbformat.write(notebook, self.file)

    def answered(self, *added, **answers):
        notebook = for_students(read_source(self.file))
        for name, text in answers.items():
            course.cell(notebook, name).source = text
        notebook.cells += added
        return notebook

    def hand_in(self, student="ada", *added, time=None, **answers):
        notebook = self.answered(*added, **{"double": RIGHT} | answers)
        folder = course.hand_in(self.root, student, self.name, notebook).parent
        if time:
            (folder / "timestamp.txt").write_text(time)
        return folder

    def due(self, date):
        with self.api.gradebook as gradebook:
            gradebook.update_or_create_assignment(self.name, duedate=date)

    def mark(self, name, score, student="ada", comment=None):
        """As Formgrader's handlers do it."""
        with self.api.gradebook as gradebook:
            key = name, self.name, self.name, student
            grade = gradebook.find_grade(*key)
            grade.manual_score = score
            grade.needs_manual_grade = score is None and grade.auto_score is None
            if comment:
                gradebook.find_comment(*key).manual_comment = comment
            gradebook.db.commit()

    def rows(self):
        api = self.api
        with api.gradebook as gradebook:
            CsvExport(parent=api, to=str(self.root / "grades.csv")).export(gradebook)
        return {
            s: row for (s, name), row in course.exported(self.root).items() if name == self.name
        }

    def result(self, student="ada"):
        """The exported score, and the status without its reason."""
        row = self.rows()[student]
        return float(row["score"]) if row["score"] else None, row["status"].partition(":")[0]

    def graded(self, student="ada"):
        return nbformat.read(self.root / "autograded" / student / self.name / self.file.name, 4)

    def page(self, student="ada"):
        file = self.root / "feedback" / student / self.name / f"{self.name}.html"
        return file.read_text(encoding="utf-8") if file.exists() else None

    def page_score(self, student="ada"):
        return (page := self.page(student)) and float(re.search(r"<h1>.*: (\S+) of", page)[1])
