import pytest
import torch
import transformers
from safetensors.torch import save_file
from torch.testing import assert_close

import vitcourse
from vitcourse import CourseError, ViT, ViTConfig, load_photo, load_pretrained, normalise, storage
from vitcourse.data import imagenette
from vitcourse.exercises.check import inject
from vitcourse.models.checkpoints import load_weights, read_weights

TINY = ViTConfig((8, 12), 4, width=12, depth=2, heads=3, classes=7)


@torch.no_grad()
def test_vit_b16_matches_transformers_at_224_and_384(published_logits):
    model = load_pretrained("vit-b16")
    assert not model.training
    for images, want in published_logits:
        assert (model(images) - want).abs().max() < 1e-3


def test_a_small_random_model_matches_transformers_layer_by_layer(tmp_path):
    config = transformers.ViTConfig(
        image_size=(8, 12),
        patch_size=4,
        hidden_size=12,
        num_hidden_layers=2,
        num_attention_heads=3,
        intermediate_size=48,
        num_labels=7,
        layer_norm_eps=1e-6,
        attn_implementation="eager",
    )
    oracle = transformers.ViTForImageClassification(config).eval()
    inject(oracle)
    oracle.save_pretrained(tmp_path)
    model, images = ViT(TINY), torch.randn(5, 3, 8, 12)
    load_weights(model, read_weights(tmp_path / "model.safetensors"))
    want, got = (
        oracle(images, output_attentions=True, output_hidden_states=True),
        model.trace(images),
    )
    assert_close(model(images), want.logits, atol=1e-4, rtol=0)
    assert_close(got.attention, torch.stack(want.attentions), atol=1e-4, rtol=0)
    assert_close(got.embedded, want.hidden_states[0], atol=1e-4, rtol=0)
    assert_close(got.layers[0], want.hidden_states[1], atol=1e-4, rtol=0)


@torch.no_grad()
@pytest.mark.parametrize("name", ["vit-ti16", "resnet18"])
def test_the_smaller_checkpoints_name_the_sample_photos(name, request):
    model = request.getfixturevalue("vit_ti16") if name == "vit-ti16" else load_pretrained(name)
    images = normalise(torch.stack([load_photo("cat"), load_photo("coffee")]), name)
    cat, coffee = (vitcourse.imagenet_classes()[k] for k in model(images).argmax(1))
    assert cat in ("tabby", "tiger cat", "Egyptian cat")
    assert coffee == "espresso"


@torch.no_grad()
def test_vit_ti16_gets_its_reference_score_on_imagenette(vit_ti16):
    if not storage.local_copy(imagenette.ARCHIVE):
        pytest.skip("needs the Imagenette copy in VITCOURSE_DATA")
    test = vitcourse.load_dataset("imagenette", size=224).test[::2]
    if len(test) != 500:
        pytest.skip("the reference score is for the copy with 100 validation images a class")
    guesses = torch.cat([vit_ti16(normalise(batch)).argmax(1) for batch in test.images.split(50)])
    right = guesses == torch.tensor(imagenette.IMAGENET_LABELS)[test.labels]
    assert right.float().mean() == pytest.approx(0.730, abs=0.01)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda weights: weights.pop("norm.bias"), "norm.bias is missing"),
        (lambda weights: weights.update(extra=torch.zeros(1)), "extra has no place"),
        (
            lambda weights: weights.update(cls_token=torch.zeros(12)),
            r"\(12,\) where .*\(1, 1, 12\)",
        ),
    ],
)
def test_a_checkpoint_that_does_not_fit_changes_nothing(spoil, message):
    model, weights = ViT(TINY), ViT(TINY).state_dict()
    before = {name: tensor.clone() for name, tensor in model.state_dict().items()}
    spoil(weights)
    with pytest.raises(CourseError, match=message):
        load_weights(model, weights)
    assert_close(model.state_dict(), before)


def test_loaded_weights_are_copies():
    first, second = ViT(TINY), ViT(TINY)
    load_weights(second, first.state_dict())
    assert_close(second.head.weight, first.head.weight)
    assert second.head.weight.data_ptr() != first.head.weight.data_ptr()


def test_a_truncated_checkpoint_is_named(tmp_path):
    file = tmp_path / "cut.safetensors"
    save_file(ViT(TINY).state_dict(), file)
    file.write_bytes(file.read_bytes()[:-100])
    with pytest.raises(CourseError, match=r"cut\.safetensors is not a whole"):
        read_weights(file)


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(CourseError, match="'vit-b': choose from vit-ti16, vit-b16"):
        load_pretrained("vit-b")
