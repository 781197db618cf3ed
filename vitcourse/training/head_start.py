"""Ways to start a small ViT nearer to where training would take it. None changes its design.

Each skips a model that lacks the part it acts on. So they work on the ViT that the reader writes
in chapter 05 too, and whitening serves the first layer of a ResNet.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch.nn.utils import parametrize

from vitcourse.errors import require_known
from vitcourse.models.positions import Learned1D, sinusoids
from vitcourse.training.loop import as_input

TRICKS = ("sinusoids", "mimetic", "whitening")


@torch.no_grad()
def _start_from_sinusoids(model: nn.Module) -> None:
    """Give a learned table the layout of the grid from the first step."""
    for layer in model.modules():
        if isinstance(layer, Learned1D):
            # The usual 10,000 suits long sentences: on a small grid most waves would be flat.
            waves = sinusoids(layer.grid, layer.table.size(2), longest=max(layer.grid))
            layer.table[0, layer.prefix :] = 0.7 * waves  # about as large as the embeddings


@torch.no_grad()
def _start_keys_as_queries(model: nn.Module) -> None:
    """Tokens then attend to tokens like themselves (after Trockman and Kolter, 2023)."""
    for name, weight in model.named_parameters():
        if name.endswith("qkv.weight"):
            queries, keys, _ = weight.chunk(3)
            keys.copy_(nn.init.orthogonal_(torch.empty(queries.shape)))
            queries.copy_(keys)


class _Whitened(nn.Module):
    """Lets the projection learn as if patches had uncorrelated values of equal size.

    Neighbouring pixels are so alike that brightness would otherwise drown the gradient of fine
    detail. Whitening is linear, so after training it is folded into the projection and is gone.
    """

    def __init__(self, images: Tensor, patch: int) -> None:
        super().__init__()
        patches = F.unfold(images, patch, stride=patch).transpose(0, 1).flatten(1)  # (3P², many)
        variances, axes = torch.linalg.eigh(patches.cov())
        # The floor keeps noise from being blown up.
        self.matrix = nn.Buffer(axes * (variances + 1e-3).rsqrt() @ axes.T)

    def forward(self, weight: Tensor) -> Tensor:
        return (weight.flatten(1) @ self.matrix).view_as(weight)


@contextmanager
def head_start(model: nn.Module, images: Tensor, tricks: Sequence[str] = TRICKS) -> Iterator[None]:
    """Train inside this block. `images` are training images, of which a sample is measured."""
    for trick in tricks:
        require_known("head start", trick, TRICKS)
    if "sinusoids" in tricks:
        _start_from_sinusoids(model)
    if "mimetic" in tricks:
        _start_keys_as_queries(model)
    if "whitening" not in tricks:
        yield
        return
    projection = next(layer for layer in model.modules() if isinstance(layer, nn.Conv2d))
    weight = projection.get_parameter("weight")
    sample = as_input(images[:: max(1, len(images) // 1000)].cpu())
    whitened = _Whitened(sample, patch=weight.size(-1)).to(weight.device)
    parametrize.register_parametrization(projection, "weight", whitened)
    try:
        yield
    finally:
        parametrize.remove_parametrizations(projection, "weight")
