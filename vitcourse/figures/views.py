"""The basic views of a live figure, and what all views share.

Each draws itself with matplotlib for the still picture, and describes itself to views.js, which
only looks values up and paints them.

The reader can pick a place by clicking. It is kept as fractions of the height and width, so a
view with a `grid` of (rows, columns) finds its own cell there.
"""

import math
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import matplotlib
import numpy as np
import torch.nn.functional as F
from einops import rearrange
from matplotlib.axes import Axes
from matplotlib.image import AxesImage
from matplotlib.patches import Rectangle
from torch import Tensor

from vitcourse.figures.assets import Assets
from vitcourse.figures.style import ORANGE, colour_of

Grid = tuple[int, int]
FIRST_PICK = (0.4, 0.39)


def first_cell(grid: Grid) -> Grid:
    return int(FIRST_PICK[0] * grid[0]), int(FIRST_PICK[1] * grid[1])


def pixels_of(image: Tensor) -> np.ndarray:
    if image.is_floating_point():
        image = (image.detach().clamp(0, 1) * 255).round().byte()
    return image.permute(1, 2, 0).contiguous().numpy(force=True)


def frame(axes: Axes, title: str, picked_on: Grid | None) -> None:
    axes.set(title=textwrap.fill(title, 34), xticks=[], yticks=[])
    axes.spines[:].set_visible(False)
    if picked_on:
        (row, col), (rows, cols) = first_cell(picked_on), picked_on
        corner = (col / cols, 1 - (row + 1) / rows)
        box = Rectangle(corner, 1 / cols, 1 / rows, fill=False, ec=ORANGE, lw=2, zorder=3)
        box.set_transform(axes.transAxes)
        axes.add_artist(box)


def colour_bar(axes: Axes, heat: AxesImage, label: str, aspect: float) -> None:
    legend = axes.inset_axes((0, -0.08 / aspect, 1, 0.04 / aspect))
    axes.figure.colorbar(heat, legend, orientation="horizontal", label=label)


def palette_of(name: str) -> np.ndarray:
    """256 colours, as RGBA bytes."""
    return matplotlib.colormaps[name](np.linspace(0, 1, 256), bytes=True)


def mosaic(tiles: Tensor, columns: int, stretch: bool = False, gap: int = 1) -> Tensor:
    """Images (n, 3, H, W) as one. `stretch` shows weights: zero is grey, each at full contrast."""
    if stretch:
        tiles = 0.5 + 0.43 * tiles / tiles.abs().amax(dim=(1, 2, 3), keepdim=True)  # short of white
    white = 1 if tiles.is_floating_point() else 255
    tiles = F.pad(tiles, (0, gap, 0, gap, 0, 0, 0, -len(tiles) % columns), value=white)
    return rearrange(tiles, "(rows cols) C H W -> C (rows H) (cols W)", cols=columns)


@dataclass(frozen=True)
class Picture:
    """An image (3, H, W). With a `grid` it can be clicked; `zoom` shows the picked cell alone."""

    title: str
    image: Tensor
    grid: Grid | None = None
    pick: bool = False
    zoom: bool = False
    share: float = 1

    def draw(self, axes: Axes) -> None:
        pixels = pixels_of(self.image)
        height, width = pixels.shape[:2]
        axes.imshow(pixels, extent=(0, width, height, 0), interpolation="auto")
        if self.grid:
            ys, xs = (
                np.linspace(0, height, self.grid[0] + 1),
                np.linspace(0, width, self.grid[1] + 1),
            )
            if self.zoom:
                row, col = first_cell(self.grid)
                axes.set(xlim=(xs[col], xs[col + 1]), ylim=(ys[row + 1], ys[row]))
            else:
                thickness = min(0.8, 14 / max(self.grid))
                axes.hlines(ys, 0, width, "white", lw=thickness)
                axes.vlines(xs, 0, height, "white", lw=thickness)
        frame(axes, self.title, self.grid if self.pick else None)

    def describe(self, assets: Assets) -> dict[str, Any]:
        return {
            "kind": "picture",
            "image": assets.image(pixels_of(self.image)),
            "size": list(self.image.shape[1:]),
            "grid": self.grid,
            "pick": self.pick,
            "zoom": self.zoom,
        }


