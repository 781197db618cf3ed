"""Courses as earlier releases left them.

Each archive was made by that release's own commands, on chapter 01. Three students handed in right
code and a written answer, which was given 2 points and a comment. `bo`'s first test was overridden
with 1. `cy` has since handed in another written answer, which has not been graded.
"""

import shutil
from pathlib import Path

import pytest

from tests import course
from tests.course import run
from tests.grading.term import Term
from vitcourse.grading import UPGRADE
from vitcourse.grading.keeping.standings import GRADED, PENDING, WAITING

CHAPTER, STUDENTS = "01-patches", ("ada", "bo", "cy")


@pytest.fixture(params=["8aaa932", "8980a1b"])
def root(request, tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("earlier") / f"{request.param}.zip", tmp_path)
    shutil.copytree(course.ROOT / "solutions" / CHAPTER, tmp_path / "solutions" / CHAPTER)
    return tmp_path


def test_the_work_is_graded_again_once_and_keeps_its_manual_marks(root):
    term = Term(root, name=CHAPTER)
    assert {term.result(student) for student in STUDENTS} == {(None, PENDING)}
    said = term.autograde()
    results = [term.result(student) for student in STUDENTS]
    assert results == [(16, GRADED), (13, GRADED), (14, WAITING)]
    assert said.count("->") == 1 and "cy, 01-patches, written-cracks: 2 -> no mark" in said
    term.feedback()
    assert "Nearly." in term.page()
    graded = root / "autograded/ada" / CHAPTER / f"{CHAPTER}.ipynb"
    written = graded.stat().st_mtime_ns
    term.autograde()
    assert graded.stat().st_mtime_ns == written


def test_a_mark_whose_graded_copy_is_gone_is_kept_and_waits(root):
    shutil.rmtree(root / "autograded")
    term = Term(root, name=CHAPTER)
    term.autograde()
    assert term.result() == (16, WAITING)


def test_marks_and_feedback_are_still_there_without_the_submissions(root):
    shutil.rmtree(root / "submitted")
    term = Term(root, name=CHAPTER)
    term.feedback()
    assert term.result() == (16, GRADED) and "<strong>784</strong>" in term.page()
    assert "HIDDEN" not in term.page() and "Marking scheme" not in term.page()


@pytest.mark.parametrize("command", ["nbgrader", "vitcourse"])
def test_its_settings_stop_with_the_upgrade_step(root, command):
    before = sorted(root.glob("autograded/*/*/*"))
    shutil.copytree(root / "submitted/ada", root / "submitted/new")
    assert UPGRADE in run(command, "autograde", CHAPTER, cwd=root, ok=False).stderr
    assert sorted(root.glob("autograded/*/*/*")) == before
