"""Turning values into JSON for the other process. `unpacking` turns them back.

Anything that can change has a key that both sides share, so it is updated in place when it comes
back. A key starts with the letter of the side that made the object.
"""

import base64
import contextlib
import io
import itertools
import numbers
import pickle
from collections.abc import Iterable
from typing import Any

import numpy
import torch
from torch import Tensor, nn

from vitcourse.grading.running.stand_ins import Ask, Handle, Mirror

JUDGE, STUDENT = "J", "S"
BOXES = {"size": torch.Size, "tuple": tuple, "set": set, "frozenset": frozenset}
PARTS = {"_parameters": nn.Parameter, "_buffers": Tensor, "_modules": nn.Module}
LIBRARIES = ("torch.nn.", "vitcourse.models.")  # whose modules keep their class when mirrored


class Shared:
    """The objects that have crossed between two processes, as one side knows them."""

    def __init__(self, side: str, ask: Ask) -> None:
        self.side, self.ask = side, ask
        self.objects: dict[str, Any] = {}
        self.keys: dict[int, str] = {}
        self.offered: set[str] = set()  # keys of those that the other side has a stand-in for
        self.frozen = False  # True ignores what the other side does to this side's objects
        self.changed = False  # whether it did anything to them
        self._count = itertools.count()

    def keep(self, thing: Any, key: str | None = None) -> str:
        key = key or f"{self.side}{next(self._count)}"
        self.keys.pop(id(self.objects.get(key)), None)
        self.objects[key], self.keys[id(thing)] = thing, key
        return key


def _text(data: Any) -> str:
    return base64.b64encode(data).decode()


def _array(array: Any) -> str:
    numpy.save(file := io.BytesIO(), array, allow_pickle=False)
    return _text(file.getvalue())


class Packer:
    """For one message, which is a `request` or a reply."""

    def __init__(self, shared: Shared, request: bool) -> None:
        self._shared, self._request = shared, request
        self._seen: dict[int, str] = {}
        self.learning: dict[str, Tensor] = {}  # the tensors in it that need a gradient, by key

    def _each(self, values: Iterable[Any]) -> list[Any]:
        return [self.pack(value) for value in values]

    def pack(self, value: Any) -> Any:
        match value:
            case numpy.number() | numpy.bool_():
                return ["scalar", _array(value)]
            case None | int() | float() | str():
                return value
            case numbers.Real():
                return float(value)
            case bytes():
                return ["bytes", _text(value)]
            case complex():
                return ["complex", [value.real, value.imag]]
            case range() | slice():
                return [type(value).__name__, self._each((value.start, value.stop, value.step))]
            case torch.dtype() | torch.device():
                return [type(value).__name__, str(value)]
            case tuple() if fields := getattr(value, "__match_args__", None):
                return ["named", type(value).__name__, fields, self._each(value)]
            case tuple() | set() | frozenset():
                box = next(name for name, kind in BOXES.items() if isinstance(value, kind))
                return [box, self._each(value)]
        if value is ...:
            return ["ellipsis"]
        if id(value) in self._seen:
            return ["again", self._seen[id(value)]]
        key = self._shared.keys.get(id(value))
        if isinstance(value, Tensor) and value.grad_fn and self._request:
            key = None  # each time, it starts a graph of its own there
        new, key = key is None, key or self._shared.keep(value)
        self._seen[id(value)] = key
        return self._changeable(value, key, new)

    def _changeable(self, value: Any, key: str, new: bool) -> list[Any]:
        match value:
            case Tensor():
                return self._tensor(value, key)
            case numpy.ndarray() if not value.dtype.hasobject:
                return ["array", key, _array(value)]
            case list():
                return ["list", key, self._each(value)]
            case dict():
                return ["dict", key, self._each(value.items())]
            case Handle() | Mirror() if new:
                raise RuntimeError("An earlier test made this object, in a process that has ended")
            case nn.Module():
                parts = [self.pack(tuple(vars(value)[part].items())) for part in PARTS]
                made = self._recipe(value, PARTS) if new else None
                return ["module", key, made, value.training, parts]
            case torch.optim.Optimizer() if key[0] == JUDGE:
                made = self._recipe(value, ("param_groups", "state")) if new else None
                state = self.pack((value.param_groups, tuple(value.state.items())))
                return ["optimiser", key, made, state]
        if key[0] != self._shared.side or not (new or key in self._shared.offered):
            return ["again", key]
        if pickled := self._pickled(value):
            return ["pickle", key, pickled]
        self._shared.offered.add(key)
        return ["handle", key, type(value).__name__]

    def _pickled(self, value: Any) -> str | None:
        """Only the judge is trusted with pickles. They name library code, and hold no test's."""
        if self._shared.side == JUDGE:
            with contextlib.suppress(pickle.PicklingError, AttributeError, TypeError):
                return _text(pickle.dumps(value))
        return None

    def _recipe(self, value: Any, sent_apart: Iterable[str]) -> Any:
        """How to make the object without its parts: from a pickle, or else as a mirror."""
        rest = {name: part for name, part in vars(value).items() if name not in sent_apart}
        if pickled := self._pickled((type(value), rest)):
            return pickled
        self._shared.offered.add(self._seen[id(value)])
        base = next(kind for kind in type(value).__mro__ if kind.__module__.startswith(LIBRARIES))
        return [type(value).__name__, base.__module__, base.__name__]

    def _tensor(self, tensor: Tensor, key: str) -> list[Any]:
        if tensor.requires_grad:
            self.learning[key] = tensor
        if tensor.grad_fn:
            role, gradient = "input" if self._request else "result", None
        else:
            role = "parameter" if isinstance(tensor, nn.Parameter) else "plain"
            gradient = self.pack(tensor.grad)
        dense = torch.empty(tensor.shape, dtype=tensor.dtype).copy_(tensor.detach())
        data = _text(dense.view(-1).view(torch.uint8).numpy())
        order = None if tensor.is_contiguous() else tensor.dim_order()  # `view` depends on it
        values = [str(tensor.dtype), tensor.shape, order, data]
        return ["tensor", key, values, role, tensor.requires_grad, gradient]
