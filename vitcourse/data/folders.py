"""The reader's own images, sorted into one folder a class."""

from collections.abc import Iterator
from pathlib import Path

from vitcourse import storage
from vitcourse.data.dataset import Dataset, Example, cached
from vitcourse.data.photos import decode
from vitcourse.errors import CourseError

ENDINGS = {".jpg", ".jpeg", ".png", ".webp", ".bmp", ".gif", ".tif", ".tiff"}
Classes = dict[str, list[Path]]


def _by_class(root: Path) -> Classes:
    classes: Classes = {}
    for folder in sorted(root.iterdir()):  # rglob would not follow a class that is a link
        for file in sorted(folder.rglob("*")):
            hidden = any(part.startswith(".") for part in file.relative_to(root).parts)
            if file.suffix.lower() in ENDINGS and not hidden:
                classes.setdefault(folder.name, []).append(file)
    return classes


def _splits(root: Path) -> tuple[Classes, Classes]:
    if not (root / "train").is_dir():
        train = _by_class(root)
    else:
        train = _by_class(root / "train")
        for name in ("test", "val", "valid", "validation"):
            if (root / name).is_dir():
                return train, _by_class(root / name)
    # Hold out every fifth image, starting at the second so that a tiny class is in both splits.
    test = {label: files[1::5] for label, files in train.items()}
    return {label: sorted({*files} - {*test[label]}) for label, files in train.items()}, test


def load(root: Path, size: int = 224) -> Dataset:
    """Reads `root/<class>/`, or `root/train/<class>/` beside `root/test/` or `root/val/`."""
    train, test = _splits(root)
    if len(train) < 2:
        raise CourseError(
            f"{root} does not hold two class folders with images in them: "
            "put the images of each class in a folder of its own."
        )
    if unseen := sorted(test.keys() - train.keys()):
        raise CourseError(
            f"The class {unseen[0]!r} in {root} has no training images: add some, or remove it."
        )
    listing = [
        (split, file, label)
        for split, classes in (("train", train), ("test", test))
        for label, files in classes.items()
        for file in files
    ]

    def examples() -> Iterator[Example]:
        return ((split, decode(file, size, file), label) for split, file, label in listing)

    key = [(split, storage.stamp(file), label) for split, file, label in listing]
    return cached(root.resolve().name, (key, size), list(train), examples)
