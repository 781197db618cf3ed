"""Running a recipe from start to record."""

import json
import platform
import time
from collections.abc import Callable
from dataclasses import asdict, fields, is_dataclass, replace
from importlib.metadata import version
from typing import Any

import torch
from torch import nn

from vitcourse import records
from vitcourse.data.catalogue import load_dataset
from vitcourse.models.pretrained import build, load_pretrained
from vitcourse.training import hardware, recipes
from vitcourse.training.features import feature_dataset
from vitcourse.training.head_start import head_start
from vitcourse.training.loop import History, accuracy, train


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


def record(
    name: str, seed: int, report: Callable[[History], None] = lambda history: None
) -> records.Record:
    recipe = recipes.named(name)
    data = load_dataset(recipe.dataset)  # never a fallback: a record is of real data or nothing
    validation = None
    if recipe.held_out:
        rows = data.train.shuffled_rows()
        validation = data.train[rows[: recipe.held_out]]
        data = replace(data, train=data.train[rows[recipe.held_out :]])
    data = data.subset(recipe.train_size, recipe.test_size)

    started = time.perf_counter()
    torch.manual_seed(seed)
    model: nn.Module
    backbone = (
        load_pretrained(recipe.model) if isinstance(recipe.model, str) else build(recipe.model)
    )
    if recipe.probe_size:
        data = feature_dataset(backbone, data, recipe.probe_size)
        model = nn.Linear(data.train.images.size(1), len(data.classes))
        for parameter in model.parameters():
            nn.init.zeros_(parameter)
    else:
        model = backbone
    with head_start(model, data.train.images, recipe.head_start):
        preparing = time.perf_counter() - started
        history = train(model, data, recipe.settings, report)

    curve = history.curve()
    return records.Record(
        recipe=name,
        seed=seed,
        dataset=data.name,
        fingerprint=data.fingerprint,
        train_size=len(data.train),
        test_size=len(data.test),
        epochs=recipe.settings.epochs,
        parameters=sum(parameter.numel() for parameter in model.parameters()),
        test_accuracy=history.test_accuracy,
        validation_accuracy=accuracy(model, validation) if validation else None,
        train_seconds=round(preparing + history.seconds, 1),
        curves={"step": list(curve), "loss": [round(loss, 4) for loss in curve.values()]},
        definition=definition(recipe),
        hardware=hardware.describe(hardware.best_device()),
        versions={
            "python": platform.python_version(),
            **{package: version(package) for package in ("torch", "vitcourse")},
        },
    )


def outdated() -> list[tuple[str, int]]:
    """Each recipe and seed whose record is missing, or was made by another definition."""
    return [
        (name, seed)
        for name, recipe in recipes.RECIPES.items()
        for seed in range(recipe.seeds)
        if not (file := records.FOLDER / records.file_name(name, seed)).exists()
        or not _matches(records.read(file).definition, recipe)
    ]
