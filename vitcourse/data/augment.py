"""Augmentation of a whole batch at once, on whichever device it lies."""

import torch
import torch.nn.functional as F
from torch import Tensor


def random_flip(images: Tensor) -> Tensor:
    """Mirror each image left to right, with probability one half."""
    chosen = torch.rand(len(images), 1, 1, 1, device=images.device) < 0.5
    return torch.where(chosen, images.flip(-1), images)


def _jitter(images: Tensor, strength: float, *shape: int) -> Tensor:
    """For each image, numbers drawn evenly between minus and plus `strength`."""
    return torch.empty(len(images), *shape, device=images.device).uniform_(-strength, strength)


def random_warp(images: Tensor, strength: float) -> Tensor:
    """Stretch, shear and turn each image about its centre: 0.1 stretches by up to a tenth."""
    matrices = torch.eye(2, device=images.device) + _jitter(images, strength, 2, 2)
    places = F.affine_grid(F.pad(matrices, (0, 1)), list(images.shape), align_corners=False)
    return F.grid_sample(images, places, "bicubic", "reflection", align_corners=False)


def random_colour(images: Tensor, strength: float) -> Tensor:
    """Change the saturation, contrast and brightness of each normalised image."""
    saturation, contrast, brightness = _jitter(images, strength, 3, 1, 1, 1).unbind(1)
    images = images + 2 * saturation * (images - images.mean(dim=1, keepdim=True))
    return images * (1 + contrast) + brightness


def random_shift(images: Tensor, pixels: int) -> Tensor:
    """Move each image by up to `pixels` along both axes, reflecting it at the edges."""
    count, _, height, width = images.shape
    padded = F.pad(images, (pixels,) * 4, mode="reflect")
    windows = padded.unfold(2, height, 1).unfold(3, width, 1)  # (B, C, tops, lefts, H, W), a view
    top, left = torch.randint(2 * pixels + 1, (2, count), device=images.device)
    return windows[torch.arange(count, device=images.device), :, top, left]
