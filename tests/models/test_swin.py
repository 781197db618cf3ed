import itertools

import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st
from torch.testing import assert_close

from vitcourse import CourseError, Swin, SwinConfig
from vitcourse.exercises.check import inject
from vitcourse.models.checkpoints import load_weights, read_weights
from vitcourse.models.swin import CIFAR_SWIN
from vitcourse.models.windows import WindowAttention


@pytest.mark.parametrize(
    ("name", "count"),
    [("T", 28_288_354), ("s", 49_606_258), ("Swin-B", 87_768_224), ("L", 196_532_476)],
)
def test_parameter_counts(name, count):
    with torch.device("meta"):
        assert sum(p.numel() for p in Swin(SwinConfig.named(name)).parameters()) == count


def brute_force(layer, grid):
    """Token by token from the original coordinates, with no roll, partition or mask."""
    _, rows, cols, width = grid.shape
    window, shift, side = layer.window, layer.shift, 2 * layer.window - 1
    if min(rows, cols) <= window:
        window, shift = min(rows, cols), 0
    padded = torch.zeros(len(grid), rows + -rows % window, cols + -cols % window, width)
    padded[:, :rows, :cols] = grid
    q, k, v = layer.qkv(padded).unflatten(-1, (3, layer.heads, -1)).unbind(3)
    places = list(itertools.product(*map(range, padded.shape[1:3])))
    homes = {place: [(at - shift) // window for at in place] for place in places}
    result = torch.empty_like(grid)
    for y, x in itertools.product(range(rows), range(cols)):
        ys, xs = torch.tensor([place for place in places if homes[place] == homes[y, x]]).T
        scores = (q[:, y, x, None] * k[:, ys, xs]).sum(-1) / q.size(-1) ** 0.5  # (B, mates, h)
        offsets = layer.bias_table.view(side, side, -1)[y - ys + side // 2, x - xs + side // 2]
        result[:, y, x] = (
            ((scores + offsets).softmax(1)[..., None] * v[:, ys, xs]).sum(1).flatten(1)
        )
    return layer.proj(result)


@given(st.integers(1, 3), st.integers(1, 11), st.integers(1, 11), st.integers(2, 5), st.data())
def test_window_attention_equals_brute_force(batch, rows, cols, window, data):
    layer = WindowAttention(6, 2, window, shift=data.draw(st.integers(0, window - 1)))
    inject(layer)
    grid = torch.randn(batch, rows, cols, 6)
    assert_close(layer(grid), brute_force(layer, grid), atol=1e-4, rtol=0)


@pytest.mark.parametrize(
    ("window", "rows", "cols"), [(3, 6, 9), (4, 12, 8), (7, 14, 21), (4, 9, 6)]
)
def test_half_shifted_windows_equal_brute_force_in_both_precisions(window, rows, cols):
    layer, grid = WindowAttention(6, 3, window, window // 2), torch.randn(2, rows, cols, 6)
    inject(layer)
    want = brute_force(layer, grid)
    assert_close(layer(grid), want, atol=1e-4, rtol=0)
    with torch.autocast("cpu", torch.bfloat16):
        assert_close(layer(grid).float(), want, atol=0.06, rtol=0)


@torch.no_grad()
def test_swin_t_matches_transformers_with_and_without_padding(swin_t, published_swin_logits):
    for images, want in published_swin_logits:
        assert (swin_t(images) - want).abs().max() < 1e-3


@torch.no_grad()
@pytest.mark.parametrize("size", [(24, 48), (24, 24), (27, 41), (50, 31)])
def test_a_small_random_swin_matches_transformers_stage_by_stage(size, tmp_path):
    config = transformers.SwinConfig(
        patch_size=2, embed_dim=6, depths=[2, 3, 2], num_heads=[2, 4, 8], window_size=3
    )
    oracle = transformers.SwinForImageClassification(config).eval()
    inject(oracle)
    oracle.save_pretrained(tmp_path)
    model = Swin(SwinConfig(2, 6, (2, 3, 2), heads=2, window=3, classes=2))
    load_weights(model, read_weights(tmp_path / "model.safetensors"))
    images, stages = torch.randn(3, 3, *size), []
    for stage in oracle.swin.encoder.layers:
        stage.blocks[-1].register_forward_hook(lambda _, __, output: stages.append(output[0]))
    assert_close(model(images), oracle(images).logits, atol=1e-4, rtol=0)
    for ours, theirs in zip(model.pyramid(images), stages, strict=True):
        assert_close(ours.flatten(2).mT, theirs, atol=1e-3, rtol=0)


def test_the_cifar_swin_has_four_stages_and_a_small_image_leaves_it_unchanged():
    model, images = Swin(CIFAR_SWIN), torch.randn(2, 3, 32, 32)
    shapes = [tuple(stage.shape[1:]) for stage in model.pyramid(images)]
    assert shapes == [(24, 16, 16), (48, 8, 8), (96, 4, 4), (192, 2, 2)]
    before = model(images)
    assert model(images[..., :3, :5]).isfinite().all()
    assert torch.equal(model(images), before)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: SwinConfig.named("XL"), "choose from T, S, B, L"),
        (lambda: SwinConfig(heads=5), "5 heads do not divide"),
        (lambda: SwinConfig(depths=()), "at least 1"),
        (lambda: SwinConfig(window=0), "at least 1"),
        (lambda: Swin(CIFAR_SWIN)(torch.zeros(3, 32, 32)), "for one image"),
    ],
)
def test_bad_sizes_are_explained(make, message):
    with pytest.raises(CourseError, match=message):
        make()
