"""What the prose says about the recorded runs. If one of these fails, rewrite the prose."""

from statistics import mean

import pytest

from vitcourse import records
from vitcourse.training.recipes import POOL_RATES


def score(recipe, validation=False):
    return mean(records.accuracies(recipe, validation))


def test_chapter_03_on_positions():
    assert score("shapes-positions-none") == pytest.approx(25, abs=2)
    assert score("shapes-positions-1d") > 99
    tables = [score(f"cifar-positions-{kind}") for kind in ("1d", "2d", "sincos")]
    none = score("cifar-positions-none")
    assert none > 60 and round(mean(tables) - none) == 7 and max(tables) - min(tables) < 1
    assert records.load("cifar-positions-1d")[0].epochs == 2


def test_chapter_04_on_pooling():
    best, worst = {}, {}
    for pool in ("cls", "mean"):
        names = [f"cifar-pool-{pool}-{rate}" for rate in POOL_RATES]
        names.sort(key=lambda name: score(name, validation=True))
        worst[pool], best[pool] = score(names[0]), score(names[-1])
        assert best[pool] - worst[pool] >= 10
    assert round(best["mean"] - best["cls"]) == 4 and best["cls"] > worst["mean"]


def test_chapters_04_and_05_on_the_probe():
    recipes = ("cifar-probe-pretrained", "cifar-positions-1d", "cifar-probe-untrained")
    assert [round(score(recipe)) for recipe in recipes] == [92, 69, 32]
    (probe,) = records.load("cifar-probe-pretrained")
    assert (probe.train_size, probe.test_size) == (1000, 2000)
    assert score("cifar-quick") < score("cifar-probe-pretrained") - 10
