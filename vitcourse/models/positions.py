"""Position tables. Each maps a grid (rows, columns) to the (1, T, D) tensor added to the tokens."""

import torch
import torch.nn.functional as F
from einops import rearrange
from torch import Tensor, nn

from vitcourse.models.config import ViTConfig

Grid = tuple[int, int]


def side_by_side(rows: Tensor, cols: Tensor) -> Tensor:
    """One vector a patch, in reading order: its row's vector, then its column's."""
    return torch.cat([rows.repeat_interleave(len(cols), 0), cols.repeat(len(rows), 1)], dim=1)


def sinusoids(grid: Grid, width: int, longest: float = 10_000.0) -> Tensor:
    """The (N, D) table of sines and cosines of row and column, from 1 to 1/`longest` rad a step."""
    rates = longest ** -(torch.arange(width // 4) / (width // 4))
    angles = (torch.arange(side)[:, None] * rates for side in grid)
    return side_by_side(*(torch.cat([angle.sin(), angle.cos()], dim=1) for angle in angles))


def resample(table: Tensor, old: Grid, new: Grid, prefix: int) -> Tensor:
    """Stretch the patch rows of a (1, T, D) table to another grid, as PyTorch libraries do."""
    if old == new:
        return table
    picture = rearrange(table[:, prefix:], "1 (rows cols) D -> 1 D rows cols", rows=old[0])
    picture = F.interpolate(picture, new, mode="bicubic")
    return torch.cat([table[:, :prefix], rearrange(picture, "1 D rows cols -> 1 (rows cols) D")], 1)


def noise(*shape: int) -> nn.Parameter:
    """The start of a learned table of positions."""
    table = torch.empty(shape)
    # On the meta device there is nothing to fill, and trying makes torch import its compiler.
    return nn.Parameter(table if table.is_meta else table.normal_(std=0.02))


class Positions(nn.Module):
    """A table made for the configured grid, and stretched for any other."""

    def __init__(self, config: ViTConfig) -> None:
        super().__init__()
        self.grid, self.prefix = config.grid, config.prefix

    def native(self) -> Tensor:
        raise NotImplementedError

    def blank_prefix(self, patch_rows: Tensor) -> Tensor:
        """CLS has no row or column, so its position is zero."""
        return F.pad(patch_rows, (0, 0, self.prefix, 0))[None]

    def forward(self, grid: Grid) -> Tensor:
        return resample(self.native(), self.grid, grid, self.prefix)


class Learned1D(Positions):
    """A free vector for every token: the paper's choice."""

    def __init__(self, config: ViTConfig) -> None:
        super().__init__(config)
        self.table = noise(1, config.tokens, config.width)

    def native(self) -> Tensor:
        return self.table


class Learned2D(Positions):
    """Half a vector for every row and half for every column."""

    def __init__(self, config: ViTConfig) -> None:
        super().__init__(config)
        self.rows, self.cols = (noise(side, config.width // 2) for side in config.grid)

    def native(self) -> Tensor:
        return self.blank_prefix(side_by_side(self.rows, self.cols))


class Sinusoidal(Positions):
    """A fixed table with nothing to learn."""

    def __init__(self, config: ViTConfig) -> None:
        super().__init__(config)
        self.table = nn.Buffer(self.blank_prefix(sinusoids(config.grid, config.width)))

    def native(self) -> Tensor:
        return self.table


TABLES = {"1d": Learned1D, "2d": Learned2D, "sincos": Sinusoidal}
