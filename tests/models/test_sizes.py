import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.utils.flop_counter import FlopCounterMode

from vitcourse import CourseError, ViT, ViTConfig
from vitcourse.models import cost
from vitcourse.models.config import CHOICES

# Parameters and GMACs as torchvision and timm publish them
PUBLISHED = [
    ("Ti/16", 224, 5_717_416, 1.254),
    ("S/16", 224, 22_050_664, 4.599),
    ("B/32", 224, 88_224_232, 4.409),
    ("B/16", 224, 86_567_656, 17.564),
    ("B/16", 384, 86_859_496, 55.484),
    ("B/8", 224, 86_576_872, 78.148),
    ("L/32", 224, 306_535_400, 15.378),
    ("L/16", 224, 304_326_632, 61.555),
    ("L/16", 512, 305_174_504, 361.986),
    ("H/14", 224, 632_045_800, 167.295),
    ("H/14", 518, 633_470_440, 1016.717),
]


def built_size(config):
    with torch.device("meta"):
        return sum(parameter.numel() for parameter in ViT(config).parameters())


@pytest.mark.parametrize(("name", "size", "parameters", "gmacs"), PUBLISHED)
def test_published_sizes(name, size, parameters, gmacs):
    config = ViTConfig.named(name, image_size=size)
    assert sum(cost.parameters(config).values()) == built_size(config) == parameters
    assert round(sum(cost.macs(config).values()) / 1e9, 3) == gmacs


@st.composite
def configs(draw):
    patch, rows, cols, heads, depth, ratio, classes = (draw(st.integers(1, 4)) for _ in range(7))
    options = {f: draw(st.sampled_from(CHOICES[f])) for f in ("pool", "positions", "head")}
    size = (patch * rows, patch * cols)
    return ViTConfig(size, patch, 4 * heads, depth, heads, ratio, classes, **options)


@given(configs())
def test_formulas_agree_with_any_built_model(config):
    assert sum(cost.parameters(config).values()) == built_size(config)
    model = ViT(config)
    with sdpa_kernel(SDPBackend.MATH), FlopCounterMode(display=False) as counter:
        tokens = model.blocks(model.embed(torch.zeros(1, 3, *config.sides)))
        model.head(model.pre_logits(model.pool(tokens)))
    assert 2 * sum(cost.macs(config).values()) == counter.get_total_flops()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: ViTConfig(image_size=(230, 224)), "16 px do not divide .* such as 224 x 224"),
        (lambda: ViTConfig(heads=11), "11 heads do not divide a width of 768.* such as 12"),
        (lambda: ViTConfig(patch=0), "patch is 0: give a whole number"),
        (lambda: ViTConfig(image_size=224.5), "image_size is 224.5"),
        (lambda: ViTConfig(pool="max"), "'max': choose from cls, mean"),
        (lambda: ViTConfig(width=6, heads=2, positions="2d"), "multiple of 4"),
        (lambda: ViTConfig(patch=14, stem="hybrid"), "power of two"),
        (lambda: ViTConfig.named("XL/16"), "Ti, S, B, L, H.*'B/16'"),
        (lambda: cost.macs(ViTConfig(stem="hybrid")), "build the model"),
    ],
)
def test_bad_sizes_name_the_cause_and_the_cure(make, message):
    with pytest.raises(CourseError, match=message):
        make()


def test_names_are_read_as_people_write_them():
    assert ViTConfig.named(" vit-b/16") == ViTConfig.named("B/16") == ViTConfig()
