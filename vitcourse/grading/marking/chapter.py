"""An instructor's notebook, with what grading needs to know of it."""

import functools
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.utils import is_locked

from vitcourse import storage
from vitcourse.exercises.cells import (
    for_students,
    has_tag,
    is_answer,
    is_manual,
    is_test,
    read_source,
)
from vitcourse.exercises.release import support_files
from vitcourse.grading.marking.statements import DEFINITION, IMPORT, SETTING, bound, split, used

GRADER = ("exercises", "models", "grading/marking", "grading/running")  # whose code decides marks


def is_run(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and not has_tag(cell, "demo")


class Chapter:
    def __init__(self, file: Path) -> None:
        self.name, self.files = file.stem, support_files(file.parent)
        self.source = read_source(file)
        self.model = {cell.id: cell for cell in self.source.cells}
        self.released = {cell.id: cell for cell in for_students(self.source).cells}
        self.tests = list(filter(is_test, self.source.cells))

    @functools.cached_property
    def digest(self) -> str:
        """Of all that a mark depends on. Rewording the teaching text leaves it as it is."""
        cells = [c for c in self.source.cells if is_run(c) or is_manual(c) or is_answer(c)]
        roles = [(c.id, c.source, c.metadata.get("tags"), is_locked(c)) for c in cells]
        worth = [cell.metadata.get("nbgrader", {}).get("points") for cell in cells]
        return storage.digest(roles, worth, storage.digest_of_files(self.files), _grader())

    @functools.cached_property
    def asked(self) -> dict[str, str]:
        """Each name that a student is to define, with the id of its cell."""
        wanted = used(each for test in self.tests for each in split(test.source))
        asked: dict[str, str] = {}
        for cell in filter(is_answer, filter(is_run, self.source.cells)):
            stub = split(self.released[cell.id].source)
            made = bound(each for each in split(cell.source) if each.kind != IMPORT)
            asked |= dict.fromkeys(made & (wanted | bound(stub)), cell.id)
        return asked

    def is_value(self, answer: str) -> bool:
        """Whether that cell asks for a result, as a quiz does, and not for a function or class."""
        return all(each.kind != DEFINITION for each in split(self.model[answer].source))

    @functools.cached_property
    def answer_of(self) -> dict[str, str]:
        """For each test, the last coded answer above it."""
        found, last = {}, ""
        for cell in self.source.cells:
            last = cell.id if is_answer(cell) and cell.cell_type == "code" else last
            found[cell.id] = last
        return {test.id: found[test.id] for test in self.tests}

    def for_judge(self, name: str) -> str:
        """What the tests take from the instructor's copy of a cell, and not from the student's."""
        if (cell := self.model.get(name)) is None or not is_run(cell) or is_test(cell):
            return ""
        if is_locked(cell) or has_tag(cell, "setup"):
            return cell.source
        kinds = (IMPORT, SETTING) if is_answer(cell) else (IMPORT, SETTING, DEFINITION)
        return "\n".join(each.text for each in split(cell.source) if each.kind in kinds)

    def groundwork(self, test: NotebookNode) -> list[NotebookNode]:
        """The earlier tests whose variables this one goes on with."""
        lacking, found = _free(test) - set(self.asked), list[NotebookNode]()
        for earlier in reversed(self.tests[: self.tests.index(test)]):
            if lacking & (made := bound(split(earlier.source))):
                found.insert(0, earlier)
                lacking = lacking - made | _free(earlier) - set(self.asked)
        return found


def _free(test: NotebookNode) -> set[str]:
    return used(statements := split(test.source)) - bound(statements)


@functools.cache
def _grader() -> str:
    package = Path(__file__).parents[2]
    files = (file for folder in GRADER for file in sorted((package / folder).glob("*.py")))
    return storage.digest_of_files({f"{file.parent.name}/{file.name}": file for file in files})


@functools.lru_cache(maxsize=64)
def _load(file: Path, stamps: tuple) -> Chapter:
    return Chapter(file)


def load(file: Path) -> Chapter:
    """Read again only when it, or a file beside it, has changed."""
    return _load(file, tuple(map(storage.stamp, (file, *support_files(file.parent).values()))))
