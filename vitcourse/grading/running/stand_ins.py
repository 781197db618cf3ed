"""What one process holds in place of an object that lives in the other."""

import contextlib
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

Ask = Callable[..., Any]  # sends a request to the other process, and returns its reply
# What any stand-in forwards. A test's own value is never an operand, since it may be the oracle,
# and the other side could call anything equal to it. Two stand-ins may be combined.
FORWARDED = ("len", "iter", "next", "getitem", "setitem", "bool", "int", "float", "str", "repr")
FORWARDED += ("neg", "abs", "hash", "instancecheck")  # type: ignore[assignment]
BETWEEN_TWO = ("eq", "lt", "le", "add", "sub", "mul", "truediv", "matmul")


class Handle:
    """Any object that is not data. `_owner` is the one that it is a method of."""

    def __init__(self, ask: Ask) -> None:
        vars(self).update(_ask=ask, _owner=None)

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        # The owner goes along, so that a module's method sees its present parameters.
        return self._ask("call", self, arguments, tuple(options.items()), self._owner)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") and name not in ("__name__", "__doc__"):
            raise AttributeError(name)
        found = self._ask("getattr", self, name)
        if isinstance(found, Handle):
            vars(found)["_owner"] = self
        return found

    def __setattr__(self, name: str, value: Any) -> None:
        self._ask("setattr", self, name, value)

    def __deepcopy__(self, memo: dict) -> Any:
        return self._ask("deepcopy", self)


def _forwarding(operation: str) -> Callable[..., Any]:
    def method(self: Handle, *operands: Any) -> Any:
        if operation in BETWEEN_TWO and not isinstance(operands[0], Handle):
            return NotImplemented
        return self._ask(operation, self, *operands)

    return method


for _operation in (*FORWARDED, *BETWEEN_TWO):
    setattr(Handle, f"__{_operation}__", _forwarding(_operation))


class Mirror(nn.Module):
    """A module of the other side's. It has real parameters here, which travel with each call."""

    _owner = None
    forward: Any = Handle.__call__
    __deepcopy__: Any = Handle.__deepcopy__

    def __getattr__(self, name: str) -> Any:
        with contextlib.suppress(AttributeError):
            return super().__getattr__(name)
        return Handle.__getattr__(self, name)  # type: ignore[arg-type]

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "training" or isinstance(value, Tensor | nn.Module):
            super().__setattr__(name, value)
        else:
            self._ask("setattr", self, name, value)


class Computed(torch.autograd.Function):
    """Joins a result to the inputs that the other side computed it from."""

    @staticmethod
    def forward(ctx: Any, ask: Ask, keys: tuple[str, ...], value: Tensor, *inputs: Tensor) -> Any:
        ctx.ask, ctx.keys = ask, keys  # the result's key, then the inputs'
        ctx.set_materialize_grads(False)
        return value.clone()

    @staticmethod
    def backward(ctx: Any, *gradients: Any) -> Any:
        needed = gradients[0] is not None and len(ctx.keys) > 1
        found = ctx.ask("gradients", ctx.keys, gradients[0]) if needed else None
        return None, None, None, *(found or [None] * (len(ctx.keys) - 1))
