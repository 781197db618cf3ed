"""The runs that `vitcourse train` knows, and that the chapters' claims rest on."""

from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from vitcourse.errors import CourseError
from vitcourse.models.config import CHOICES, ViTConfig
from vitcourse.models.pretrained import Config
from vitcourse.models.resnet import ResNetConfig
from vitcourse.models.swin import CIFAR_SWIN
from vitcourse.training.head_start import TRICKS
from vitcourse.training.loop import Settings


@dataclass(frozen=True)
class Recipe:
    dataset: str | None  # None: the user names one
    model: Config | str  # a string names pretrained weights, to probe or tune
    settings: Settings
    head_start: tuple[str, ...] = ()
    train_size: int | None = None  # None takes all the training images
    test_size: int | None = None
    held_out: int = 0  # training images set aside for validation
    probe_size: int | None = None  # if set, only a linear layer learns, on features at this size
    seeds: int = 3  # how many the course records


def _changed(recipe: Recipe, **changes: Any) -> Recipe:
    """A copy with other values for some fields, its own or those of its settings."""
    own = {field.name: changes.pop(field.name) for field in fields(Recipe) if field.name in changes}
    return replace(recipe, settings=replace(recipe.settings, **changes), **own)


SMALL_VIT = ViTConfig(32, patch=4, width=96, depth=3, heads=3, mlp_ratio=2, classes=10, pool="mean")
QUICK = Recipe(
    "cifar10",
    SMALL_VIT,
    Settings(
        4,
        rate=0.03,
        adam_rate=0.004,
        weight_decay=0.03,
        flip=True,
        patches=(0.25, 0.25, 0.25, 0.375, 0.375, 0.5, 0.5, 1),
    ),
    TRICKS,
)
STANDARD = _changed(
    QUICK,
    model=replace(SMALL_VIT, width=128, depth=5, heads=4),
    seeds=1,
    epochs=16,
    rate=0.015,
    adam_rate=0.003,
    momentum=0.9,
    weight_decay=0.04,
    warmup=0.02,
    shift=2,
    patches=(0.25, 0.25, 0.375, 0.375, 0.5, 0.5, 0.5, 1),
)
FULL = _changed(
    STANDARD,
    model=replace(SMALL_VIT, width=128, depth=7, heads=4),
    epochs=36,
    rate=0.012,
    weight_decay=0.03,
    shift=3,
    distort=0.15,
)
# The usual way: AdamW with its usual memories, default initialisation, float32, flip and crop.
TEXTBOOK = Recipe(
    "cifar10",
    replace(SMALL_VIT, depth=4, pool="cls"),
    Settings(
        23,
        optimiser="adamw",
        adam_rate=0.001,
        betas=(0.9, 0.999),
        weight_decay=0.05,
        smoothing=0,
        flip=True,
        shift=4,
        bf16=False,
    ),
    seeds=1,
)
# Pretrained weights want small steps. No flip: the user's classes may be "left" and "right".
FINETUNE = Recipe(
    None,
    "vit-ti16",
    Settings(
        2,
        least_steps=60,
        batch=32,
        optimiser="adamw",
        adam_rate=2e-4,
        betas=(0.9, 0.999),
        warmup=0.1,
    ),
    seeds=0,
)


def _finetune_on(dataset: str, images: int) -> Recipe:
    return _changed(FINETUNE, dataset=dataset, train_size=images, seeds=1, epochs=1, flip=True)


# Chapters 03 and 04 compare designs. That takes many runs, so theirs are short.
BRIEF = Recipe(
    "cifar10", SMALL_VIT, Settings(epochs=2, flip=True, patches=(0.25, 0.25, 0.375, 0.5, 1)), TRICKS
)
POOL_RATES = (0.002, 0.006, 0.02, 0.06)


def _with_positions(kind: str) -> Recipe:
    """Learned tables start as noise, as the paper's did."""
    model = replace(SMALL_VIT, positions=kind)
    return replace(BRIEF, model=model, head_start=("mimetic", "whitening"))


def _on_shapes(kind: str) -> Recipe:
    model = ViTConfig(32, 4, 48, 2, 2, mlp_ratio=2, classes=4, pool="mean", positions=kind)
    return Recipe("shapes", model, Settings(epochs=2, batch=64))


def _with_pooling(pool: str, rate: float) -> Recipe:
    """AdamW's rate moves in step with Muon's."""
    adam_rate = round(BRIEF.settings.adam_rate * rate / BRIEF.settings.rate, 5)
    model = replace(SMALL_VIT, pool=pool)
    return _changed(BRIEF, model=model, held_out=5000, rate=rate, adam_rate=adam_rate)


