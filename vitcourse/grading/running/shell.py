"""IPython without a kernel, as the student's process and the judge's both use it."""

import contextlib
import io
import sys
from collections.abc import Iterator
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

MOST_CHARACTERS = 10_000  # of one cell's printing, and of one error's message


def shortened(text: str) -> str:
    return text[:MOST_CHARACTERS] + ("\n[cut short]" if len(text) > MOST_CHARACTERS else "")


class Printed(io.TextIOBase):
    """Keeps the start of what is written to it."""

    text = ""

    def write(self, text: str) -> int:
        self.text += text[: MOST_CHARACTERS + 1 - len(self.text)]
        return len(text)


@contextlib.contextmanager
def printing() -> Iterator[Printed]:
    printed = Printed()
    with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
        yield printed


class Shell(InteractiveShell):
    """Magics work as they do in Jupyter, but there is no system shell or screen."""

    error: BaseException | None = None

    def showtraceback(self, *arguments: Any, **options: Any) -> None:
        self.error = sys.exception()  # an Output widget reports here what it swallows

    def showsyntaxerror(self, *arguments: Any, **options: Any) -> None:
        self.showtraceback()

    def system(self, command: str) -> None:
        print("Shell commands are not run during grading.")

    def enable_gui(self, gui: str | None = None) -> None:
        pass

    def ask_exit(self) -> None:
        raise SystemExit


def shell() -> Shell:
    return Shell.instance(config=Config({"HistoryManager": {"enabled": False}}))
