"""A grid of cells, each of one of a few kinds."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.patches import Patch
from torch import Tensor

from vitcourse.figures.assets import Assets
from vitcourse.figures.views import Grid, first_cell, frame


@dataclass(frozen=True)
class Regions:
    """`kinds` (rows, cols, H, W) holds a map for each cell that can be picked.

    Its values are places in `key`, which gives each kind's name and colour. A name that starts
    with an underscore is left out of the legend. Heavy lines part blocks of `block` cells a side.
    """

    title: str
    kinds: Tensor
    key: Mapping[str, str]
    block: int | None = None
    pick: bool = False
    share: float = 1

    @property
    def _grid(self) -> Grid:
        return self.kinds.size(0), self.kinds.size(1)

    def _legend(self) -> list[tuple[str, str]]:
        return [(name, colour) for name, colour in self.key.items() if not name.startswith("_")]

    def _rules(self) -> list[tuple[int, str, float]]:
        """The spacing in cells, the colour and the thickness of each set of lines."""
        return [(1, "#FFFFFF", 0.6), *([(self.block, "#333333", 1.4)] if self.block else [])]

    def draw(self, axes: Axes) -> None:
        kinds = self.kinds[first_cell(self._grid)].long().numpy()
        high, wide = kinds.shape
        axes.imshow(to_rgba_array(list(self.key.values()))[kinds], extent=(0, wide, high, 0))
        for step, colour, thickness in self._rules():
            axes.hlines(range(step, high, step), 0, wide, colour, lw=thickness)
            axes.vlines(range(step, wide, step), 0, high, colour, lw=thickness)
        swatches = [Patch(color=colour, label=name) for name, colour in self._legend()]
        axes.legend(handles=swatches, loc="upper center", bbox_to_anchor=(0.5, 0), fontsize=9)
        frame(axes, self.title, self._grid if self.pick else None)

    def describe(self, assets: Assets) -> dict[str, Any]:
        colours = np.rint(255 * to_rgba_array(list(self.key.values()))).astype(np.uint8)
        return {
            "kind": "regions",
            "levels": assets.array(self.kinds.byte().numpy()),
            "palette": assets.array(colours),
            "size": list(self.kinds.shape[2:]),
            "rules": self._rules(),
            "key": self._legend(),
            "grid": self._grid,
            "pick": self.pick,
        }
