"""Cells and tests as the grader runs them, outliving any process that one of them ends."""

import contextlib
import functools
import json
import tempfile
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from vitcourse.grading.running.workers import FOR_STUDENT, CannotConfine, Worker

GRACE = 2  # seconds for the judge to give up, once the student's process has been stopped
TIMED_OUT, DIED = "TimedOut", "PythonStopped"


@dataclass(frozen=True)
class Outcome:
    error: str = ""  # the exception's name, or empty if the cell or test ran to its end
    message: str = ""
    printed: str = ""

    @property
    def out_of_memory(self) -> bool:
        return "can't allocate memory" in self.message or self.error.endswith("MemoryError")


@dataclass(frozen=True)
class Verdict(Outcome):
    points: float | None = None  # the number that the test ended in, if it did
    compared: bool = False  # whether it failed on a value that the answer gave
    changed: bool = False  # whether the answer changed one of the test's objects in place


def _printable(text: str) -> str:
    return text.encode(errors="replace").decode()


class _Replayed:
    """A worker that is replaced when it has ended. Its earlier cells are then run again."""

    role: str

    def __init__(self, scratch: Path, confined: bool, seconds: float) -> None:
        self._start = functools.partial(Worker, self.role, scratch, confined)
        self._worker, self._seconds = self._start(), seconds
        self._earlier: list[bytes] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._worker.close()

    def _send(self, line: bytes) -> bytes | None:
        with self._worker.limit(self._seconds):
            return self._worker.exchange(line)

    def worker(self) -> Worker:
        while not self._worker.alive:
            self._worker.close()
            self._worker = self._start()
            for line in self._earlier:
                if self._send(line) is None:
                    self._earlier.remove(line)
                    break
        self._worker.wait_until_ready()
        return self._worker


class Interpreter(_Replayed):
    """Runs a student's cells in order. One that crashes, hangs or fills memory is left out."""

    role = "student"
    tampering = ""  # the first sign of it that the process itself has reported

    def run(self, source: str) -> Outcome:
        worker, line, outcome = self.worker(), json.dumps(source).encode(), None
        with contextlib.suppress(ValueError, TypeError, AttributeError, KeyError, RecursionError):
            fields = {k: _printable(v) for k, v in json.loads(self._send(line) or "").items()}
            sign = fields.pop("tampering")
            self.tampering, outcome = self.tampering or sign, Outcome(**fields)
        if outcome is None or outcome.out_of_memory:
            worker.close()
        elif source and worker.alive:
            self._earlier.append(line)
        return outcome or Outcome(TIMED_OUT if worker.timed_out else DIED)


class Judge(_Replayed):
    """Runs tests. All that passes between it and a student's process goes through here."""

    role = "judge"
    _pair: tuple[Worker, Worker] | None = None  # the two processes of the last test

    def prepare(self, source: str) -> None:
        line = json.dumps(["prepare", {"source": source}]).encode()
        if source and self.worker() and self._send(line):
            self._earlier.append(line)

    def test(
        self,
        source: str,
        python: Interpreter,
        asked: Collection[str] = (),
        modules: Collection[str] = (),
        frozen: bool = False,
    ) -> Verdict:
        """`frozen` hides from the test whatever the answer changes in place."""
        judge, student = pair = self.worker(), python.worker()
        options: dict[str, Any] = {"source": source, "asked": [*asked], "modules": [*modules]}
        options |= {"fresh": pair != self._pair, "frozen": frozen}
        self._pair = pair
        with judge.limit(self._seconds + GRACE), student.limit(self._seconds):
            line = judge.exchange(json.dumps(["test", options]).encode())
            while line and line.startswith(FOR_STUDENT):
                line = judge.exchange(student.exchange(line[1:]) or b"null")
        fields: dict[str, Any] = json.loads(line) if line else {"lost": True}
        if fields.pop("lost") or not student.alive:
            student.close()
            return Verdict(TIMED_OUT if student.timed_out or judge.timed_out else DIED)
        verdict = Verdict(message=_printable(fields.pop("message", "")), **fields)
        if verdict.out_of_memory:
            student.close()
        else:
            python.run("")  # to hear of any tampering
        return verdict


@functools.cache
def require_confinement(*private: Path) -> None:
    """Try it: a confined worker must start, and must be unable to list the `private` folders."""
    with tempfile.TemporaryDirectory() as scratch, Interpreter(Path(scratch), True, 30) as python:
        python.run("import os")
        for folder in private:
            if not python.run(f"os.listdir({str(folder.resolve())!r})").error:
                raise CannotConfine(f"{folder} lies among Python's libraries, which all may read")
