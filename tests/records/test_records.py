import json
from dataclasses import replace

import pytest

from tests.course import run
from vitcourse import CourseError, records
from vitcourse.training import recipes, runs


def test_every_recipe_matches_its_records_and_no_record_is_left_over():
    assert runs.outdated() == [], "run `make records`"
    assert len(list(records.FOLDER.iterdir())) == sum(r.seeds for r in recipes.RECIPES.values())


def test_a_changed_recipe_outdates_its_records(monkeypatch):
    quick = recipes.RECIPES["cifar-quick"]
    changed = replace(quick, settings=replace(quick.settings, smoothing=0.123))
    monkeypatch.setitem(recipes.RECIPES, "cifar-quick", changed)
    assert runs.outdated() == [("cifar-quick", seed) for seed in range(3)]


def test_a_setting_newer_than_a_record_outdates_it_only_when_used():
    recipe = recipes.RECIPES["cifar-quick"]
    stored = runs.definition(recipe)
    del stored["settings"]["shift"]
    assert runs._matches(stored, recipe)
    assert not runs._matches(stored, replace(recipe, settings=replace(recipe.settings, shift=2)))


def test_cifar_records_share_one_data_set_and_its_whole_test_split():
    cifar = [records.read(file) for file in records.FOLDER.glob("cifar-*")]
    assert len({run.fingerprint for run in cifar}) == 1
    assert {run.test_size for run in cifar if "probe" not in run.recipe} == {10_000}


def test_the_command_repeats_a_recorded_run(tmp_path):
    run("vitcourse", "train", "shapes-positions-1d", "--seed", "1", cwd=tmp_path)
    new = records.read(tmp_path / "runs/shapes-positions-1d.seed1.json")
    old = records.load("shapes-positions-1d")[1]
    assert (new.fingerprint, new.parameters, new.seed) == (old.fingerprint, old.parameters, 1)
    assert new.test_accuracy == pytest.approx(old.test_accuracy, abs=0.03)


def test_damaged_newer_and_unknown_records_are_explained(tmp_path):
    file = tmp_path / "run.json"
    records.load("cifar-quick")[0].write(file)
    text = file.read_text()
    for content, message in [(text[:-9], "not a whole"), (json.dumps({"format": 99}), "newer")]:
        file.write_text(content)
        with pytest.raises(CourseError, match=message):
            records.read(file)
    with pytest.raises(CourseError, match="no recorded run of 'x'"):
        records.load("x")
