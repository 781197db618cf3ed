"""Boxes and arrows: the whole model, and any chain of layers."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch.nn.functional as F
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.patches import FancyBboxPatch
from torch import Tensor

from vitcourse.figures.style import GREY, ORANGE, VIT

Point = tuple[float, float]


def _box(axes: Axes, middle: Point, size: Point, text: str, colour: str = VIT) -> None:
    corner = (middle[0] - size[0] / 2, middle[1] - size[1] / 2)
    shape = "round,pad=0,rounding_size=0.08"
    axes.add_patch(FancyBboxPatch(corner, *size, shape, fc=to_rgba(colour, 0.16), ec=colour))
    axes.text(*middle, text, ha="center", va="center", size=9)


def _arrow(axes: Axes, start: Point, end: Point, colour: str = GREY) -> None:
    style = {"arrowstyle": "-|>", "color": colour, "shrinkA": 0, "shrinkB": 0, "mutation_scale": 8}
    axes.annotate("", end, start, arrowprops=style)


@dataclass(frozen=True)
class Pipeline:
    """A ViT on nine patches of a square photo. The stage of `chapter` stands out."""

    photo: Tensor
    chapter: int | None = None
    share: float = 2.3

    def draw(self, axes: Axes) -> None:
        def colour(chapter: int) -> str:
            return ORANGE if chapter == self.chapter else VIT

        pixels = F.interpolate(self.photo[None], (180, 180), mode="area")[0].permute(1, 2, 0)
        for index in range(9):
            row, col = divmod(index, 3)
            patch = pixels[60 * row : 60 * row + 60, 60 * col : 60 * col + 60].numpy()
            x, left, top = index + 1.0, -2.75 + 0.84 * col, 2.07 - 0.84 * row
            axes.imshow(patch, extent=(left, left + 0.78, top - 0.78, top))
            axes.imshow(patch, extent=(x - 0.39, x + 0.39, -0.39, 0.39))
            _arrow(axes, (x, 0.42), (x, 0.7))
            _arrow(axes, (x, 1.3), (x, 1.6))
            _box(axes, (x, 1.85), (0.8, 0.5), f"$e_{index + 1}$", colour(2))
        _arrow(axes, (-0.15, 0), (0.5, 0), ORANGE if self.chapter == 1 else GREY)
        _box(axes, (5, 1), (8.8, 0.6), "the same linear projection E for every patch", colour(2))
        _box(axes, (0.25, 1.85), (0.6, 0.5), "CLS", colour(4))
        for index, x in enumerate([0.25, *range(1, 10)]):
            axes.text(x, 2.27, "+", ha="center", va="center", size=9)
            _box(axes, (x, 2.7), (0.8 if index else 0.6, 0.5), f"$p_{index}$", colour(3))
            _arrow(axes, (x, 2.95), (x, 3.25))
        _box(axes, (4.675, 3.7), (9.45, 0.9), "L Transformer blocks", colour(5))
        _arrow(axes, (0.25, 4.15), (0.25, 4.45))
        _box(axes, (1.15, 4.75), (2.4, 0.6), "LayerNorm, head", colour(4))
        _arrow(axes, (2.35, 4.75), (2.9, 4.75))
        axes.text(3, 4.75, "one logit for each class", va="center", size=9)
        stages = {1: (0, "patches"), 2: (1, "projection"), 3: (2.7, "positions")}
        stages |= {4: (4.75, "CLS and head"), 5: (3.7, "encoder")}
        for chapter, (y, name) in stages.items():
            weight = "bold" if chapter == self.chapter else "normal"
            axes.text(9.6, y, f"0{chapter} {name}", va="center", size=9, weight=weight)
        axes.set(xlim=(-2.8, 11.9), ylim=(-0.5, 5.15))
        axes.set_axis_off()


@dataclass(frozen=True)
class Flow:
    """Layers from bottom to top. A skip runs from just above one step into a later one."""

    title: str
    steps: Sequence[str]  # the first and last are the input and the output
    skips: Sequence[tuple[int, int]] = ()
    marked: Sequence[int] = ()
    share: float = 1

    def draw(self, axes: Axes) -> None:
        last = len(self.steps) - 1
        for y, text in enumerate(self.steps):
            if y in (0, last):
                axes.text(0, y, text, ha="center", va="center", size=9)
            else:
                width = 0.5 if text == "+" else 3.4
                _box(axes, (0, y), (width, 0.56), text, ORANGE if y in self.marked else VIT)
            if y < last:
                _arrow(axes, (0, y + 0.28), (0, y + 0.72))
        for start, end in self.skips:
            axes.plot([0, 2.1, 2.1], [start + 0.42, start + 0.42, end], color=GREY, lw=1)
            _arrow(axes, (2.1, end), (0.25, end))
        axes.set(title=self.title, xlim=(-2.3, 2.3), ylim=(-0.4, last + 0.4))
        axes.set_axis_off()