def _probe(model: ViTConfig | str) -> Recipe:
    settings = Settings(epochs=50, batch=100, optimiser="adamw", adam_rate=0.003)
    return Recipe(
        "cifar10", model, settings, train_size=1000, test_size=2000, probe_size=160, seeds=1
    )


# Chapter 06 gives three designs of about 100,000 parameters the same steps and the same recipe,
# each at the rate that suited it best on validation images.
RIVALS: dict[str, Config] = {
    "vit": replace(SMALL_VIT, width=64, heads=2),
    "hybrid": replace(SMALL_VIT, width=56, heads=2, stem="hybrid"),
    "resnet": ResNetConfig((16, 32, 80), blocks=1, classes=10, small_images=True),
}
# The rate was tripled until the score fell, so the last but one is the best.
_RATES = (0.01, 0.03, 0.09, 0.27, 0.81)
RIVAL_RATES = {"vit": _RATES[:3], "hybrid": _RATES[:4], "resnet": _RATES}
BEST_RATES = {design: rates[-2] for design, rates in RIVAL_RATES.items()}
SWEEP_SIZES = (500, 1500, 5000, 15_000, 50_000)


def _rival(design: str, images: int, rate: float) -> Recipe:
    rates = {"rate": rate, "adam_rate": round(rate / 7.5, 5)}  # in cifar-quick's proportion
    recipe = Recipe("cifar10", RIVALS[design], Settings(1, least_steps=800), TRICKS, images)
    return _changed(recipe, **rates, weight_decay=0.05, flip=True, shift=2)


def _ablation() -> dict[str, Recipe]:
    """From cifar-textbook to cifar-quick, at two epochs. Each step keeps those before it."""
    optimiser = ("optimiser", "rate", "adam_rate", "betas", "weight_decay", "smoothing")
    steps: dict[str, dict[str, Any]] = {
        "textbook": {"epochs": 2, "seeds": 1},
        "bf16": {"bf16": True},
        "no-shifts": {"shift": 0},
        "mean": {"model": QUICK.model},
        "muon": {name: getattr(QUICK.settings, name) for name in optimiser},
        **{trick: {"head_start": TRICKS[: count + 1]} for count, trick in enumerate(TRICKS)},
        "fewer-patches": {"patches": QUICK.settings.patches},
    }
    recipe = TEXTBOOK
    return {step: (recipe := _changed(recipe, **changes)) for step, changes in steps.items()}


def _swin(shifted: bool) -> Recipe:
    model = replace(CIFAR_SWIN, shifted=shifted)
    return _changed(QUICK, model=model, epochs=2, patches=(1,), head_start=("whitening",))


ABLATION = _ablation()
RECIPES = {
    **{f"shapes-positions-{kind}": _on_shapes(kind) for kind in ("none", "1d")},
    "cifar-quick": QUICK,
    "cifar-standard": STANDARD,
    "cifar-full": FULL,
    "cifar-textbook": TEXTBOOK,
    "finetune": FINETUNE,
    "cifar-finetune": _finetune_on("cifar10", 5000),
    "imagenette-finetune": _finetune_on("imagenette", 3000),
    "cifar-probe-pretrained": _probe("vit-b16"),
    "cifar-probe-untrained": _probe(ViTConfig.named("B/16")),
    **{f"cifar-positions-{kind}": _with_positions(kind) for kind in CHOICES["positions"]},
    **{
        f"cifar-pool-{pool}-{rate}": _with_pooling(pool, rate)
        for pool in CHOICES["pool"]
        for rate in POOL_RATES
    },
    **{
        f"cifar-rate-{design}-{rate}": replace(_rival(design, 5000, rate), held_out=5000, seeds=1)
        for design, rates in RIVAL_RATES.items()
        for rate in rates
    },
    **{
        f"cifar-sweep-{design}-{images}": _rival(design, images, rate)
        for design, rate in BEST_RATES.items()
        for images in SWEEP_SIZES
    },
    **{f"cifar-ablation-{step}": recipe for step, recipe in ABLATION.items()},
    "cifar-swin-shifted": _swin(shifted=True),
    "cifar-swin-unshifted": _swin(shifted=False),
}


def named(name: str, folder: Path | None = None) -> Recipe:
    """`folder` supplies the images of a recipe that has none of its own."""
    if name not in RECIPES:
        raise CourseError(f"There is no recipe called {name!r}: `vitcourse recipes` lists them.")
    recipe = RECIPES[name]
    if folder and recipe.dataset:
        raise CourseError(f"{name} trains on {recipe.dataset}: use `finetune` for your own images.")
    # An absolute path, so that a folder called "shapes" is not taken for our data set.
    return replace(recipe, dataset=str(folder.absolute())) if folder else recipe
