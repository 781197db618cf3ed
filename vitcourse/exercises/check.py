"""Assertions for test cells. A failure says what was expected and what came, and never guesses.

A `note` is added to a failure whatever its cause, so it may explain the example and nothing more.
"""

import inspect
import math
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from numbers import Real
from types import FrameType
from typing import Any

import numpy
import torch
from torch import Tensor, nn

from vitcourse.exercises import causes
from vitcourse.exercises.examples import MOST_SHOWN, CheckFailed, report, shown
from vitcourse.exercises.examples import examples as examples


def that(condition: object, message: str) -> None:
    if not condition:
        raise CheckFailed(message)


def passed() -> None:
    print("These checks passed.")


def _failure(what: str, text: str, note: str = "") -> CheckFailed:
    return CheckFailed(f"{what[0].upper()}{what[1:]}: {text}. {note}".strip())


def _wrong_type(got: Any, wanted: str, what: str) -> CheckFailed:
    note = "Is a `return` missing?" if got is None else ""
    if isinstance(got, tuple) and hasattr(got, "indices"):
        note = "That is a pair: take its `.values` or its `.indices`."
    came = (
        f"a tensor of shape {tuple(got.shape)}" if isinstance(got, Tensor) else type(got).__name__
    )
    return _failure(what, f"expected {wanted}, got {came}", note)


def _plain(value: Any) -> Any:
    """NumPy and torch values as Python's own, and any sequence as a tuple."""
    value = value.tolist() if hasattr(value, "tolist") else value
    return tuple(map(_plain, value)) if isinstance(value, list | tuple) else value


def equal(got: Any, want: Any, what: str, note: str = "") -> None:
    """Whole numbers, or sequences of them."""
    if _plain(got) != _plain(want):
        failure = _failure(what, f"expected {want!r}, got {got!r}", note)
        report(failure, causes.of_value(what, _plain(got)))


def near(got: Any, want: float, what: str, note: str = "") -> None:
    """One number, to about four digits."""
    if not isinstance(number := _plain(got), Real):
        symptom = causes.of_tensor(what, got) if isinstance(got, Tensor) else None
        report(_wrong_type(got, "a number", what), symptom, stop=True)
    if not math.isclose(number, want, rel_tol=1e-4, abs_tol=1e-6):
        failure = _failure(what, f"expected {want:.6g}, got {number:.6g}", note)
        report(failure, causes.of_number(what, number))


def pair(got: Any) -> tuple[Any, Any]:
    if not isinstance(got, tuple | list) or len(got) != 2:
        raise _wrong_type(got, "two results", "What was returned")
    return got[0], got[1]


def shape(got: Any, want: Sequence[int], what: str, note: str = "") -> None:
    if not isinstance(got, Tensor):
        raise _wrong_type(got, "a tensor", what)
    if got.shape != tuple(want):
        failure = _failure(what, f"expected shape {tuple(want)}, got {tuple(got.shape)}", note)
        report(failure, causes.of_tensor(what, got), stop=True)


def dtype(got: Any, want: torch.dtype, what: str) -> None:
    if not isinstance(got, Tensor):
        raise _wrong_type(got, "a tensor", what)
    if got.dtype != want:
        raise _failure(what, f"expected the dtype {want}, got {got.dtype}")


def _differs(got: Tensor, want: Tensor) -> Tensor:
    return ~torch.isclose(got.detach().double(), want.detach().double(), rtol=1e-4, atol=1e-4)


def close(
    got: Any,
    want: Any,
    what: str,
    note: str = "",
    mistakes: Mapping[str, Tensor] | None = None,
    draw: bool = False,
) -> None:
    """Tensors, element by element. `mistakes` maps a diagnosis to the result that shows it.

    With `draw`, a notebook shows the two matrices side by side.
    """
    want = torch.as_tensor(want)
    shape(got, want.shape, what, note)
    wrong = _differs(got, want)
    if not wrong.any():
        return
    for diagnosis, symptom in (mistakes or {}).items():
        if symptom.shape == got.shape and not _differs(got, symptom).any():
            note = diagnosis
    text = f"expected {shown(want)}, got {shown(got)}"
    if draw or want.numel() > MOST_SHOWN:
        first = tuple(wrong.nonzero()[0].tolist())
        text = (
            f"{int(wrong.sum())} of {wrong.numel()} values differ. At {list(first)} expected "
            f"{shown(want[first])}, got {shown(got[first])}"
        )
    failure = _failure(what, text, note)
    failure.tables = (want, got.detach()) if draw else None
    report(failure, causes.of_tensor(what, got))


@contextmanager
def refuses(what: str, note: str = "") -> Iterator[None]:
    """The block must raise ValueError."""
    try:
        yield
    except ValueError:
        return
    except (RuntimeError, AssertionError, IndexError) as error:
        if isinstance(error, NotImplementedError):
            raise
        came = type(error).__name__
    else:
        came = "no error"
    raise _failure(what, f"expected a ValueError, got {came}", note)


@contextmanager
def accepts(what: str, note: str = "") -> Iterator[None]:
    """The block's input is a fair one, so it must not raise ValueError."""
    try:
        yield
    except ValueError as error:
        raise _failure(what, f"expected a result, got ValueError({error})", note) from None


def random(*size: int, seed: int = 0) -> Tensor:
    """Normal noise that is the same on every machine: NumPy has frozen this generator."""
    return torch.tensor(numpy.random.RandomState(seed).standard_normal(size), dtype=torch.float32)


