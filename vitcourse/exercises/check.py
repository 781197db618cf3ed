"""Assertions for test cells. A failure says what was expected, what came and the likely cause."""

import math
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from numbers import Real
from types import FrameType
from typing import Any

import torch
from torch import Tensor, nn

from vitcourse.errors import OneLine


class CheckFailed(OneLine, AssertionError):
    """An answer did not do what its exercise asks."""


def that(condition: object, message: str) -> None:
    if not condition:
        raise CheckFailed(message)


def passed() -> None:
    print("These checks passed.")


def _plain(value: Any) -> Any:
    """NumPy and torch values as Python's own, and any sequence as a tuple."""
    value = value.tolist() if hasattr(value, "tolist") else value
    return tuple(map(_plain, value)) if isinstance(value, list | tuple) else value


def equal(got: Any, want: Any, what: str, hint: str = "") -> None:
    """Whole numbers, or tuples of them."""
    got, want = _plain(got), _plain(want)
    hint = "Is a `return` missing?" if got is None else hint
    that(got == want, f"{what}: expected {want!r}, got {got!r}. {hint}".strip())


def near(got: Any, want: float, what: str, hint: str = "") -> None:
    """One number, to about four digits."""
    got = _plain(got)
    hint = "Is a `return` missing?" if got is None else hint
    that(isinstance(got, Real), f"{what}: expected a number, got {type(got).__name__}. {hint}")
    same = math.isclose(got, want, rel_tol=1e-4, abs_tol=1e-6)
    that(same, f"{what}: expected {want:.5g}, got {got:.5g}. {hint}".strip())


def shape(got: Any, want: Sequence[int], what: str, hint: str = "") -> None:
    what = what[0].upper() + what[1:]
    lack = " Is a `return` missing?" if got is None else ""
    if hasattr(got, "values") and hasattr(got, "indices") and isinstance(got, tuple):
        lack = " That is a pair: take its `.values` or its `.indices`."
    that(isinstance(got, Tensor), f"{what}: expected a tensor, got {type(got).__name__}.{lack}")
    if got.ndim != len(want):
        hint = "An axis was lost or added. A bare `squeeze()` also drops a batch of one."
    equal(got.shape, tuple(want), f"{what}, shape", hint)


def _differs(got: Tensor, want: Tensor) -> Tensor:
    return ~torch.isclose(got.detach().double(), want.detach().double(), rtol=1e-4, atol=1e-4)


def close(
    got: Any, want: Any, what: str, hint: str = "", mistakes: Mapping[str, Tensor] | None = None
) -> None:
    """Tensors, element by element. `mistakes` maps a diagnosis to the result that shows it."""
    want = torch.as_tensor(want)
    shape(got, want.shape, what, hint)
    wrong = _differs(got, want)
    if not wrong.any():
        return
    for diagnosis, symptom in (mistakes or {}).items():
        if symptom.shape == got.shape and not _differs(got, symptom).any():
            hint = diagnosis
    first = tuple(wrong.nonzero()[0].tolist())
    raise CheckFailed(
        f"{what}: {int(wrong.sum())} of {wrong.numel()} values differ. At {list(first)} expected "
        f"{want[first].item():.4g}, got {got[first].item():.4g}. {hint}".strip()
    )


@contextmanager
def refuses(what: str, hint: str = "") -> Iterator[None]:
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
    raise CheckFailed(f"{what}: expected a ValueError, got {came}. {hint}".strip())


@contextmanager
def accepts(what: str, hint: str) -> Iterator[None]:
    """The block's input is a fair one, so it must not raise ValueError."""
    try:
        yield
    except ValueError as error:
        raise CheckFailed(f"{what}: expected a result, got ValueError({error}). {hint}") from None


def random(*size: int, seed: int = 0) -> Tensor:
    """Normal noise that is the same in every run, whatever else has drawn random numbers."""
    return torch.randn(size, generator=torch.Generator().manual_seed(seed))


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


@contextmanager
def given(namespace: dict[str, Any], **parts: Any) -> Iterator[None]:
    """Stand in for earlier answers during the block, so that one mistake costs marks once."""
    own = {name: namespace[name] for name in parts if name in namespace}
    namespace.update(parts)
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
