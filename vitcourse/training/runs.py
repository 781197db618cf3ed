"""Running a recipe from start to record."""

import json
import platform
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, fields, is_dataclass, replace
from importlib.metadata import version
from typing import Any

import torch
from torch import nn

from vitcourse import records, storage
from vitcourse.data.catalogue import load_dataset
from vitcourse.data.dataset import Dataset, Split
from vitcourse.errors import CourseError
from vitcourse.models.checkpoints import load_weights
from vitcourse.models.pretrained import build, load_pretrained
from vitcourse.models.vit import ViT
from vitcourse.training import hardware, ranks, recipes
from vitcourse.training.features import feature_dataset
from vitcourse.training.head_start import head_start
from vitcourse.training.loop import History, accuracy, train
from vitcourse.training.resume import Snapshots

VERSIONS = {"python": platform.python_version()} | {p: version(p) for p in ("torch", "vitcourse")}


def definition(recipe: recipes.Recipe) -> dict[str, Any]:
    """What decides a run's result, as its record stores it."""
    return {name: value for name, value in asdict(recipe).items() if name != "seeds"}


def _matches(stored: Any, current: Any) -> bool:
    """A setting that is newer than the record must be at its default, which changes nothing."""
    if not is_dataclass(current):
        return json.dumps(stored) == json.dumps(current)
    return isinstance(stored, dict) and all(
        _matches(stored[field.name], getattr(current, field.name))
        if field.name in stored
        else getattr(current, field.name) == field.default
        for field in fields(current)
        if field.name != "seeds"
    )


@dataclass(frozen=True)
class Run:
    record: records.Record
    model: nn.Module  # for a probe, the linear layer alone
    classes: tuple[str, ...]


def _load(recipe: recipes.Recipe) -> tuple[Dataset, Split | None]:
    """The data, and any validation images. No fallback: a record is of real data or nothing."""
    if recipe.dataset is None:
        raise CourseError("This recipe has no data of its own: name a folder with --data.")
    data, validation = load_dataset(recipe.dataset), None
    if recipe.held_out:
        rows = data.train.shuffled_rows()
        validation = data.train[rows[: recipe.held_out]]
        data = replace(data, train=data.train[rows[recipe.held_out :]])
    return data.subset(recipe.train_size, recipe.test_size), validation


def _with_new_head(pretrained: ViT, classes: int) -> ViT:
    model = ViT(replace(pretrained.config, classes=classes))
    zeros = {f"head.{name}": 0 * tensor for name, tensor in model.head.state_dict().items()}
    load_weights(model, pretrained.state_dict() | zeros)
    return model


def run(
    name: str,
    recipe: recipes.Recipe,
    seed: int,
    report: Callable[[History], None] = lambda history: None,
) -> Run:
    """If the same run was interrupted before, this carries on from its last snapshot."""
    data, validation = _load(recipe)
    torch.manual_seed(seed)
    backbone = (
        load_pretrained(recipe.model) if isinstance(recipe.model, str) else build(recipe.model)
    )
    started = time.perf_counter()
    model: nn.Module = backbone
    network = model  # the model, with whatever the images must pass through first
    if recipe.probe_size:
        data = feature_dataset(backbone, data, recipe.probe_size)
        network = model = nn.Linear(data.train.images.size(1), len(data.classes))
        for parameter in model.parameters():
            nn.init.zeros_(parameter)
    elif isinstance(recipe.model, str) and isinstance(backbone, ViT):
        model = _with_new_head(backbone, len(data.classes))
        network = nn.Sequential(nn.Upsample(backbone.config.sides, mode="bicubic"), model)

    device = hardware.best_device()
    key = (definition(recipe), seed, data.fingerprint, device.type, ranks.count(), VERSIONS)
    snapshots = Snapshots(storage.cache_path("resume", key))
    with head_start(network, data.train.images, recipe.head_start):
        preparing = time.perf_counter() - started
        history = train(network, data, recipe.settings, report, snapshots)
    snapshots.file.unlink(missing_ok=True)

    curve = history.curve()
    record = records.Record(
        recipe=name,
        seed=seed,
        dataset=data.name,
        fingerprint=data.fingerprint,
        train_size=len(data.train),
        test_size=len(data.test),
        epochs=history.epochs,
        parameters=sum(parameter.numel() for parameter in model.parameters()),
        test_accuracy=history.test_accuracy,
        validation_accuracy=accuracy(network, validation) if validation else None,
        train_seconds=round(preparing + history.seconds, 1),
        curves={"step": list(curve), "loss": [round(loss, 4) for loss in curve.values()]},
        definition=definition(recipe),
        hardware=hardware.describe(device, recipe.settings.bf16) | {"processes": ranks.count()},
        versions=VERSIONS,
    )
    return Run(record, model, data.classes)


def outdated() -> list[tuple[str, int]]:
    """Each recipe and seed whose record is missing, or was made by another definition."""
    return [
        (name, seed)
        for name, recipe in recipes.RECIPES.items()
        for seed in range(recipe.seeds)
        if not (file := records.FOLDER / records.file_name(name, seed)).exists()
        or not _matches(records.read(file).definition, recipe)
    ]
