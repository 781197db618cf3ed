"""The stock nbgrader commands on a fresh copy of the course."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell

from tests import course
from tests.course import cell, run
from vitcourse.exercises.release import copy_notebooks

CHAPTER = "01-patches"


def untidy():
    """Right answers that warn, lean on an added cell and were copied, with a test deleted."""
    notebook = course.solved(CHAPTER)
    answer = cell(notebook, "patch-position")  # its hidden test has a variable called `places`
    helper = new_code_cell(
        "import warnings\ndef places(w, p):\n    warnings.warn('hm')\n    return w // p"
    )
    second = new_code_cell(answer.source.replace("width // patch", "places(width, patch)"))
    second.metadata = answer.metadata
    answer.source = "raise SystemError"
    place = notebook.cells.index(answer) + 1
    notebook.cells[place:place] = [helper, second]
    notebook.cells.remove(cell(notebook, "patchify-test"))
    return notebook


def mistaken():
    """A mistake that only a hidden test sees, and tags that would skip that test."""
    notebook = course.solved(CHAPTER)
    answer = cell(notebook, "patch-position")
    answer.source = answer.source.replace("width // patch", "height // patch")
    cell(notebook, "patch-position-test").metadata.tags = ["demo", "skip-execution"]
    cell(notebook, "written-cracks").source = ""
    return notebook


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    root = course.copy_of_course(tmp_path_factory.mktemp("course"))
    work = [("solved", c, course.solved(c)) for c in course.CHAPTERS]
    work += [("blank", c, course.release(c)) for c in course.CHAPTERS]
    work += [("untidy", CHAPTER, untidy()), ("mistaken", CHAPTER, mistaken())]
    for student, chapter, notebook in work:
        course.hand_in(root, student, chapter, notebook)
    run("nbgrader", "generate_assignment", "*", cwd=root)
    run("nbgrader", "autograde", "*", cwd=root)
    run("nbgrader", "export", cwd=root)
    return root


def score(root, student, chapter):
    return float(course.exported(root)[student, chapter]["score"])


@pytest.mark.parametrize("chapter", course.CHAPTERS)
def test_solved_gets_every_automatic_point_and_blank_gets_none(graded, chapter):
    assert score(graded, "solved", chapter) == course.automatic_points(chapter) > 0
    assert score(graded, "blank", chapter) == 0
    assert (graded / "autograded/blank" / chapter / f"{chapter}.ipynb").exists()


@pytest.mark.parametrize("chapter", course.CHAPTERS)
def test_the_committed_release_is_what_nbgrader_generates(graded, chapter):
    fresh = nbformat.read(graded / "notebooks" / chapter / f"{chapter}.ipynb", as_version=4)
    assert fresh == course.release(chapter), "run `make release`"


def test_marks_follow_the_answers_alone(graded):
    assert score(graded, "untidy", CHAPTER) == course.automatic_points(CHAPTER)
    assert score(graded, "mistaken", CHAPTER) == course.automatic_points(CHAPTER) - 1


def test_no_demo_runs_during_grading(graded):
    notebook = nbformat.read(graded / "autograded/solved" / CHAPTER / f"{CHAPTER}.ipynb", 4)
    assert cell(notebook, "patchify").execution_count
    assert cell(notebook, "patch-means").execution_count is None


def test_feedback_gives_the_message_but_not_the_hidden_test(graded):
    run("nbgrader", "generate_feedback", CHAPTER, "--student", "mistaken", cwd=graded)
    page = (graded / "feedback/mistaken" / CHAPTER / f"{CHAPTER}.html").read_text()
    assert "takes the length of a row from the height" in page
    assert "HIDDEN" not in page and course.squeezed("places = [") not in course.squeezed(page)


@pytest.mark.parametrize("folder", ["the instructor's", "a student's"])
def test_validate_skips_the_demos(folder, tmp_path):
    if folder == "a student's":
        copy_notebooks(tmp_path)
    else:
        course.copy_of_course(tmp_path)
    notebook = course.solved("00-why-patches")
    cell(notebook, "my-photo").source = "my_photo = 'missing.jpg'"  # the demo after it would fail
    nbformat.write(notebook, tmp_path / "mine.ipynb")
    assert "Not checked: the" in run("nbgrader", "validate", "mine.ipynb", cwd=tmp_path).stdout


def test_a_corrected_test_and_new_points_apply_to_work_that_is_already_graded(tmp_path):
    root, chapter = course.copy_of_course(tmp_path), "01-patches"
    course.hand_in(root, "ada", chapter, course.solved(chapter))

    def score():
        course.run("nbgrader", "generate_assignment", chapter, cwd=root)
        course.run("vitcourse", "autograde", cwd=root)
        course.run("nbgrader", "export", cwd=root)
        return float(course.exported(root)["ada", chapter]["score"])

    before, source = score(), course.source(chapter)
    course.cell(source, "patchify-test").metadata.nbgrader.points += 10
    (stricter := course.cell(source, "unpatchify-test")).source += "\ncheck.that(False, 'No.')"
    nbformat.write(source, root / "solutions" / chapter / f"{chapter}.ipynb")
    assert score() == before + 10 - stricter.metadata.nbgrader.points


def test_the_export_subtracts_a_late_penalty_from_late_work_alone(tmp_path):
    root = course.copy_of_course(tmp_path)
    with (root / "nbgrader_config.py").open("a") as settings:
        settings.write('c.LateSubmissionPlugin.penalty_method = "zero"\n')
    run("nbgrader", "generate_assignment", CHAPTER, cwd=root)
    due = ("--duedate", "2020-02-01 17:00:00 UTC")
    run("nbgrader", "db", "assignment", "add", CHAPTER, *due, cwd=root)
    for student, hour in (("early", 16), ("late", 18)):
        file = course.hand_in(root, student, CHAPTER, course.solved(CHAPTER))
        file.with_name("timestamp.txt").write_text(f"2020-02-01 {hour}:00:00 UTC")
    run("vitcourse", "autograde", cwd=root)
    run("nbgrader", "export", cwd=root)
    rows, full = course.exported(root), course.automatic_points(CHAPTER)
    columns = ("raw_score", "late_submission_penalty", "score")
    assert [float(rows["early", CHAPTER][name]) for name in columns] == [full, 0, full]
    assert [float(rows["late", CHAPTER][name]) for name in columns] == [full, full, 0]
