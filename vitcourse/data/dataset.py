"""A data set as two pairs of tensors, and its decoded copy on disk."""

import hashlib
import json
import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
import torch
from torch import Tensor
from tqdm import tqdm

from vitcourse import storage
from vitcourse.errors import CourseError


@dataclass(frozen=True)
class Split:
    images: Tensor  # (n, 3, H, W), bytes
    labels: Tensor  # (n,)

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, rows: slice | Tensor) -> "Split":
        return Split(self.images[rows], self.labels[rows])

    def shuffled_rows(self) -> Tensor:
        """One fixed random order, so that a subset is the same in every run."""
        return torch.randperm(len(self), generator=torch.Generator().manual_seed(0))


@dataclass(frozen=True)
class Dataset:
    name: str
    classes: tuple[str, ...]
    train: Split
    test: Split
    fingerprint: str  # of every image and label as loaded, in any order

    def __repr__(self) -> str:
        height, width = self.train.images.shape[-2:]
        return (
            f"{self.name}: {len(self.train):,} training and {len(self.test):,} test images, "
            f"{height} x {width} px, {len(self.classes)} classes"
        )

    def subset(self, train: int | None = None, test: int | None = None) -> Self:
        """A fixed random sample of either split. None keeps all of it."""
        return replace(self, train=_sample(self.train, train), test=_sample(self.test, test))


def _sample(split: Split, count: int | None) -> Split:
    if count is None:
        return split
    if not 0 < count <= len(split):
        raise CourseError(f"Cannot take {count:,} images: ask for 1 to {len(split):,}.")
    return split[split.shuffled_rows()[:count]]


Example = tuple[str, np.ndarray, str]  # "train" or "test", the pixels (3, H, W), the class
SPLITS = ("train", "test")


def cached(
    name: str,
    key: object,
    classes: Sequence[str],
    examples: Callable[[], Iterable[Example]],
) -> Dataset:
    """Decode `examples` once for each `key`; after that, map the stored pixels into memory."""
    folder = storage.cached_folder(
        "images", (name, key), lambda draft: _write(draft, name, classes, examples())
    )
    index = json.loads((folder / "index.json").read_bytes())
    splits = []
    for split in SPLITS:
        pixels = _mapped(folder / split).view(-1, *index["shape"])
        splits.append(Split(pixels, torch.tensor(index["labels"][split])))
    return Dataset(name, tuple(classes), splits[0], splits[1], index["fingerprint"])


def _mapped(file: Path) -> Tensor:
    """The file's bytes, read from disk as they are used.

    Writing to them changes only this process's copy. Linux refuses that promise for a file
    larger than memory, so a file of over 4 GiB is mapped read-only.
    """
    large = file.stat().st_size > 2**32
    with warnings.catch_warnings(action="ignore"):  # torch warns of every read-only array
        return torch.from_numpy(np.memmap(file, np.uint8, mode="r" if large else "c"))


def _write(folder: Path, name: str, classes: Sequence[str], examples: Iterable[Example]) -> None:
    numbers = {label: number for number, label in enumerate(classes)}
    labels: dict[str, list[int]] = {split: [] for split in SPLITS}
    digests = []
    with (folder / "train").open("wb") as train, (folder / "test").open("wb") as test:
        progress = tqdm(examples, f"Preparing {name}, once", unit=" images", delay=1, leave=False)
        for split, pixels, label in progress:
            content = pixels.tobytes()
            (train if split == "train" else test).write(content)
            labels[split].append(numbers[label])
            digests.append(hashlib.sha256(f"{split} {label}".encode() + content).digest())
    for split in SPLITS:
        if not labels[split]:
            raise CourseError(f"{name} has no {split} images: add some, or fetch it again.")
    fingerprint = hashlib.sha256(b"".join(sorted(digests))).hexdigest()[:16]
    index = {"shape": pixels.shape, "labels": labels, "fingerprint": fingerprint}
    (folder / "index.json").write_text(json.dumps(index), encoding="utf-8")
