"""Generated pictures whose label depends on where things are. Needs no download.

Each shows a disc in a warm colour and a square in a cool one. The class says where the disc lies
as seen from the square. All four classes are made of the same pieces, so a model that sees its
patches as an unordered bag has next to nothing to go on.
"""

from collections.abc import Iterator

import numpy as np

from vitcourse.data.dataset import Dataset, Example, cached

# The step from the square to the disc, as (down, right)
DIRECTIONS = {
    "disc above": (-1, 0),
    "disc below": (1, 0),
    "disc left": (0, -1),
    "disc right": (0, 1),
}
WARM = np.array([(230, 159, 0), (240, 228, 66), (213, 94, 0)])
COOL = np.array([(86, 180, 233), (0, 114, 178), (0, 158, 115)])
COUNTS = {"train": 10_000, "test": 2_000}
VERSION = 1  # part of the cache key: raise it when the pictures change


def draw(label: str, size: int, random: np.random.Generator) -> np.ndarray:
    """One picture (3, size, size). Lengths below are fractions of its side."""
    radius = random.uniform(0.09, 0.125)
    along = np.array(DIRECTIONS[label])
    step = along * random.uniform(0.4, 0.6) + along[::-1] * random.uniform(-0.15, 0.15)
    margin = radius + abs(step) / 2
    middle = random.uniform(margin, 1 - margin)
    places = (np.indices((size, size)).transpose(1, 2, 0) + 0.5) / size  # (H, W, 2)
    picture = random.integers(20, 44, (size, size, 3))
    disc, square = random.choice(WARM), random.choice(COOL)
    picture[np.linalg.norm(places - middle - step / 2, axis=2) < radius] = disc
    picture[abs(places - middle + step / 2).max(axis=2) < radius] = square
    return picture.astype(np.uint8).transpose(2, 0, 1)


def load(size: int = 32) -> Dataset:
    classes = list(DIRECTIONS)

    def examples() -> Iterator[Example]:
        random = np.random.default_rng(0)
        for split, count in COUNTS.items():
            for index in range(count):
                label = classes[index % len(classes)]
                yield split, draw(label, size, random), label

    return cached("shapes", (VERSION, size), classes, examples)
