"""Saving a run as it goes, so that an interrupted one ends just as it would have."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from vitcourse import storage
from vitcourse.training import ranks


@dataclass
class Snapshots:
    """One file, rewritten every so many `seconds`. `parts` are anything with a `state_dict`."""

    file: Path
    seconds: float = 30
    _saved_at: float = math.nan

    def restore(self, parts: Sequence[Any], device: torch.device) -> dict[str, Any] | None:
        """Put the parts and the random numbers back as they were, and return the notes."""
        self._saved_at = time.monotonic()
        if not self.file.exists():
            return None
        saved = torch.load(self.file, map_location="cpu")
        for part, state in zip(parts, saved["parts"], strict=True):
            part.load_state_dict(state)
        _generator(device).set_rng_state(saved["random"])
        return saved["notes"]

    def save(self, parts: Sequence[Any], device: torch.device, **notes: Tensor | Any) -> None:
        """Write the file if it is due. Every rank holds the same state, so only the first does."""
        if ranks.rank() == 0 and time.monotonic() >= self._saved_at + self.seconds:
            states = [part.state_dict() for part in parts]
            random = _generator(device).get_rng_state()
            with storage.atomic(self.file) as draft:
                torch.save({"parts": states, "random": random, "notes": notes}, draft)
            self._saved_at = time.monotonic()


def _generator(device: torch.device) -> Any:
    return torch if device.type == "cpu" else torch.get_device_module(device)
