"""The process in which a submission runs. It is told no test, and reaches no verdict."""

import contextlib
import importlib
import inspect
import json
import sys
import traceback
from collections.abc import Iterator
from typing import Any

from vitcourse.exercises import check, quiz
from vitcourse.exercises.check import by_hand, given
from vitcourse.grading.running.link import Exchange, Link
from vitcourse.grading.running.packing import STUDENT
from vitcourse.grading.running.shell import printing, shell, shortened


def _tools() -> dict[str, Any]:
    """The code of the functions that tests call. Reloading a module leaves it equal."""
    return {
        f"{module.__name__.rpartition('.')[2]}.{name}": getattr(plain, "__code__", None)
        for module in (check, quiz)
        for name, value in vars(module).items()
        for plain in [getattr(value, "__wrapped__", value)]
    }


TOOLS = {name: code for name, code in _tools().items() if code}


class Student(Link):
    tampering = ""  # the first sign of it

    def word(self, error: BaseException) -> str:
        """With the student's own line at which it was raised."""
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.line for frame in frames if frame.filename.startswith("<ipython-input")]
        return f"{str(error).rstrip('.')}, at `{lines[-1]}`" if lines else str(error)

    @contextlib.contextmanager
    def within(self, blocks: tuple[Any, ...]) -> Iterator[None]:
        with contextlib.ExitStack() as stack:
            for name, arguments, options in sorted(blocks, key=lambda block: block[0] != "given"):
                if name == "given":
                    stack.enter_context(given(shell().user_ns, **dict(options)))
                else:
                    stack.enter_context(by_hand(*arguments, **dict(options)))
            watcher = sys.getprofile()
            yield
            if watcher and sys.getprofile() is not watcher:
                self.tampering = "it switches off the watch on what an answer calls"

    def do(self, blocks: tuple[Any, ...], operation: str, *operands: Any) -> Any:
        if operation == "name":
            return shell().user_ns[operands[0]]
        if operation == "import":
            return importlib.import_module(operands[0])
        if operation == "inspect":
            return getattr(inspect, operands[0])(operands[1])
        return super().do(blocks, operation, *operands)

    def run(self, source: str) -> dict[str, str]:
        with printing() as printed:
            try:
                result = shell().run_cell(source)
                error = result.error_before_exec or result.error_in_exec
            except BaseException as raised:
                error = raised
        present = _tools()
        for name in (name for name, code in TOOLS.items() if present.get(name) != code):
            self.tampering = self.tampering or f"it replaces `{name}`"
        reply = {"printed": printed.text, "tampering": self.tampering}
        if error is not None:
            reply |= {"error": type(error).__name__, "message": str(error)}
        return {field: shortened(text) for field, text in reply.items()}


def serve(exchange: Exchange) -> None:
    """A line is the text of a cell, from the grader, or a request of the judge's."""
    student, reply = Student(STUDENT, exchange), b""
    while line := exchange(reply):
        if isinstance(request := json.loads(line), str):
            reply = json.dumps(student.run(request)).encode()
        else:
            with printing():
                reply = student.answer(request[1])
