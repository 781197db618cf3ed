import json

import nbformat
import pytest

from tests import course
from tests.chapters.answers import marked
from tests.course import cell, run
from vitcourse import CourseError
from vitcourse.grading.marking.self_study import grade

CHAPTER = "00-why-patches"


@pytest.fixture
def attempt(tmp_path):
    """Everything right but two quiz answers, renamed, and saved with a byte-order mark."""
    notebook = course.solved(CHAPTER)
    cell(notebook, "quiz-wide-tokens").source = "wide_tokens = 96"
    cell(notebook, "quiz-why-not-pixels").source = "why_not_pixels = B"
    file = tmp_path / "my copy (1).ipynb"
    file.write_text(nbformat.writes(notebook), encoding="utf-8-sig")
    return file


def test_a_notebook_is_scored_against_the_solutions(attempt):
    report = json.loads(run("vitcourse", "grade", attempt, "--json", cwd=course.ROOT).stdout)
    full = course.automatic_points(CHAPTER)
    assert (report["score"], report["max_score"], report["hidden_tests"]) == (full - 2, full, True)
    wrong, unquoted = [mark for mark in report["marks"] if not mark["score"]]
    assert wrong["name"] == "quiz-wide-tokens" and "CLS makes one token more" in wrong["message"]
    assert "'B' is not defined. Letters go in quotes." in unquoted["message"]


def test_without_solutions_it_runs_the_visible_tests_and_says_so(attempt):
    said = run("vitcourse", "grade", attempt, cwd=attempt.parent).stdout
    assert "8 of 8" in said and "only the visible tests ran" in said


def test_answers_are_found_when_ids_and_metadata_are_gone():
    notebook = course.solved(CHAPTER)
    for each in notebook.cells:
        each.metadata, each.id = {}, f"x{id(each)}"
    texts = [each.source for each in marked(CHAPTER, notebook).notebook.cells]
    test = texts.index(cell(course.source(CHAPTER), "attention-bill-test").source)
    assert texts[test - 1] == cell(course.source(CHAPTER), "attention-bill").source


def test_a_deleted_answer_is_not_filled_in_from_the_source():
    result = marked(CHAPTER, nbformat.v4.new_notebook())
    assert "BEGIN SOLUTION" not in str(result.notebook) and not any(result.scores.values())


def test_the_packages_and_files_that_a_notebook_names_come_with_it(tmp_path):
    (tmp_path / "tools").mkdir()
    (tmp_path / "tools/__init__.py").write_text("from second import one")
    (tmp_path / "second.py").write_text("one = int(open('one.txt').read())")
    (tmp_path / "one.txt").write_text("1")
    notebook = course.solved("01-patches")
    answer = cell(notebook, "patch-position")
    answer.source = "from tools import one\n" + answer.source.replace("(index,", "(one * index,")
    nbformat.write(notebook, file := tmp_path / "mine.ipynb")
    report = grade(file, course.ROOT / "solutions")
    assert report.score == report.max_score


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "Cannot open"),
        ('{"cells": [', "not a whole Jupyter notebook"),
        ("[1]", "not a whole Jupyter notebook"),
        ('{"nbformat": 4, "nbformat_minor": 5, "metadata": {}}', "not a whole Jupyter notebook"),
        (nbformat.writes(nbformat.v4.new_notebook()), "not a chapter of this course"),
    ],
)
def test_other_files_are_explained(content, message, tmp_path):
    if content:
        (tmp_path / "x.ipynb").write_text(content)
    with pytest.raises(CourseError, match=message):
        grade(tmp_path / "x.ipynb")


def test_a_wrong_solutions_folder_is_not_passed_over(attempt):
    with pytest.raises(CourseError, match="does not hold the chapter"):
        grade(attempt, attempt.parent)


def test_a_crash_in_a_hidden_test_quotes_the_student_s_line_and_no_other(tmp_path):
    notebook = course.solved("01-patches")
    course.cell(notebook, "patch-position").source = (
        "def patch_position(index, patch, height, width):\n"
        "    return divmod(index, 14 * (height == width))"
    )
    nbformat.write(notebook, file := tmp_path / "mine.ipynb")
    report = grade(file, course.ROOT / "solutions")
    (message,) = [mark.message for mark in report.marks if mark.message]
    assert "at `return divmod(index, 14 * (height == width))`" in message
    assert course.leaks([message]) == []
