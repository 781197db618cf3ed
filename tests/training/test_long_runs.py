"""Resuming, several processes, and fine-tuning on a folder."""

import sys
from dataclasses import replace

import pytest
import torch
from PIL import Image
from torch.testing import assert_close

from tests.course import ROOT, run
from tests.training.test_loop import CONFIG, SETTINGS, tinted
from vitcourse import CourseError, ViT, load_model, load_photo, normalise, records
from vitcourse.data.dataset import Dataset
from vitcourse.models.pretrained import CHECKPOINTS
from vitcourse.training import ranks, recipes
from vitcourse.training.head_start import head_start
from vitcourse.training.loop import train
from vitcourse.training.resume import Snapshots


def trained(settings, **options):
    torch.manual_seed(0)
    data, model = Dataset("tints", ("r", "g", "b"), tinted(200), tinted(30), ""), ViT(CONFIG)
    with head_start(model, data.train.images):
        return model, train(model, data, settings, **options)


def test_an_interrupted_run_ends_exactly_as_an_unbroken_one(tmp_path):
    settings = replace(SETTINGS, flip=True, shift=1, patches=(0.5, 0.75, 1))
    want, whole = trained(settings)
    reported = []

    def stop_each_time_until_40(history):
        reported.append(len(history.losses))
        if reported[-1] < 40:
            raise KeyboardInterrupt

    def attempt():
        return trained(
            settings, report=stop_each_time_until_40, snapshots=Snapshots(tmp_path / "run", 0)
        )

    for _ in range(3):  # in the middle of an epoch twice, then between two
        with pytest.raises(KeyboardInterrupt):
            attempt()
    got, resumed = attempt()
    assert reported == [10, 20, 30, 40, 48, 48] and resumed.losses == whole.losses
    assert_close(got.state_dict(), want.state_dict(), rtol=0, atol=0)


PLAIN = replace(SETTINGS, epochs=1, optimiser="adamw", adam_rate=1e-3, bf16=False)
SCRIPT = """import sys, torch
from tests.training.test_long_runs import PLAIN, ranks, trained
with ranks.joined():
    model, history = trained(PLAIN)
    torch.save((model.head.weight, history.losses), f"{sys.argv[1]}/{ranks.rank()}")
"""


def test_two_processes_each_take_half_a_batch_and_learn_what_one_would(tmp_path):
    launch = (
        "torchrun",
        "--nproc-per-node=2",
        "--standalone",
        "--local-addr=127.0.0.1",
        "--no-python",
    )
    run(*launch, sys.executable, "-c", SCRIPT, tmp_path, cwd=ROOT)
    alone, history = trained(PLAIN)
    (first, losses), (second, others) = (torch.load(tmp_path / rank) for rank in "01")
    assert_close(first, second, rtol=0, atol=0)
    assert_close(first, alone.head.weight, rtol=0, atol=1e-5)
    assert losses != others
    assert_close(torch.tensor([losses, others]).mean(0), torch.tensor(history.losses))


def test_a_batch_that_cannot_be_shared_evenly_is_refused(monkeypatch):
    monkeypatch.setattr(ranks, "count", lambda: 3)
    with pytest.raises(CourseError, match="3 processes cannot share a batch of 128"):
        ranks.own_share(torch.arange(128))


def test_finetuning_a_folder_gives_a_model_that_names_its_classes(vit_ti16, tmp_path):
    for name in ("cat", "rocket"):
        (tmp_path / "my set" / name).mkdir(parents=True)
        for shrink in range(3):
            pixels = (255 * load_photo(name, (200 - 30 * shrink, 180))).byte().permute(1, 2, 0)
            Image.fromarray(pixels.numpy()).save(tmp_path / "my set" / name / f"{shrink}.JPG")
    command = ("vitcourse", "train", "finetune", "--data", "my set")
    run(*command, cwd=tmp_path)
    assert records.read(tmp_path / "runs/finetune-my set.seed0.json").train_size == 4
    model, classes = load_model(tmp_path / "runs/finetune-my set.seed0.safetensors")
    photos = normalise(torch.stack([load_photo("rocket"), load_photo("cat")]))
    assert [classes[k] for k in model(photos).argmax(1)] == ["rocket", "cat"]
    assert not torch.equal(model.blocks[0].mlp.fc1.weight, vit_ti16.blocks[0].mlp.fc1.weight)
    assert "holds an earlier model" in run(*command, cwd=tmp_path, ok=False).stderr


def test_misplaced_folders_and_files_are_explained(tmp_path):
    with pytest.raises(CourseError, match="use `finetune`"):
        recipes.named("cifar-quick", tmp_path)
    assert "--data" in run("vitcourse", "train", "finetune", cwd=tmp_path, ok=False).stderr
    with pytest.raises(CourseError, match="not saved by this version"):
        load_model(CHECKPOINTS["resnet18"].fetch())
