"""Attention inside windows of M x M tokens, which may be shifted (Liu et al., 2021)."""

import torch
import torch.nn.functional as F
from einops import rearrange
from torch import Tensor

from vitcourse.models.layers import Attention
from vitcourse.models.positions import noise


def pad_grid(grid: Tensor, multiple: int) -> Tensor:
    """Add zeros below and to the right of (B, rows, cols, D), until `multiple` divides both."""
    below, right = -grid.size(1) % multiple, -grid.size(2) % multiple
    return F.pad(grid, (0, 0, 0, right, 0, below)) if below or right else grid


def partition(grid: Tensor, window: int) -> Tensor:
    """(B, rows, cols, D) -> (B * windows, M², D), in reading order at both levels."""
    return rearrange(grid, "B (down y) (across x) D -> (B down across) (y x) D", y=window, x=window)


def reverse(tokens: Tensor, window: int, rows: int, cols: int) -> Tensor:
    """The inverse of `partition`."""
    pattern = "(B down across) (y x) D -> B (down y) (across x) D"
    return rearrange(tokens, pattern, down=rows // window, across=cols // window, y=window)


def shift_mask(rows: int, cols: int, window: int, shift: int) -> Tensor:
    """(windows, M², M²): true where two tokens of a rolled grid's window may attend."""
    wrapped = torch.zeros(1, rows, cols, 1)  # 1 if it came round from the top, 2 from the left
    wrapped[:, rows - shift :] += 1
    wrapped[:, :, cols - shift :] += 2
    kinds = partition(wrapped, window)
    return kinds == kinds.mT


def bias_index(window: int, largest: int | None = None) -> Tensor:
    """(M², M²): each pair's row in a table of offsets, made for windows up to `largest`."""
    reach = (largest or window) - 1
    places = torch.cartesian_prod(torch.arange(window), torch.arange(window))
    down, across = (places[:, None] - places + reach).unbind(-1)
    return down * (2 * reach + 1) + across


class WindowAttention(Attention):
    """The ViT's attention, applied to each window of a grid (B, rows, cols, D)."""

    def __init__(self, width: int, heads: int, window: int, shift: int) -> None:
        super().__init__(width, heads)
        self.window, self.shift = window, shift
        self.bias_table = noise((2 * window - 1) ** 2, heads)

    def forward(self, tokens: Tensor) -> Tensor:
        batch, rows, cols, _ = tokens.shape
        window, shift = self.window, self.shift
        if min(rows, cols) <= window:  # one window spans the grid, so there is no border to cross
            window, shift = min(rows, cols), 0
        grid = pad_grid(tokens, window)  # as in the published models, the padding takes part
        sides = grid.size(1), grid.size(2)
        bias = self.bias_table[bias_index(window, self.window)]
        bias = rearrange(bias, "i j h -> 1 h i j").contiguous()
        if shift:
            grid = grid.roll((-shift, -shift), dims=(1, 2))
            allowed = shift_mask(*sides, window, shift).to(bias.device)
            bias = bias.where(allowed[:, None], -torch.inf).repeat(batch, 1, 1, 1)
        grid = reverse(self.attend(partition(grid, window), bias), window, *sides)
        if shift:
            grid = grid.roll((shift, shift), dims=(1, 2))
        return grid[:, :rows, :cols]
