"""One attention matrix, laid over its photo one row or one column at a time."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from torch import Tensor

from vitcourse.figures.assets import Assets
from vitcourse.figures.views import Grid, colour_bar, first_cell, frame, palette_of, pixels_of

LEVELS = 48  # with 64, the heads of ViT-B/16 would take just over 5 MB
OPACITY = 0.7
PALETTE = "inferno"


@dataclass(frozen=True)
class AttentionMap:
    """`weights` (T, T) has CLS first. Shown: what the picked patch, or CLS, attends to.

    With `incoming`, it is the attention that each patch pays to that token. To show only what
    CLS attends to, its own row (1, T) is enough.
    """

    title: str
    image: Tensor
    weights: Tensor
    grid: Grid
    of_cls: bool = False
    incoming: bool = False
    share: float = 1

    def draw(self, axes: Axes) -> None:
        patch = int(np.ravel_multi_index(first_cell(self.grid), self.grid))
        weights = self.weights.T if self.incoming else self.weights
        values = 100 * weights[0 if self.of_cls else 1 + patch, 1:].reshape(self.grid)
        extent = (0, self.grid[1], self.grid[0], 0)
        axes.imshow(pixels_of(self.image), extent=extent)
        heat = axes.imshow(values.numpy(force=True), PALETTE, alpha=OPACITY, extent=extent)
        colour_bar(axes, heat, "% of attention", self.grid[0] / self.grid[1])
        frame(axes, self.title, None if self.of_cls else self.grid)

    def describe(self, assets: Assets) -> dict[str, Any]:
        """Most weights are tiny, so each is stored as the root of its share of its row's peak.

        The CLS column, which would often dwarf the rest, is stored in full beside the peaks.
        """
        percent = 100 * self.weights.float().numpy(force=True)
        peaks = percent[:, 1:].max(axis=1, keepdims=True).clip(min=1e-30)
        levels = np.rint((LEVELS - 1) * np.sqrt(percent[:, 1:] / peaks)).astype(np.uint8)
        return {
            "kind": "attention",
            "image": assets.image(pixels_of(self.image)),
            "levels": assets.array(levels),
            "scale": assets.array((np.linspace(0, 1, LEVELS) ** 2).astype("<f4")),
            "rows": assets.array(np.hstack([peaks, percent[:, :1]]).astype("<f4")),
            "palette": assets.array(palette_of(PALETTE)),
            "opacity": OPACITY,
            "grid": self.grid,
            "pick": not self.of_cls,
            "incoming": self.incoming,
        }
