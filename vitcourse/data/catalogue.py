"""Data sets by name."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from vitcourse.data import cifar10, folders, imagenette, shapes
from vitcourse.data.dataset import Dataset
from vitcourse.errors import CourseError, Unavailable

LOADERS: dict[str, Callable[..., Dataset]] = {
    "cifar10": cifar10.load,
    "imagenette": imagenette.load,
    "shapes": shapes.load,
}


def load_dataset(name: str | Path, size: int | None = None, fallback: str | None = None) -> Dataset:
    """`cifar10`, `imagenette`, `shapes`, or the path of a folder of class folders.

    `size` is the side of the square images; each data set has a default. If the download fails
    and a `fallback` is named, that data set is returned instead, after a line that says why.
    """
    if name in LOADERS:
        load = LOADERS[str(name)]
    elif (folder := Path(name).expanduser()).is_dir():
        load = partial(folders.load, folder)
    else:
        raise CourseError(
            f"There is no data set or folder called {str(name)!r}: choose from "
            f"{', '.join(LOADERS)}, or give the path of a folder of class folders."
        )
    try:
        return load() if size is None else load(size)
    except Unavailable as error:
        if fallback is None:
            raise
        print(f"{error}\nUsing {fallback} in place of {name}.")
        return load_dataset(fallback, size)