@dataclass(frozen=True)
class Heatmap:
    """Values (H, W) in colour, or one such map for each cell of a grid: (rows, columns, H, W)."""

    title: str
    values: Tensor
    label: str = ""  # what the colour measures
    limits: tuple[float, float] | None = None
    palette: str = "viridis"
    pick: bool = False
    aspect: float | None = None  # height / width, if the cells should not be square
    share: float = 1

    @property
    def _grid(self) -> Grid | None:
        return (self.values.size(0), self.values.size(1)) if self.values.ndim == 4 else None

    def _scale(self) -> tuple[np.ndarray, float, float, float]:
        values = self.values.float().numpy(force=True)
        low, high = self.limits or (float(values.min()), float(values.max()))
        return values, low, high, self.aspect or values.shape[-2] / values.shape[-1]

    def draw(self, axes: Axes) -> None:
        values, low, high, aspect = self._scale()
        heat = axes.imshow(
            values[first_cell(self._grid)] if self._grid else values,
            self.palette,
            vmin=low,
            vmax=high,
            extent=(0, 1, aspect, 0),
            interpolation="nearest",
        )
        colour_bar(axes, heat, self.label, aspect)
        frame(axes, self.title, self._grid if self.pick else None)

    def describe(self, assets: Assets) -> dict[str, Any]:
        values, low, high, aspect = self._scale()
        levels = np.rint(255 * ((values - low) / ((high - low) or 1)).clip(0, 1)).astype(np.uint8)
        return {
            "kind": "heatmap",
            "levels": assets.array(levels),
            "palette": assets.array(palette_of(self.palette)),
            "size": list(values.shape[-2:]),
            "aspect": aspect,
            "legend": [f"{low:.3g}", self.label, f"{high:.3g}"],
            "grid": self._grid,
            "pick": self.pick,
        }


@dataclass(frozen=True)
class Bars:
    """Labelled bars. `form` writes each value; `longest` fixes the scale from frame to frame."""

    title: str
    values: Mapping[str, float]
    form: str = "{:,.0f}"
    longest: float | None = None
    log: bool = False
    share: float = 1.3

    def _rows(self) -> list[tuple[str, float, str, str]]:
        scale = math.log1p if self.log else float
        longest = scale(self.longest or max(self.values.values())) or 1
        return [
            (label, round(scale(value) / longest, 3), self.form.format(value), colour_of(label))
            for label, value in self.values.items()
        ]

    def draw(self, axes: Axes) -> None:
        rows = self._rows()
        for place, (label, length, text, colour) in enumerate(rows):
            axes.barh(place + 0.25, [1, length], 0.26, color=["#EBEBEB", colour])
            axes.text(0, place, label, va="baseline")
            axes.text(1, place, text, ha="right", va="baseline")
        axes.set(xlim=(-0.04, 1.04), ylim=(max(len(rows), 4) - 0.4, -0.5))
        frame(axes, self.title, None)

    def describe(self, assets: Assets) -> dict[str, Any]:
        return {"kind": "bars", "rows": self._rows()}


@dataclass(frozen=True)
class Readout:
    """Labelled text. With a `grid`, a row may hold a list: one text a cell, in reading order."""

    title: str
    rows: Mapping[str, str | Sequence[str]]
    grid: Grid | None = None
    highlight: str | None = None
    share: float = 1.3

    def draw(self, axes: Axes) -> None:
        for place, (label, text) in enumerate(self.rows.items()):
            if not isinstance(text, str) and self.grid:
                text = text[int(np.ravel_multi_index(first_cell(self.grid), self.grid))]
            if label == self.highlight:
                axes.axhspan(place - 0.5, place + 0.5, color=ORANGE, alpha=0.25, lw=0)
            axes.text(0, place, label, va="center", size=9, in_layout=False)
            axes.text(1, place, str(text), ha="right", va="center", size=9, in_layout=False)
        axes.set(xlim=(-0.04, 1.04), ylim=(max(len(self.rows), 7) - 0.5, -0.5))
        frame(axes, self.title, None)

    def describe(self, assets: Assets) -> dict[str, Any]:
        rows = list(self.rows.items())
        return {"kind": "readout", "rows": rows, "grid": self.grid, "highlight": self.highlight}
