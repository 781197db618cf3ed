"""The runs that `vitcourse train` knows, and that the chapters' claims rest on."""

from dataclasses import dataclass, replace
from pathlib import Path

from vitcourse.errors import CourseError
from vitcourse.models.config import CHOICES, ViTConfig
from vitcourse.models.resnet import ResNetConfig
from vitcourse.training.head_start import TRICKS
from vitcourse.training.loop import Settings


@dataclass(frozen=True)
class Recipe:
    dataset: str | None  # None: the user names one
    model: ViTConfig | ResNetConfig | str  # a string names pretrained weights, to probe or tune
    settings: Settings
    head_start: tuple[str, ...] = ()
    train_size: int | None = None  # None takes all the training images
    test_size: int | None = None
    held_out: int = 0  # training images set aside for validation
    probe_size: int | None = None  # if set, only a linear layer learns, on features at this size
    seeds: int = 3  # how many the course records


SMALL_VIT = ViTConfig(32, patch=4, width=96, depth=3, heads=3, mlp_ratio=2, classes=10, pool="mean")
QUICK = Recipe(
    "cifar10", SMALL_VIT, Settings(epochs=5, flip=True, patches=(0.25, 0.25, 0.375, 0.5, 1)), TRICKS
)
# Comparisons need many runs, so theirs are shorter.
BRIEF = replace(QUICK, settings=replace(QUICK.settings, epochs=2))
POOL_RATES = (0.002, 0.006, 0.02, 0.06)


# The usual way: AdamW with its usual memories, default initialisation, float32, flip and crop.
TEXTBOOK = Recipe(
    "cifar10",
    replace(SMALL_VIT, depth=4, pool="cls"),
    Settings(
        20,
        optimiser="adamw",
        adam_rate=0.002,
        betas=(0.9, 0.999),
        weight_decay=0.05,
        smoothing=0,
        flip=True,
        shift=4,
        bf16=False,
    ),
    seeds=0,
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
    settings = replace(FINETUNE.settings, epochs=1, flip=True)
    return replace(FINETUNE, dataset=dataset, settings=settings, train_size=images, seeds=1)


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
    settings = replace(BRIEF.settings, rate=rate, adam_rate=adam_rate)
    return replace(BRIEF, model=replace(SMALL_VIT, pool=pool), settings=settings, held_out=5000)


def _probe(model: ViTConfig | str) -> Recipe:
    settings = Settings(epochs=50, batch=100, optimiser="adamw", adam_rate=0.003)
    return Recipe(
        "cifar10", model, settings, train_size=1000, test_size=2000, probe_size=160, seeds=1
    )


RECIPES = {
    **{f"shapes-positions-{kind}": _on_shapes(kind) for kind in ("none", "1d")},
    "cifar-quick": QUICK,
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
