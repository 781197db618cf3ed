"""The size and the cost of a ViT by formula, part by part, without building it."""

from vitcourse.errors import CourseError
from vitcourse.models.config import ViTConfig


def _linear(inputs: int, outputs: int) -> int:
    return (inputs + 1) * outputs


def _patch_values(config: ViTConfig) -> int:
    if config.stem != "linear":
        raise CourseError("The formulas leave out the hybrid stem: build the model and count it.")
    return 3 * config.patch**2


def parameters(config: ViTConfig) -> dict[str, int]:
    """Learned values in each part of the model."""
    width, hidden = config.width, config.mlp_ratio * config.width
    tables = {"1d": config.tokens * width, "2d": sum(config.grid) * width // 2}
    tanh_layer = _linear(width, width) if config.head == "tanh" else 0
    return {
        "patch embedding": _linear(_patch_values(config), width),
        "CLS and positions": config.prefix * width + tables.get(config.positions, 0),
        "attention": config.depth * (_linear(width, 3 * width) + _linear(width, width)),
        "MLP": config.depth * (_linear(width, hidden) + _linear(hidden, width)),
        "LayerNorms": (2 * config.depth + 1) * 2 * width,
        "head": tanh_layer + _linear(width, config.classes),
    }


def macs(config: ViTConfig) -> dict[str, int]:
    """Multiply-accumulates in the matrix products for one image, every token in every block."""
    width, rows = config.width, config.depth * config.tokens
    tanh_layer = width**2 if config.head == "tanh" else 0
    return {
        "patch embedding": config.patches * _patch_values(config) * width,
        "Q, K, V and output": rows * 4 * width**2,
        "scores and mixing": rows * 2 * config.tokens * width,
        "MLP": rows * 2 * config.mlp_ratio * width**2,
        "head": tanh_layer + width * config.classes,
    }
