"""The helper package of the Vision Transformer course.

The names below are imported on first use, so that `import vitcourse` does not wait for torch.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "CourseError": "errors",
    "Swin": "models.swin",
    "SwinConfig": "models.swin",
    "Unavailable": "errors",
    "ViT": "models.vit",
    "ViTConfig": "models.config",
    "imagenet_classes": "models.pretrained",
    "load_dataset": "data.catalogue",
    "load_model": "models.saved",
    "load_photo": "data.photos",
    "load_pretrained": "models.pretrained",
    "normalise": "models.pretrained",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'vitcourse' has no attribute {name!r}")
    return getattr(import_module(f"vitcourse.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
