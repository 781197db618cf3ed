"""Running a rebuilt notebook's cells and tests, so that a right answer keeps its marks.

The notebook runs from top to bottom. A test that then falls short is tried again in new
processes, with only the statements that its answer needs.
"""

import contextlib
import functools
import tempfile
import time
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from nbformat import NotebookNode
from traitlets import Bool, Integer
from traitlets.config import Configurable

from vitcourse import storage
from vitcourse.exercises.cells import is_answer, is_test, points
from vitcourse.grading.marking.attempts import Files, Flagged
from vitcourse.grading.marking.chapter import Chapter, is_run
from vitcourse.grading.marking.statements import Line, Program, bound, split, used
from vitcourse.grading.running.interpreter import Interpreter, Judge, Outcome, Verdict

UNANSWERED = ("NotImplementedError", "NameError")


class RunTests(Configurable):
    confine = Bool(True, help="False gives submissions all your account's rights.").tag(config=True)
    timeout = Integer(30, help="Seconds for one cell.").tag(config=True)
    notebook_timeout = Integer(300, help="Seconds for one notebook.").tag(config=True)


class TooSlow(Flagged):
    """A higher limit might let it finish."""


@dataclass(frozen=True)
class Rules:
    confine: bool
    timeout: int
    notebook_timeout: int
    editable: tuple[str, ...] = ()  # the assignment's files of which the student's copy counts

    @classmethod
    def of(cls, settings: RunTests, editable: Collection[str] = ()) -> "Rules":
        return cls(settings.confine, settings.timeout, settings.notebook_timeout, tuple(editable))


@dataclass
class Results:
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    tampering: str = ""


def earned(test: NotebookNode, verdict: Verdict) -> float:
    if verdict.error:
        return 0.0
    return points(test) if verdict.points is None else verdict.points


class _Run:
    def __init__(
        self,
        chapter: Chapter,
        cells: Sequence[NotebookNode],
        rules: Rules,
        folder: Path,
        model: bool,
    ) -> None:
        self._chapter, self._rules, self._folder, self._model = chapter, rules, folder, model
        self._cells = [cell for cell in cells if cell.cell_type == "code"]
        self._deadline = time.monotonic() + rules.notebook_timeout
        self.results = Results()
        given = {c.id: c.source for c in chapter.released.values() if not is_answer(c)}
        lines = [
            Line(statement, cell.id, cell.source == given.get(cell.id), not is_run(cell))
            for cell in self._cells
            if not is_test(cell)
            for statement in split(cell.source)
        ]
        self._program = Program(lines, chapter.asked)

    def _check_time(self) -> None:
        if time.monotonic() > self._deadline:
            raise TooSlow(
                f"The notebook ran for more than {self._rules.notebook_timeout} s: remove the slow "
                "cells, or raise RunTests.notebook_timeout."
            )

    @contextlib.contextmanager
    def _processes(self) -> Iterator[tuple[Interpreter, Judge]]:
        limits = self._rules.confine, self._rules.timeout
        with (
            Interpreter(self._folder / "student", *limits) as python,
            Judge(self._folder / "judge", *limits) as judge,
        ):
            yield python, judge
            self.results.tampering = self.results.tampering or python.tampering

    def _judge(self, test: NotebookNode, python: Interpreter, judge: Judge) -> Verdict:
        """An answer that changes its inputs must pass with that hidden from the test as well.

        Or it could bring an oracle, computed from the same inputs, down to its own result.
        """
        self._check_time()
        files = (name.removesuffix(".py") for name in self._rules.editable if name.endswith(".py"))
        modules = [name.replace("/", ".") for name in files]
        run = functools.partial(judge.test, test.source, python, self._chapter.asked, modules)
        verdict = run()
        if verdict.changed and not verdict.error and not self._model:
            model = model_results(self._chapter, self._rules).verdicts[test.id]
            if not model.changed and not model.error:
                return min(verdict, run(frozen=True), key=functools.partial(earned, test))
        return verdict

    def _alone(self, test: NotebookNode, statements: list[str]) -> Verdict:
        chapter, earlier = self._chapter, self._chapter.groundwork(test)
        with self._processes() as (python, judge):
            for statement in statements:
                self._check_time()
                python.run(statement)
            for cell in chapter.source.cells[: chapter.source.cells.index(test)]:
                judge.prepare(chapter.for_judge(cell.id))
                if cell in earlier:
                    self._judge(cell, python, judge)
            return self._judge(test, python, judge)

    def _best(self, test: NotebookNode, first: Verdict) -> Verdict:
        chapter, answer = self._chapter, self._chapter.answer_of[test.id]
        stopped = self.results.outcomes.get(answer, Outcome()).error
        earlier, value = chapter.groundwork(test), bool(answer) and chapter.is_value(answer)
        # A value is compared once, or a notebook could offer several.
        verdicts = [] if value and stopped else [first]
        if verdicts and (earned(test, first) >= points(test) or (value and first.compared)):
            return first
        sure = self._program.is_tidy() and first.error != "NameError" and not (earlier or stopped)
        if sure:  # a second try would run the same code
            return first
        code = [each for cell in (*earlier, test) for each in split(cell.source)]
        names = used(code) - (bound(code) - set(chapter.asked))
        ways = [self._program.needed_for(names, latest) for latest in (False, True)[: 2 - value]]
        for statements in ways[: 1 if ways[0] == ways[-1] else 2]:
            verdicts.insert(-1, self._alone(test, statements))
            if any(earned(test, verdict) >= points(test) for verdict in verdicts):
                break
        return max(verdicts, key=lambda v: (earned(test, v), v.compared, v.error not in UNANSWERED))

    def all(self) -> Results:
        with self._processes() as (python, judge):
            for cell in filter(is_run, self._cells):
                self._check_time()
                if is_test(cell):
                    test = self._chapter.model[cell.id]
                    first = self._judge(test, python, judge)
                    self.results.verdicts[cell.id] = self._best(test, first)
                else:
                    self.results.outcomes[cell.id] = python.run(cell.source)
                    judge.prepare(self._chapter.for_judge(cell.id))
        return self.results


def working_files(chapter: Chapter, files: Files, rules: Rules) -> Files:
    """The student's files, under the assignment's own."""
    edited = {name: files[name] for name in rules.editable if name in files}
    return {**files, **chapter.files, **edited}


def run(chapter: Chapter, cells: Sequence[NotebookNode], files: Files, rules: Rules) -> Results:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        given = {"student": working_files(chapter, files, rules), "judge": chapter.files}
        for role, contents in given.items():
            Path(scratch, role).mkdir()
            storage.copy_files(contents, Path(scratch, role))
        return _Run(chapter, cells, rules, Path(scratch), cells is chapter.source.cells).all()


@functools.lru_cache(maxsize=64)
def model_results(chapter: Chapter, rules: Rules) -> Results:
    return run(chapter, chapter.source.cells, {}, rules)
