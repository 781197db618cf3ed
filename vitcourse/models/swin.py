"""The Swin Transformer (Liu et al., 2021): the ViT's block, in windows, on a shrinking grid."""

import re
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import torch.nn.functional as F
from einops import rearrange
from torch import Tensor, nn

from vitcourse.errors import CourseError, require_known
from vitcourse.models.layers import Block, PatchEmbedding, require_images
from vitcourse.models.linear import Linear
from vitcourse.models.windows import WindowAttention, pad_grid

# The width and the heads of the first stage, and the blocks of the third (the paper's section 3.3)
FAMILY = {"T": (96, 3, 6), "S": (96, 3, 18), "B": (128, 4, 18), "L": (192, 6, 18)}


@dataclass(frozen=True)
class SwinConfig:
    """The defaults are Swin-T with an ImageNet head. Width and heads double at each stage."""

    patch: int = 4
    width: int = 96
    depths: tuple[int, ...] = (2, 2, 6, 2)
    heads: int = 3
    window: int = 7
    shifted: bool = True  # in every second block, by half a window
    mlp_ratio: int = 4
    classes: int = 1000

    def __post_init__(self) -> None:
        sizes = [self.patch, self.width, self.heads, self.window, self.mlp_ratio, self.classes]
        if not all(isinstance(n, int) and n > 0 for n in [*sizes, *self.depths, len(self.depths)]):
            raise CourseError(f"Every size must be a whole number of at least 1, in {self}.")
        if self.width % self.heads:
            raise CourseError(
                f"{self.heads} heads do not divide a width of {self.width}: change one of them."
            )

    @classmethod
    def named(cls, name: str, **changes: Any) -> Self:
        """A member of the family, as in `SwinConfig.named("B", classes=10)`."""
        size = re.sub("^SWIN-", "", name.strip().upper())
        require_known("Swin", size, FAMILY)
        width, heads, third = FAMILY[size]
        sizes: dict[str, Any] = {"width": width, "heads": heads, "depths": (2, 2, third, 2)}
        return cls(**sizes | changes)


# For 32 px images: grids of 16, 8, 4 and 2 tokens a side
CIFAR_SWIN = SwinConfig(2, 24, (2, 2, 2, 1), heads=1, window=4, mlp_ratio=2, classes=10)


class PatchMerging(nn.Module):
    """(B, rows, cols, D) -> (B, rows / 2, cols / 2, 2D). An odd side is padded first."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(4 * width)
        self.reduction = Linear(4 * width, 2 * width, bias=False)

    def forward(self, grid: Tensor) -> Tensor:
        # The published weights take each 2 x 2 group column by column.
        pattern = "B (rows y) (cols x) D -> B rows cols (x y D)"
        return self.reduction(self.norm(rearrange(pad_grid(grid, 2), pattern, y=2, x=2)))


def _stage(config: SwinConfig, index: int) -> nn.Sequential:
    blocks = nn.Sequential()
    for place in range(config.depths[index]):
        shift = config.window // 2 if config.shifted and place % 2 else 0
        attention = partial(WindowAttention, window=config.window, shift=shift)
        width, heads = config.width * 2**index, config.heads * 2**index
        blocks.append(Block(width, heads, config.mlp_ratio, eps=1e-5, attention=attention))
    return blocks


class Swin(nn.Module):
    """Normalised images (B, 3, H, W) of any size to logits (B, K)."""

    def __init__(self, config: SwinConfig) -> None:
        super().__init__()
        self.config = config
        widths = [config.width * 2**index for index in range(len(config.depths))]
        self.patch_embed = PatchEmbedding(config.patch, config.width)
        self.patch_norm = nn.LayerNorm(config.width)
        self.stages = nn.ModuleList(_stage(config, index) for index in range(len(widths)))
        self.merges = nn.ModuleList(PatchMerging(width) for width in widths[:-1])
        self.norm = nn.LayerNorm(widths[-1])
        self.head = nn.Linear(widths[-1], config.classes)

    def pyramid(self, images: Tensor) -> list[Tensor]:
        """Each stage's output, finest first, laid out as a ResNet's: (B, D, rows, cols)."""
        require_images(images)
        patch = self.config.patch
        images = F.pad(images, (0, -images.size(3) % patch, 0, -images.size(2) % patch))
        tokens = self.patch_norm(self.patch_embed(images))
        grids = [self.stages[0](tokens.unflatten(1, (images.size(2) // patch, -1)))]
        for merge, stage in zip(self.merges, self.stages[1:], strict=True):
            grids.append(stage(merge(grids[-1])))
        return [rearrange(grid, "B rows cols D -> B D rows cols") for grid in grids]

    def features(self, images: Tensor) -> Tensor:
        """The representation (B, D): the mean of the last stage's normalised tokens."""
        return self.norm(self.pyramid(images)[-1].flatten(2).mT).mean(dim=1)

    def forward(self, images: Tensor) -> Tensor:
        return self.head(self.features(images))
