"""Imagenette (Howard, 2019): ten ImageNet classes that are easy to tell apart."""

import io
import tarfile
import zlib
from collections.abc import Iterator

from vitcourse import storage
from vitcourse.data.dataset import Dataset, Example, cached
from vitcourse.data.photos import decode
from vitcourse.errors import CourseError

ARCHIVE = "imagenette2-160.tgz"
URL = f"https://s3.amazonaws.com/fast-ai-imageclas/{ARCHIVE}"
MD5 = "e793b78cc4c9e9a4ccc0c1155377a412"
# Folder: (class, its place among an ImageNet model's 1,000 logits)
FOLDERS = {
    "n01440764": ("tench", 0),
    "n02102040": ("English springer", 217),
    "n02979186": ("cassette player", 482),
    "n03000684": ("chain saw", 491),
    "n03028079": ("church", 497),
    "n03394916": ("French horn", 566),
    "n03417042": ("garbage truck", 569),
    "n03425413": ("gas pump", 571),
    "n03445777": ("golf ball", 574),
    "n03888257": ("parachute", 701),
}
CLASSES, IMAGENET_LABELS = zip(*FOLDERS.values(), strict=True)


def load(size: int = 160) -> Dataset:
    """The test split is Imagenette's `val` folder. Images keep the order of the archive."""
    file = storage.local_copy(ARCHIVE) or storage.from_url(URL, MD5)

    def examples() -> Iterator[Example]:
        try:
            with tarfile.open(file) as archive:
                for member in archive:
                    if member.name.endswith(".JPEG") and (stream := archive.extractfile(member)):
                        *_, split, folder, _ = member.name.split("/")
                        pixels = decode(io.BytesIO(stream.read()), size, member.name)
                        yield "test" if split == "val" else "train", pixels, FOLDERS[folder][0]
        except (tarfile.TarError, EOFError, zlib.error) as error:
            raise CourseError(f"{file} is damaged: delete it and fetch it again.") from error

    return cached("imagenette", (storage.stamp(file), size), CLASSES, examples)
