"""The process in which tests run, against stand-ins for what a student defined.

No student's code enters it. It is confined all the same, since it reads what that code sends.
"""

import ast
import builtins
import contextlib
import inspect
import json
import numbers
import random
import sys
import zlib
from collections.abc import Callable, Iterator
from typing import Any

import numpy
import torch

from vitcourse.errors import with_notes
from vitcourse.exercises import check
from vitcourse.exercises.check import given
from vitcourse.grading.running.link import Exchange, Link
from vitcourse.grading.running.packing import JUDGE
from vitcourse.grading.running.shell import printing, shell, shortened
from vitcourse.grading.running.stand_ins import Handle
from vitcourse.grading.running.workers import FOR_STUDENT

HOME = "<tests>"  # the module that tests run in. It cannot be imported, so pickles leave it out


def seed(number: int) -> None:
    torch.manual_seed(number)
    numpy.random.seed(number)
    random.seed(number)


class ToStudent(Link):
    def do(self, blocks: tuple[Any, ...], operation: str, *operands: Any) -> Any:
        """An answer may use what a test handed it, but may not go from there to the test."""
        if operation != "gradients":
            fair = self.shared.keys.get(id(operands[0])) in self.shared.offered
            if operation.endswith("attr"):
                fair &= type(operands[0]).__module__ == HOME and not operands[1].startswith("_")
            if not fair:
                raise AttributeError("A test's objects can be called, but not looked into")
        return super().do(blocks, operation, *operands)


class Module:
    """What a test gets when it imports `__main__`, or one of the student's files."""

    def __init__(self, link: Link, name: str) -> None:
        vars(self).update(_ask=lambda job, *rest: link.ask(job, link.ask("import", name), *rest))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self._ask("getattr", name)

    def __setattr__(self, name: str, value: Any) -> None:
        self._ask("setattr", name, value)

    def __delattr__(self, name: str) -> None:
        self._ask("delattr", name)


class Names(dict[str, Any]):
    """The tests' globals. A name that the instructor's own cells do not supply is the student's.

    A test may delete or replace an answer that it has read, to see whether another one uses it.
    """

    link: Link | None = None
    asked: frozenset[str] = frozenset()  # what the answers define, even if Python has one too
    read: frozenset[str] = frozenset()

    def __missing__(self, name: str) -> Any:
        if self.link is None or (hasattr(builtins, name) and name not in self.asked):
            raise KeyError(name)
        try:
            found = self.link.ask("name", name)
        except KeyError:
            raise NameError(f"name {name!r} is not defined") from None
        if name in self.asked and isinstance(found, Handle):
            self.read |= {name}
            self.update({name: found})
        return found

    def __setitem__(self, name: str, value: Any) -> None:
        if self.link and name in self.read:
            setattr(Module(self.link, "__main__"), name, value)
        super().__setitem__(name, value)

    def __delitem__(self, name: str) -> None:
        if self.link and name in self.read:
            delattr(Module(self.link, "__main__"), name)
        super().__delitem__(name)


def _inspecting(function: Callable[..., Any]) -> Callable[..., Any]:
    def either(thing: Any, **options: Any) -> Any:
        if isinstance(thing, Handle):
            return thing._ask("inspect", function.__name__, thing)
        return function(thing, **options)

    return either


def _parse(source: str) -> list[ast.stmt]:
    try:
        return ast.parse(source).body
    except SyntaxError:
        return ast.parse(shell().transform_cell(source)).body


def _points(last: Any) -> float | None:
    """A test that ends in a number earns that much. Any other value must not be false."""
    if isinstance(last, torch.Tensor | numpy.ndarray | numpy.generic) and last.ndim == 0:
        last = last.item()
    check.that(last is None or last, "The check came out false.")
    return float(last) if isinstance(last, numbers.Real) and not isinstance(last, bool) else None


class Judge:
    def __init__(self, exchange: Exchange) -> None:
        self._to_student = lambda line: exchange(FOR_STUDENT + line)
        self._link = ToStudent(JUDGE, self._to_student)
        self._names = Names(__name__=HOME, get_ipython=shell)
        vars(check).update(by_hand=self._by_hand, given=self._given)
        vars(inspect).update(
            {f.__name__: _inspecting(f) for f in (inspect.getsource, inspect.signature)}
        )

    @contextlib.contextmanager
    def _block(self, name: str, arguments: tuple, options: dict[str, Any]) -> Iterator[None]:
        outer = self._link.blocks
        self._link.blocks = (*outer, (name, arguments, tuple(options.items())))
        try:
            yield
        finally:
            self._link.blocks = outer

    def _by_hand(self, *banned: str, **options: Any) -> contextlib.AbstractContextManager:
        return self._block("by_hand", banned, options)

    @contextlib.contextmanager
    def _given(self, namespace: dict[str, Any], **parts: Any) -> Iterator[None]:
        with self._block("given", (), parts), given(namespace, **parts):
            yield

    def _execute(self, statements: list[ast.stmt]) -> None:
        exec(compile(ast.Module(statements, []), "<test>", "exec"), self._names)

    def prepare(self, source: str) -> dict[str, Any]:
        """Run an instructor's cell. What it makes from an answer is left to the student's side."""
        self._names.link, statements = None, []
        with contextlib.suppress(SyntaxError):
            statements = _parse(source)
        for statement in statements:
            try:
                self._execute([statement])
            except Exception:
                for node in ast.walk(statement):
                    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                        self._names.pop(node.id, None)
        return {}

    def _run(self, source: str) -> float | None:
        statements, last, shell().error = _parse(source), None, None
        final = statements[-1] if statements and not source.rstrip().endswith(";") else None
        if isinstance(final, ast.Expr):
            self._execute(statements[:-1])
            last = eval(compile(ast.Expression(final.value), "<test>", "eval"), self._names)
        else:
            self._execute(statements)
        if swallowed := shell().error:
            raise swallowed
        return _points(last)

    def test(
        self, source: str, asked: list[str], modules: list[str], fresh: bool, frozen: bool
    ) -> dict[str, Any]:
        """`fresh`: the student's process is a new one. `modules` are files that students edit."""
        if fresh:
            self._link = ToStudent(JUDGE, self._to_student)
        link, names, verdict = self._link, self._names, dict[str, Any]()
        link.shared.frozen, link.shared.changed = frozen, False
        names.link, names.asked, names.read = link, frozenset(asked), frozenset()
        for name in asked:
            names.pop(name, None)
        seed(zlib.crc32(source.encode()))
        try:
            for module in ("__main__", *modules):
                sys.modules[module] = Module(link, module)  # type: ignore[assignment]
            verdict["points"] = self._run(source)
        except BaseException as error:
            verdict = {"error": type(error).__name__, "message": shortened(with_notes(error))}
            verdict["compared"] = isinstance(error, AssertionError)
        return verdict | {"changed": link.shared.changed, "lost": link.lost}


def serve(exchange: Exchange) -> None:
    judge, reply = Judge(exchange), b""
    while line := exchange(reply):
        method, options = json.loads(line)
        with printing():
            reply = json.dumps(getattr(judge, method)(**options)).encode()
