"""Naming a mistake from its results. A cause is given only if every wrong result is that mistake's.

causes.json holds the symptoms of each known mistake. `make release` writes it from the answer bank.
"""

import functools
import json
import math
import re
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

FILE = Path(__file__).with_suffix(".json")
Symptom = tuple[str, list[float]]  # what must be equal, and what must be close
TORCH_SAYS = {
    "view size is not compatible": "`.view` needs values that lie in order in memory. After "
    "`permute`, `transpose` or a slice they do not: use `.reshape`.",
    "refers to a single memory location": "The copies that `expand` makes share their memory, so "
    "they cannot be written to: use `repeat`.",
}


def of_tensor(what: str, got: Tensor) -> Symptom:
    """Three weighted means stand for the values."""
    values = got.detach().double().flatten().nan_to_num(1234.5).clamp(-1e4, 1e4)
    weights = (torch.arange(1, 4)[:, None] * torch.arange(1, len(values) + 1).double() ** 2).sin()
    means = weights @ values / math.sqrt(max(1, len(values)))
    return f"{what}: {tuple(got.shape)}", [float(f"{mean:.6g}") for mean in means]


def of_number(what: str, got: float) -> Symptom:
    return (what, [float(f"{got:.6g}")]) if math.isfinite(got) else (f"{what}: {got}", [])


def of_value(what: str, got: Any) -> Symptom:
    return f"{what}: " + re.sub(r"\.0\b", "", repr(got)), []


def of_error(call: int, error: Exception) -> Symptom:
    """A ValueError is worded by the student. The grader adds their line to any other."""
    text = "" if isinstance(error, ValueError) else str(error).partition(", at `")[0].rstrip(".")
    return f"Call {call}: {type(error).__name__} {text}".strip(), []


def same(first: list[Symptom], second: list[Symptom]) -> bool:
    return [text for text, _ in first] == [text for text, _ in second] and all(
        math.dist(one, other) <= 2e-4 * math.hypot(*one) + 1e-5
        for (_, one), (_, other) in zip(first, second, strict=True)
    )


@functools.cache
def known() -> dict[str, dict[str, list[Symptom]]]:
    """By exercise, and then by what the mistaken answer does."""
    return json.loads(FILE.read_bytes())


def find(exercise: str, symptoms: list[Symptom], error: Exception) -> str:
    for text, cause in TORCH_SAYS.items():
        if text in str(error):
            return f"The cause: {cause}"
    found = [name for name, own in known().get(exercise, {}).items() if same(own, symptoms)]
    return f"The cause: these are the results of an answer that {found[0]}." if found else ""
