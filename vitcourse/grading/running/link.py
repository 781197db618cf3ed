"""Calls between the judge's process and the student's, in either direction: a line of JSON each."""

import builtins
import contextlib
import copy
import functools
import json
import operator
import sys
from collections.abc import Callable
from typing import Any

import torch

from vitcourse.exercises.check import CheckFailed
from vitcourse.grading.running.packing import Packer, Shared
from vitcourse.grading.running.shell import shortened
from vitcourse.grading.running.stand_ins import BETWEEN_TWO, FORWARDED
from vitcourse.grading.running.unpacking import Unpacker

Exchange = Callable[[bytes], bytes]  # sends a line, and waits for the next
OPERATIONS: dict[str, Any] = {
    name: getattr(builtins, name, None) or getattr(operator, name, None)
    for name in (*FORWARDED, *BETWEEN_TWO, "getattr", "setattr", "delattr")
} | {"instancecheck": lambda kind, thing: isinstance(thing, kind), "deepcopy": copy.deepcopy}


class Lost(BaseException):
    """The other process has ended, or has stopped making sense."""


@functools.cache
def _error_class(name: str, base: str) -> type[BaseException]:
    """Like the one that was raised there, so that a test can expect a ValueError."""
    if name == CheckFailed.__name__:
        return CheckFailed
    kind = getattr(builtins, base)
    if not issubclass(kind, Exception) or issubclass(kind, ExceptionGroup):
        kind = RuntimeError
    return type(name, (kind,), {"__init__": Exception.__init__, "__str__": Exception.__str__})


class Link:
    """One end. While it waits for a reply, it answers the other end's requests."""

    def __init__(self, side: str, exchange: Exchange) -> None:
        self.shared, self._exchange = Shared(side, self.ask), exchange
        self.blocks: tuple[Any, ...] = ()  # the `with` blocks that each call is to be made in
        self.lost = False

    def ask(self, *request: Any) -> Any:
        watcher = sys.getprofile()  # `check.by_hand` is for the answer's own calls
        sys.setprofile(None)
        try:
            value, error = self._reply_to(request)
        finally:
            sys.setprofile(watcher)
        if error:
            name, base, message = error
            ends_loops = base == "StopIteration" and request[0] != "next"
            raise _error_class(name, "RuntimeError" if ends_loops else base)(shortened(message))
        return value

    def _reply_to(self, request: tuple[Any, ...]) -> tuple[Any, Any]:
        packer = Packer(self.shared, request=True)
        blocks = self.blocks if request[0] == "call" else ()
        line = json.dumps(["ask", packer.pack((request, torch.is_grad_enabled(), blocks))]).encode()
        try:
            while (message := json.loads(self._exchange(line)))[0] == "ask":
                line = self.answer(message[1])
            _, value, error = Unpacker(self.shared, packer.learning).unpack(message[1])
        except Exception as cause:
            self.lost = True
            raise Lost from cause
        return value, error

    def answer(self, packed: Any) -> bytes:
        unpacker = Unpacker(self.shared, {})
        request, learning, blocks = unpacker.unpack(packed)
        changeable = tuple(unpacker.changeable)

        def reply(*parts: Any) -> bytes:
            return json.dumps(["reply", Packer(self.shared, request=False).pack(parts)]).encode()

        try:
            with torch.set_grad_enabled(learning):
                value = self.do(blocks, *request)
            return reply(changeable, value, None)
        except Lost:
            raise
        except BaseException as error:
            base = next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins")
            return reply(changeable, None, (type(error).__name__, base.__name__, self.word(error)))

    def word(self, error: BaseException) -> str:
        return str(error)

    def within(self, blocks: tuple[Any, ...]) -> contextlib.AbstractContextManager:
        return contextlib.nullcontext()

    def do(self, blocks: tuple[Any, ...], operation: str, *operands: Any) -> Any:
        if operation == "call":
            function, arguments, options, _ = operands
            with self.within(blocks):
                return function(*arguments, **dict(options))
        if operation == "gradients":
            result, *inputs = (self.shared.objects[key] for key in operands[0])
            return torch.autograd.grad(result, inputs, operands[1], True, allow_unused=True)
        return OPERATIONS[operation](*operands)
