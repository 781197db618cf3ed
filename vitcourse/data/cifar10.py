"""CIFAR-10 (Krizhevsky, 2009): 60,000 photos of 32 x 32 px in ten classes."""

import io
from collections.abc import Iterator
from pathlib import Path

from vitcourse import storage
from vitcourse.data.dataset import SPLITS, Dataset, Example, cached
from vitcourse.data.photos import decode
from vitcourse.errors import CourseError

REPO, REVISION = "uoft-cs/cifar10", "0b2714987fa478483af9968de7c934580d0bb9a2"
CLASSES = ("airplane", "automobile", "bird", "cat", "deer", "dog", "frog", "horse", "ship", "truck")


def _locate(split: str) -> Path:
    file = f"plain_text/{split}-00000-of-00001.parquet"
    local = storage.local_copy(f"cifar10/{file}")
    return local or storage.from_hub(REPO, file, REVISION, kind="dataset")


def load(size: int = 32) -> Dataset:
    files = {split: _locate(split) for split in SPLITS}

    def examples() -> Iterator[Example]:
        from pyarrow import ArrowException, parquet

        for split, file in files.items():
            try:
                rows = parquet.read_table(file, columns=["img", "label"]).to_pylist()
            except (ArrowException, OSError) as error:
                raise CourseError(f"{file} is damaged: delete it and fetch it again.") from error
            for row in rows:
                pixels = decode(io.BytesIO(row["img"]["bytes"]), size, f"An image in {file}")
                yield split, pixels, CLASSES[row["label"]]

    return cached("cifar10", ([storage.stamp(f) for f in files.values()], size), CLASSES, examples)
