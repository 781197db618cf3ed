import itertools
import math

import pytest
import torch
from torch.testing import assert_close

from vitcourse import CourseError, ViT, ViTConfig
from vitcourse.exercises.check import inject
from vitcourse.models.config import CHOICES
from vitcourse.models.layers import Attention
from vitcourse.models.positions import sinusoids
from vitcourse.models.resnet import ResNet, ResNetConfig


def small(**options):
    return ViT(ViTConfig((8, 12), 4, width=16, depth=3, heads=2, classes=5, **options)).eval()


@pytest.mark.parametrize("choice", list(itertools.product(*CHOICES.values())), ids="-".join)
def test_every_variant_traces_learns_and_takes_other_sizes(choice):
    model, images = small(**dict(zip(CHOICES, choice, strict=True))), torch.randn(4, 3, 8, 12)
    trace, tokens = model.trace(images), model.config.tokens
    assert_close(trace.logits, model(images))
    assert trace.layers.shape == (3, 4, tokens, 16)
    assert_close(trace.attention.sum(-1), torch.ones(3, 4, 2, tokens))
    assert_close(model(images[2:3]), trace.logits[2:3])
    model(torch.randn(2, 3, 20, 8)).square().sum().backward()
    assert all(parameter.grad.abs().sum() > 0 for parameter in model.parameters())


@pytest.mark.parametrize("positions", CHOICES["positions"])
@pytest.mark.parametrize("pool", CHOICES["pool"])
def test_only_positions_reveal_the_order_of_patches(positions, pool):
    model, images = small(positions=positions, pool=pool), torch.randn(2, 3, 8, 12)
    inject(model)
    same = torch.allclose(model(images), model(images.roll(4, dims=3)), atol=1e-5)
    assert same == (positions == "none")


def test_the_maps_are_the_weights_that_attention_uses():
    layer, tokens = Attention(12, 3), torch.randn(2, 5, 12)
    mixed = layer.maps(tokens) @ layer.split(tokens)[2]
    assert_close(layer.proj(mixed.transpose(1, 2).flatten(2)), layer(tokens))


def test_the_bfloat16_path_agrees_with_the_fused_one():
    layer, tokens = Attention(12, 3), 3 * torch.randn(2, 5, 12)
    want = layer(tokens)
    assert_close(layer.bfloat16()(tokens.bfloat16()).float(), want, atol=0.04, rtol=0)


def test_two_dimensional_tables_follow_rows_then_columns():
    row, col = 1, 2
    want = [f(at * rate) for at in (row, col) for f in (math.sin, math.cos) for rate in (1, 0.01)]
    assert_close(sinusoids((2, 3), 8)[row * 3 + col], torch.tensor(want))
    learned = small(positions="2d").positions
    want = torch.cat([learned.rows[row], learned.cols[col]])
    assert_close(learned((2, 3))[0, 1 + row * 3 + col], want)


@pytest.mark.parametrize(
    ("images", "message"),
    [
        (torch.zeros(1, 3, 9, 12), "do not divide an image of 9 x 12"),
        (torch.zeros(3, 8, 12), r"\[None\]"),
        (torch.zeros(1, 8, 12, 3), r"\(B, 3, H, W\)"),
        (torch.zeros(1, 3, 8, 12, dtype=torch.uint8), "normalise"),
    ],
)
def test_unusable_images_are_refused(images, message):
    with pytest.raises(CourseError, match=message):
        small()(images)


def test_the_small_resnet_treats_images_separately():
    model, images = ResNet(ResNetConfig((8, 16, 20), 1, 10, True)).eval(), torch.randn(3, 3, 32, 24)
    assert model.trunk(images).shape == (3, 20, 8, 6)
    assert_close(model(images)[1:2], model(images[1:2]))
