"""Running an answer on a cell's worked examples, and reporting the first that fails.

All the examples run before anything is reported, because a mistake is known by its results on all
of them. Only the cell decides whether an answer passes: `causes` merely adds the reason.
"""

import copy
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import torch
from torch import Tensor

from vitcourse.errors import OneLine, briefly
from vitcourse.exercises import causes

MOST_SHOWN = 24  # values of a tensor that are written out


class CheckFailed(OneLine, AssertionError):
    """An answer did not do what its exercise asks."""

    tables: tuple[Tensor, Tensor] | None = None  # expected and got, to be drawn side by side


class Unanswered(CheckFailed):
    """A quiz's blank is still there."""


@dataclass
class Trial:
    failures: list[Exception] = field(default_factory=list)
    symptoms: list[causes.Symptom] = field(default_factory=list)
    calls: list[Callable[[], str]] = field(default_factory=list)  # each describes one

    def add(self, failure: Exception) -> None:
        if self.calls and not self.failures:
            failure.add_note(f"The call: {self.calls[-1]()}")
        self.failures.append(failure)


_open: list[Trial] = []


def report(failure: CheckFailed, symptom: causes.Symptom | None = None, stop: bool = False) -> None:
    """Raise it, unless other examples are still to run."""
    if _open and symptom:
        _open[-1].symptoms.append(symptom)
    if stop or not _open:
        raise failure
    _open[-1].add(failure)


def shown(value: Any) -> str:
    if isinstance(value, Tensor):
        if value.numel() > MOST_SHOWN:
            return f"<tensor of shape {tuple(value.shape)}>"
        return shown((value.int() if value.dtype == torch.bool else value).tolist())
    if isinstance(value, list):
        return f"[{', '.join(map(shown, value))}]"
    if isinstance(value, float):
        return f"{value + 0.0:.5g}"
    plain = isinstance(value, int | str | tuple | dict | None)
    return repr(value) if plain else f"<{type(value).__name__}>"


def _name(function: Callable[..., Any]) -> str:
    return getattr(function, "__name__", type(function).__name__)


def _described(function: Callable[..., Any], arguments: tuple, options: dict[str, Any]) -> str:
    named = (f"{name}={shown(value)}" for name, value in options.items())
    return f"{_name(function)}({', '.join([*map(shown, arguments), *named])})"


def _spare(value: Any) -> Any:
    if isinstance(value, Tensor):
        return value.clone()
    return copy.deepcopy(value) if isinstance(value, list | dict) else value


def _same(given: Any, original: Any) -> bool:
    return given.equal(original) if isinstance(given, Tensor) else given == original


def call(function: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    """The answer's result. It must return one, in float32, and leave its inputs as they were."""
    if _open:
        _open[-1].calls.append(partial(_described, function, arguments, options))
    given = list(map(_spare, arguments))
    result = function(*given, **options)
    for place, (after, before) in enumerate(zip(given, arguments, strict=True), start=1):
        if after is not before and not _same(after, before):
            raise CheckFailed(
                f"`{_name(function)}` changed its argument number {place}, which the caller still "
                "needs. `x /= y`, `x[...] = y` and methods such as `mul_` or `sort` overwrite "
                "`x`, and so do those on a slice of it. Make a new value instead."
            )
    if result is None:
        raise CheckFailed(f"`{_name(function)}` returned None. Is a `return` missing?")
    for part in result if isinstance(result, tuple) else [result]:
        floats = isinstance(part, Tensor) and part.ndim and part.is_floating_point()
        if floats and part.dtype != torch.float32:
            raise CheckFailed(
                f"`{_name(function)}` returned {part.dtype}, and the layers that will read it "
                "take only torch.float32."
            )
    return result


def _own_line(error: Exception) -> str:
    """The last line of the notebook's code that was running, other than the test's."""
    _, (test, _), *inner = traceback.walk_tb(error.__traceback__)
    own = [(f, n) for f, n in inner if f.f_globals is test.f_globals]
    lines = traceback.StackSummary.extract(own)
    return next((s.line or "" for s in lines[::-1] if s.filename != test.f_code.co_filename), "")


@contextmanager
def examples(exercise: str) -> Iterator[Callable[..., Any]]:
    """A block of visible checks. It yields `call`, through which they reach the answer."""
    _open.append(trial := Trial())
    try:
        yield call
    except Exception as error:
        if not trial.failures and not isinstance(error, CheckFailed):
            if line := _own_line(error):
                error.add_note(f"Your line: {line}")
            if len(trial.calls) > 1:  # an error at the very first call could have any cause
                trial.symptoms.append(causes.of_error(len(trial.calls), error))
            vars(error)["_render_traceback_"] = partial(briefly, error)
        trial.add(error)
    finally:
        _open.pop()
    if trial.failures:
        first = trial.failures[0]
        vars(first)["symptoms"] = trial.symptoms
        if cause := causes.find(exercise, trial.symptoms, first):
            first.add_note(cause)
        raise first
