"""Handing in through the exchange, with the stock commands. tests/hub has several accounts."""

import json
import shutil

import pytest

from tests import course

CHAPTER = "01-patches"
FILE = f"{CHAPTER}/{CHAPTER}.ipynb"


@pytest.fixture
def root(tmp_path):
    (tmp_path / "exchange").mkdir()
    (tmp_path / "student").mkdir()
    settings = (
        f"c.Exchange.root = {str(tmp_path / 'exchange')!r}\n"
        f"c.Exchange.cache = {str(tmp_path / 'cache')!r}\n"
        f"c.Exchange.assignment_dir = {str(tmp_path / 'student')!r}\n"
    )
    with (course.copy_of_course(tmp_path) / "nbgrader_config.py").open("a") as file:
        file.write(settings)
    for step in ("generate_assignment", "release_assignment", "fetch_assignment"):
        nbgrader(tmp_path, step)
    return tmp_path


def nbgrader(root, step, *options):
    return course.run("nbgrader", step, CHAPTER, *options, cwd=root).stderr


def test_entries_made_by_hand_neither_stop_collection_nor_gain_anything(root):
    nbgrader(root, "submit", "--student", "honest")
    (honest,) = (inbound := root / "exchange/vitcourse/inbound").iterdir()

    def copy(student, time=None):
        return shutil.copytree(honest, inbound / f"{student}+{CHAPTER}+{time or stated}+x")

    stated = honest.name.split("+")[2]
    (link := copy("link") / f"{CHAPTER}.ipynb").unlink()
    link.symlink_to(root / "solutions" / FILE)
    copy("future", "2999-01-01 00:00:00.000000 UTC")
    copy("nonsense", "yesterday")
    (copy("unfinished") / "submission_secret.txt").unlink()
    (copy("early", "2001-01-01 00:00:00.000000 UTC") / "timestamp.txt").write_text("soon")

    said = nbgrader(root, "collect")
    assert sorted(folder.name for folder in (root / "submitted").iterdir()) == ["early", "honest"]
    assert said.count("Set aside") == 4 and len(list(inbound.iterdir())) == 6
    times = [
        (root / f"submitted/{s}/{CHAPTER}/timestamp.txt").read_text() for s in ("honest", "early")
    ]
    assert stated == times[0] <= times[1]


def test_the_last_submission_counts_until_its_feedback_is_out_under_any_name(root):
    mine, collected = root / "student" / FILE, root / "submitted/ada" / CHAPTER
    nbgrader(root, "submit", "--student", "ada")
    nbgrader(root, "collect")
    mine = mine.rename(mine.with_name("x (1).ipynb"))
    for step in ("submit", "collect", "autograde", "generate_feedback", "release_feedback"):
        nbgrader(root, step, *["--student", "ada"] * (step == "submit"))
    nbgrader(root, "fetch_feedback")
    assert [page.name for page in mine.parent.glob("feedback/*/*")] == ["x (1).html"]

    mine.rename(mine.with_name("third.ipynb")).write_text(json.dumps(course.solved(CHAPTER)))
    nbgrader(root, "submit", "--student", "ada")
    assert "feedback has the quiz's answers" in nbgrader(root, "collect")
    assert [file.name for file in collected.glob("*.ipynb")] == ["x (1).ipynb"]
    shutil.rmtree(collected)
    nbgrader(root, "collect")
    assert (collected / "third.ipynb").exists()
    course.run("nbgrader", "export", cwd=root)  # before the new attempt has been graded
    row = course.exported(root)["ada", CHAPTER]
    assert not row["score"] and row["status"].startswith("not graded yet")