def counting(*size: int) -> Tensor:
    """0, 1, 2 and so on, in the order of memory."""
    return torch.arange(float(math.prod(size))).reshape(size)


def _why_missing(module: nn.Module, name: str) -> str:
    if name in dict(module.named_parameters(remove_duplicate=False)):
        return "One object is used in two places: build a new one for each."
    if isinstance(getattr(module, name, None), Tensor):
        return "It is a plain tensor. Wrap it in nn.Parameter last, after any arithmetic."
    own = [own for own, _ in (*module.named_parameters(recurse=False), *module.named_children())]
    return (
        f"Its parts are: {', '.join(own) or 'none'}. Check the names, and store each on `self` "
        "as an nn.Parameter or a module. A plain list does not count."
    )


def parameters(module: nn.Module, want: Mapping[str, Sequence[int]]) -> None:
    """`module` trains exactly these parameters, with these shapes."""
    owner = type(module).__name__
    found = dict(module.named_parameters())
    for name, size in want.items():
        that(
            name in found,
            f"{owner} has no parameter `{name}`. {_why_missing(module, name)}",
        )
        shape(found[name], size, f"`{name}`")
        dtype(found[name], torch.float32, f"`{name}`")
        that(found[name].requires_grad, f"`{name}` of {owner} is frozen, so it would never learn.")
    extra = ", ".join(name for name in found if name not in want)
    that(not extra, f"{owner} has parameters that the exercise does not ask for: {extra}.")


def inject(module: nn.Module, seed: int = 0) -> dict[str, Tensor]:
    """Overwrite every parameter with known noise, and return copies by name."""
    weights = {}
    for index, (name, parameter) in enumerate(sorted(module.named_parameters())):
        weights[name] = 0.4 * random(*parameter.shape, seed=1000 * seed + index)
        parameter.data.copy_(weights[name])
    return weights


def learns(module: nn.Module, output: Tensor) -> None:
    """A gradient flows from `output` to every parameter of `module`."""
    names, tensors = zip(*module.named_parameters(), strict=True)
    gradients: Sequence[Tensor | None] = [None] * len(names)
    if output.requires_grad:
        gradients = torch.autograd.grad(output.sum(), tensors, allow_unused=True)
    for name, gradient in zip(names, gradients, strict=True):
        that(gradient is not None, f"No gradient reaches `{name}`. Is it detached, or unused?")


def gradients(output: Any, reach: Mapping[str, Tensor], spare: Mapping[str, Tensor] = {}) -> None:
    """A gradient flows from `output` to the tensors in `reach`, and to none in `spare`."""
    that(
        getattr(output, "requires_grad", False),
        "The result carries no gradient, so nothing could learn from it. `.item()`, `float()`, "
        "`.detach()`, `.data`, `torch.tensor()` and comparisons all cut it.",
    )
    named = {**reach, **spare}
    found = torch.autograd.grad(output.sum(), list(named.values()), allow_unused=True)
    for name, gradient in zip(named, found, strict=True):
        flows = gradient is not None and bool(gradient.any())
        that(flows or name in spare, f"No gradient reaches `{name}`.")
        that(not flows or name in reach, f"A gradient reaches `{name}`: detach it.")


def _called_like(own: Any, part: Any) -> Any:
    """The student may have renamed their own function's arguments, and may use those names."""

    def stand_in(*arguments: Any, **options: Any) -> Any:
        if options:
            (bound := inspect.signature(own).bind(*arguments, **options)).apply_defaults()
            arguments = tuple(bound.arguments.values())
        return part(*arguments)

    return stand_in if callable(own) else part


@contextmanager
def given(namespace: dict[str, Any], **parts: Any) -> Iterator[None]:
    """Stand in for earlier answers during the block, so that one mistake costs marks once."""
    own = {name: namespace[name] for name in parts if name in namespace}
    namespace.update({name: _called_like(own.get(name), part) for name, part in parts.items()})
    try:
        yield
    finally:
        for name in parts:
            namespace.pop(name)
        namespace.update(own)


@contextmanager
def by_hand(*banned: str, allow: Sequence[str] = ()) -> Iterator[None]:
    """Fail if the block calls the course's models, or a function or class named in `banned`.

    Calls are watched as they happen, so importing under another name changes nothing. The
    classes in `allow` may be used, and so may whatever they call.
    """
    used = []

    def names(frame: FrameType) -> list[str]:
        return frame.f_code.co_qualname.split(".")  # the class, if any, comes first

    def watch(frame: FrameType, event: str, function: Any) -> None:
        if event == "c_call":
            name, forbidden = function.__name__, function.__name__ in banned
        elif event == "call":
            name, home = names(frame)[0], frame.f_globals.get("__name__", "")
            in_library = home.startswith(("torch.", "sklearn.", "transformers."))
            forbidden = home.startswith("vitcourse.models") or (in_library and name in banned)
        else:
            return
        caller: FrameType | None = frame
        while forbidden and caller:
            forbidden, caller = set(allow).isdisjoint(names(caller)), caller.f_back
        if forbidden:
            used.append(name)

    previous = sys.getprofile()
    sys.setprofile(watch)
    try:
        yield
    finally:
        sys.setprofile(previous)
    if used:
        raise CheckFailed(f"The answer calls `{used[0]}`, which this exercise rules out.")
