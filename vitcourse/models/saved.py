"""A ViT of the reader's own in one safetensors file, with its sizes and its class names."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from safetensors import safe_open
from safetensors.torch import save_file

from vitcourse import storage
from vitcourse.errors import CourseError
from vitcourse.models.checkpoints import load_weights, read_weights
from vitcourse.models.config import ViTConfig
from vitcourse.models.vit import ViT

FORMAT = 1


def save_model(model: ViT, classes: Sequence[str], file: Path) -> None:
    about = {"format": FORMAT, "config": asdict(model.config), "classes": list(classes)}
    with storage.atomic(file) as draft:
        save_file(model.state_dict(), draft, {"vitcourse": json.dumps(about)})


def load_model(file: str | Path) -> tuple[ViT, list[str]]:
    """The model in eval mode, and the name of each of its logits."""
    weights = read_weights(file)
    with safe_open(file, "pt") as stored:
        about = json.loads((stored.metadata() or {}).get("vitcourse", "{}"))
    if about.get("format") != FORMAT:
        raise CourseError(
            f"{file} was not saved by this version of vitcourse: upgrade the package, or build "
            "the model yourself and use `load_weights`."
        )
    model = ViT(ViTConfig(**about["config"]))
    load_weights(model, weights)
    return model.eval(), about["classes"]
