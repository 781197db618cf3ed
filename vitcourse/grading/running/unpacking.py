"""Values from the other process's JSON. The judge reads a student's here, so nothing in it runs."""

import base64
import collections
import io
import pickle
import sys
from collections.abc import Callable, Iterable
from typing import Any

import numpy
import torch
from torch import Tensor, nn

from vitcourse.grading.running.packing import BOXES, LIBRARIES, PARTS, STUDENT, Shared
from vitcourse.grading.running.stand_ins import Computed, Handle, Mirror

DTYPES = {str(dtype): dtype for dtype in vars(torch).values() if isinstance(dtype, torch.dtype)}
BUILT: dict[str, Any] = {"complex": complex, "range": range, "slice": slice}


def _require(condition: object) -> None:
    if not condition:
        raise TypeError("The other process sent something that it cannot have packed")


def _array(text: str) -> numpy.ndarray:
    return numpy.lib.format.read_array(io.BytesIO(base64.b64decode(text)), allow_pickle=False)


def _values(dtype: str, shape: list[int], order: list[int] | None, text: str) -> Tensor:
    data, kind = bytearray(base64.b64decode(text)), DTYPES[dtype]
    flat = torch.frombuffer(data, dtype=kind) if data else torch.empty(0, dtype=kind)
    shaped = flat.view(shape)  # a false shape fails here, before anything large is made
    return torch.empty_permuted(shape, order or [*range(len(shape))], dtype=kind).copy_(shaped)


def _same(old: Any, new: Any) -> bool:
    """Changeable parts count as the same if they are one object: each is checked in its turn."""
    if isinstance(old, tuple) and isinstance(new, tuple):
        return len(old) == len(new) and all(map(_same, old, new))
    return old is new or (isinstance(old, int | float | str) and repr(old) == repr(new))


class Unpacker:
    """For one message. A reply's results were computed from the request's `inputs`."""

    def __init__(self, shared: Shared, inputs: dict[str, Tensor]) -> None:
        self._shared, self._inputs = shared, inputs
        self._made: dict[str, Any] = {}
        self.changeable: list[Any] = []  # what a reply to this message must bring back

    def _each(self, packed: Iterable[Any]) -> tuple[Any, ...]:
        return tuple(self.unpack(item) for item in packed)

    def unpack(self, packed: Any) -> Any:
        match packed:
            case None | int() | float() | str():
                return packed
            case ["again", key]:
                return self._made[key] if key in self._made else self._shared.objects[key]
            case ["tensor", key, values, role, bool(learns), gradient]:
                return self._tensor(key, _values(*values), role, learns, gradient)
            case ["ellipsis"]:
                return ...
            case ["scalar", text]:
                return _array(text).reshape(())[()]
            case ["bytes", text]:
                return base64.b64decode(text)
            case ["dtype", name]:
                return DTYPES[name]
            case ["device", name]:
                return torch.device(name)
            case [box, items] if box in BOXES:
                return BOXES[box](self._each(items))
            case [kind, arguments] if kind in BUILT:
                return BUILT[kind](*self._each(arguments))
            case ["named", name, fields, items]:
                return collections.namedtuple(name, fields, rename=True)(*self._each(items))
            case ["handle", key, name]:
                return self._object(key, Handle, lambda: self._handle(name))
            case ["pickle", key, text] if self._shared.side == STUDENT:
                return self._object(key, object, lambda: pickle.loads(base64.b64decode(text)))
        value = self._container(packed)
        self.changeable.append(value)
        return value

    def _handle(self, name: str) -> Handle:
        return type(name, (Handle,), {})(self._shared.ask)

    def _object(self, key: str, kind: type, make: Callable[[], Any]) -> Any:
        if key not in self._shared.objects:
            _require(key[0] != self._shared.side)
            self._shared.keep(make(), key)
        _require(isinstance(found := self._shared.objects[key], kind))
        return found

    def _may_change(self, key: str, same: bool) -> bool:
        if same or key[0] != self._shared.side:
            return not same
        self._shared.changed = True
        return not self._shared.frozen

    def _container(self, packed: Any) -> Any:
        match packed:
            case ["list", key, items]:
                old, new = self._object(key, list, list), self._each(items)
                if self._may_change(key, _same(tuple(old), new)):
                    old[:] = new
            case ["dict", key, items]:
                self._refill(key, old := self._object(key, dict, dict), self._each(items))
            case ["array", key, text]:
                array = _array(text)
                old = self._object(key, numpy.ndarray, lambda: array)
                if self._may_change(key, old.tobytes() == array.tobytes()):
                    old[...] = array
            case ["module", key, recipe, bool(training), parts]:
                old = self._object(key, nn.Module, lambda: self._shell(recipe))
                old.training = training
                for (part, kind), items in zip(PARTS.items(), self._each(parts), strict=True):
                    _require(all(type(n) is str and isinstance(v, kind | None) for n, v in items))
                    self._refill(key, vars(old).setdefault(part, {}), items)
            case ["optimiser", key, recipe, state]:
                old = self._object(key, torch.optim.Optimizer, lambda: self._shell(recipe))
                groups, items = self.unpack(state)
                vars(old).setdefault("param_groups", groups)
                self._refill(
                    key, vars(old).setdefault("state", collections.defaultdict(dict)), items
                )
            case _:
                _require(False)
        return old

    def _refill(self, key: str, old: dict, items: tuple) -> None:
        if self._may_change(key, _same(tuple(old.items()), items)):
            old.clear()
            old.update(items)

    def _shell(self, recipe: Any) -> Any:
        if isinstance(recipe, str) and self._shared.side == STUDENT:
            kind, rest = pickle.loads(base64.b64decode(recipe))
        else:
            base: Any
            name, home, base = recipe
            base = vars(sys.modules.get(home, nn)).get(base) if home.startswith(LIBRARIES) else None
            known = isinstance(base, type) and issubclass(base, nn.Module)
            kind = type(name, (Mirror, base if known else nn.Module), {})
            rest = vars(nn.Module()) | {"_ask": self._shared.ask}
        vars(shell := kind.__new__(kind)).update(rest)
        return shell

    def _tensor(self, key: str, value: Tensor, role: str, learns: bool, gradient: Any) -> Tensor:
        shared = self._shared
        if key in shared.objects:
            old = self._object(key, Tensor, Tensor)
            if key[0] != shared.side and old.grad_fn:  # it was changed in place by an earlier call
                del shared.keys[id(shared.objects.pop(key))]
            else:
                self._update(key, old, value)
        if role == "result":
            start = value.requires_grad_(not self._inputs)
            made = Computed.apply(shared.ask, (key, *self._inputs), start, *self._inputs.values())
            return self._made.setdefault(key, made)
        tensor = self._object(
            key, Tensor, lambda: nn.Parameter(value, False) if role == "parameter" else value
        )
        if tensor.is_leaf:
            tensor.requires_grad_(learns).grad = self.unpack(gradient)
        if role == "input":  # a leaf could not be changed in place, as the original can
            with torch.enable_grad():
                return self._made.setdefault(key, tensor.clone())
        self.changeable.append(tensor)
        return tensor

    def _update(self, key: str, old: Tensor, value: Tensor) -> None:
        fits = (old.shape, old.dtype) == (value.shape, value.dtype)
        same = fits and (old.equal(value) or bool(old.isclose(value, 0, 0, equal_nan=True).all()))
        if self._may_change(key, same):
            if fits:
                old.data.copy_(value)
            else:
                old.data = value
