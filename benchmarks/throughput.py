"""Training speed: cifar-quick beside the Amsterdam tutorial's model, and the machine's peak."""

import time
from collections.abc import Callable
from dataclasses import replace

import torch
from torch import Tensor, nn
from torch.utils.flop_counter import FlopCounterMode

from vitcourse import ViT, ViTConfig, load_dataset
from vitcourse.training import hardware
from vitcourse.training.loop import Settings, train
from vitcourse.training.recipes import QUICK, SMALL_VIT


class Tutorial(nn.Module):
    """The sizes and dropout of tutorial 15 of the University of Amsterdam, from torch's layers."""

    def __init__(self) -> None:
        super().__init__()
        self.ends = ViT(ViTConfig(32, patch=4, width=256, depth=1, heads=8, classes=10))
        del self.ends.blocks
        options = {"batch_first": True, "norm_first": True}
        layers = (nn.TransformerEncoderLayer(256, 8, 512, 0.2, "gelu", **options) for _ in range(6))
        self.encoder = nn.Sequential(*layers)

    def forward(self, images: Tensor) -> Tensor:
        return self.ends.head(self.ends.pool(self.encoder(self.ends.embed(images))))


def per_second(model: Callable[[], nn.Module], settings: Settings, steps: int) -> float:
    """Images a second through the course's loop, after a short run to warm up."""
    for count in (5, steps):
        data = load_dataset("cifar10").subset(count * settings.batch, 1)
        history = train(model(), data, replace(settings, epochs=1))
    return len(data.train) / history.seconds


def flops_an_image() -> float:
    """Forward and backward, averaged over the recipe's phases. The optimiser is left out."""
    with FlopCounterMode(display=False) as counter, torch.autocast("cpu", torch.bfloat16):
        for share in QUICK.settings.patches:
            ViT(SMALL_VIT)(torch.zeros(1, 3, 32, 32), share).sum().backward()
    return counter.get_total_flops() / len(QUICK.settings.patches)


def peak_flops() -> float:
    """The best of twenty large matrix products, in the precision that training uses."""
    device = hardware.best_device()
    dtype = torch.bfloat16 if hardware.has_bf16(device) else torch.float32
    matrix, times = torch.randn(2048, 2048, dtype=dtype, device=device), []
    for _ in range(20):
        started = time.perf_counter()
        (matrix @ matrix)[0, 0].item()
        times.append(time.perf_counter() - started)
    return 2 * len(matrix) ** 3 / min(times)


def main() -> None:
    usual = Settings(optimiser="adamw", adam_rate=3e-4, bf16=False)
    theirs = per_second(Tutorial, usual, steps=10)
    ours, peak = per_second(lambda: ViT(SMALL_VIT), QUICK.settings, steps=300), peak_flops()
    print(f"The tutorial's model, float32: {theirs:,.0f} images/s")
    print(f"cifar-quick: {ours:,.0f} images/s, {ours / theirs:.0f}x as many")
    print(f"That is {ours * flops_an_image() / peak:.0%} of the peak of {peak / 1e9:,.0f} GFLOP/s")
