"""Image files to tensors: the sample photos, and the reader's own."""

from importlib.resources import files
from pathlib import Path
from typing import IO

import numpy as np
import torch
from PIL import Image, ImageOps
from torch import Tensor

from vitcourse.errors import CourseError

# These ship in scikit-image's wheel. The book's references page credits them.
SAMPLES = {
    "cat": "chelsea.png",
    "coffee": "coffee.png",
    "astronaut": "astronaut.png",
    "rocket": "rocket.jpg",
}

Size = int | tuple[int, int]


def decode(file: Path | IO[bytes], size: Size | None, name: object) -> np.ndarray:
    """Upright RGB bytes (3, H, W). With a size, the image is scaled to cover it and cropped."""
    try:
        with Image.open(file) as stored:
            image = ImageOps.exif_transpose(stored)
            if image.mode.startswith("I"):  # 16 bits; Pillow's convert would clip them at 255
                image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
            if image.has_transparency_data:  # a viewer shows white there, whatever is stored
                paper = Image.new("RGBA", image.size, "white")
                image = Image.alpha_composite(paper, image.convert("RGBA"))
            image = image.convert("RGB")
    except Image.DecompressionBombError as error:
        raise CourseError(f"{name} has too many pixels to open: save a smaller copy.") from error
    except (OSError, SyntaxError) as error:  # Pillow reports some broken PNGs as SyntaxError
        raise CourseError(
            f"{name} is damaged or is not an image that Pillow reads: save it as JPEG or PNG."
        ) from error
    if size is not None:
        height, width = (size, size) if isinstance(size, int) else size
        if min(height, width) < 1:
            raise CourseError(f"The size is {size}: give at least one pixel on each side.")
        image = ImageOps.fit(image, (width, height), Image.Resampling.BICUBIC)
    return np.asarray(image).transpose(2, 0, 1)


def load_photo(photo: str | Path = "cat", size: Size | None = 224) -> Tensor:
    """A sample photo or an image file, as floats (3, H, W) from 0 to 1.

    `size` is one side, (H, W), or None to keep the photo's own. Shapes are never distorted:
    what does not fit is cropped evenly from both sides.
    """
    if photo in SAMPLES:
        file = Path(str(files("skimage") / "data" / SAMPLES[str(photo)]))
    else:
        file = Path(photo).expanduser()
    if not file.is_file():
        raise CourseError(
            f"There is no photo at {file.absolute()}: give the path of an image file, "
            f"or one of {', '.join(SAMPLES)}."
        )
    return torch.from_numpy(decode(file, size, file).copy()) / 255
