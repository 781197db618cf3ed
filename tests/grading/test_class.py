"""An untidy class, through the stock commands and through `vitcourse autograde`."""

import shutil
import subprocess
import time

import nbformat
import pytest
from nbgrader.api import Grade, Gradebook

from tests import course
from tests.course import cell, run
from tests.grading.cases import CASES, CHAPTER, FILE, FULL, RIGHT, SCRIPT, answering


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    root = course.copy_of_course(tmp_path_factory.mktemp("released"))
    with (root / "nbgrader_config.py").open("a") as settings:
        settings.write("c.RunTests.timeout = 3\n")
    run("nbgrader", "generate_assignment", CHAPTER, cwd=root)
    return root


@pytest.fixture
def root(released, tmp_path):
    return shutil.copytree(released, tmp_path / "my cöurse")


def hand_in_cases(root):
    for student, case in CASES.items():
        for name, notebook in case.files.items():
            course.hand_in(root, student, CHAPTER, notebook, name)


def results(root):
    run("nbgrader", "export", cwd=root)
    return {student: row for (student, _), row in course.exported(root).items()}


def mark_written_answers(root):
    with Gradebook(f"sqlite:///{root}/gradebook.db") as gradebook:
        for grade in gradebook.db.query(Grade).filter_by(auto_score=None):
            grade.manual_score, grade.needs_manual_grade = 0, False
        gradebook.db.commit()


@pytest.fixture(scope="module")
def stock(released, tmp_path_factory):
    root = shutil.copytree(released, tmp_path_factory.mktemp("stock") / "course")
    hand_in_cases(root)
    run("nbgrader", "db", "student", "add", "absent", cwd=root)
    run("nbgrader", "autograde", CHAPTER, cwd=root, ok=False)  # some are flagged
    mark_written_answers(root)
    run("nbgrader", "generate_feedback", CHAPTER, cwd=root)
    results(root)
    return root


def feedback(root, student):
    return root / "feedback" / student / CHAPTER / f"{CHAPTER}.html"


@pytest.mark.parametrize("student", CASES)
def test_each_submission_gets_its_result(stock, student):
    case = CASES[student]
    row = course.exported(stock)["'=1+1" if student == "=1+1" else student, CHAPTER]
    if case.score is None:
        assert row["score"] == row["raw_score"] == "" and row["status"].startswith("flagged")
        assert all(words in row["status"] for words in case.says)
        return
    assert float(row["score"]) == case.score
    assert row["status"] == "graded"
    page = feedback(stock, student).read_text(encoding="utf-8")
    assert all(course.squeezed(words) in course.squeezed(page) for words in case.says)
    assert len(page) < 1e6 and SCRIPT not in page
    assert "HIDDEN" not in page and "places=[" not in course.squeezed(page)


def test_a_student_who_handed_in_nothing_is_missing(stock):
    row = course.exported(stock)["absent", CHAPTER]
    assert (row["score"], row["status"]) == ("0.0", "missing")


def test_our_command_gives_the_same_scores_and_sums_them_up(stock, root):
    hand_in_cases(root)
    run("nbgrader", "db", "student", "add", "absent", cwd=root)
    said = run("vitcourse", "autograde", "--jobs", 2, cwd=root, ok=False).stdout
    page = (root / "summary.html").read_text(encoding="utf-8")
    mark_written_answers(root)
    results(root)
    assert course.exported(root) == course.exported(stock)
    flagged = sum(case.score is None for case in CASES.values())
    assert f"{flagged} flagged, 1 missing" in said and "a.ipynb and b.ipynb" in said
    assert "<b>" not in page and "&lt;b&gt;" in page
    assert page.split("Hardest exercises")[1].split("<td>")[1] == "patch-position"


def test_a_resubmission_replaces_the_score_and_keeps_manual_marks(root):
    for student in ("crashes", "damaged", "mended", "same"):
        course.hand_in(root, student, CHAPTER, b"{" if student == "mended" else answering())
    run("nbgrader", "autograde", CHAPTER, cwd=root, ok=False)
    with Gradebook(f"sqlite:///{root}/gradebook.db") as gradebook:
        for student in ("crashes", "same"):
            grade = gradebook.find_grade("written-cracks", CHAPTER, CHAPTER, student)
            grade.manual_score, grade.needs_manual_grade = 2, False
        gradebook.db.commit()
    course.hand_in(root, "crashes", CHAPTER, answering("import os", "os._exit(1)"))
    course.hand_in(root, "damaged", CHAPTER, b"{")
    course.hand_in(root, "mended", CHAPTER, answering())
    run("nbgrader", "autograde", CHAPTER, cwd=root, ok=False)
    assert {s: (row["score"], row["status"][:7]) for s, row in results(root).items()} == {
        "crashes": (str(FULL - 1 + 2.0), "graded"),
        "damaged": ("", "flagged"),
        "mended": (str(FULL + 0.0), "waiting"),
        "same": (str(FULL + 2.0), "graded"),
    }


def test_a_killed_grader_keeps_what_it_finished_and_carries_on(root):
    for student, pause in {"a": 0, "b": 2, "c": 0}.items():
        course.hand_in(root, student, CHAPTER, answering(above=f"import time; time.sleep({pause})"))
    finished = root / "autograded/a" / CHAPTER / FILE
    with subprocess.Popen(
        ["nbgrader", "autograde", CHAPTER, "--Grader.jobs=1"], cwd=root
    ) as grader:
        while not finished.exists() and grader.poll() is None:
            time.sleep(0.02)
        grader.kill()
    assert [row["score"] for row in results(root).values()] == [str(FULL + 0.0), "", ""]
    written = finished.stat().st_mtime_ns
    run("vitcourse", "autograde", CHAPTER, cwd=root)
    assert [row["score"] for row in results(root).values()] == [str(FULL + 0.0)] * 3
    assert finished.stat().st_mtime_ns == written


def test_an_instructor_s_test_must_end_well_to_earn_its_marks(root):
    source = course.source(CHAPTER)
    swallowed = "import ipywidgets\nwith ipywidgets.Output():\n    assert False"
    tests = {"patchify": "torch.tensor(0)", "unpatchify": "1 == 2", "pad-to-fit": swallowed}
    for name, test in tests.items():
        cell(source, f"{name}-test").source = test
    nbformat.write(source, root / "solutions" / CHAPTER / FILE)
    run("nbgrader", "generate_assignment", CHAPTER, cwd=root)
    course.hand_in(root, "a", CHAPTER, answering())
    run("nbgrader", "autograde", CHAPTER, cwd=root)
    lost = sum(cell(source, f"{name}-test").metadata.nbgrader.points for name in tests)
    assert float(results(root)["a"]["score"]) == FULL - lost


def test_the_course_s_files_are_out_of_reach_and_slow_work_is_flagged(root):
    files = {"solutions": f"solutions/{CHAPTER}/{FILE}", "gradebook": "gradebook.db"}
    files["neighbour"] = f"submitted/solutions/{CHAPTER}/{FILE}"
    for student, file in files.items():
        notebook = answering(f"open({str(root / file)!r}, 'rb').close()", RIGHT)
        course.hand_in(root, student, CHAPTER, notebook)
    link = course.hand_in(root, "link", CHAPTER, answering()).with_name("notes.txt")
    link.symlink_to(root / files["solutions"])
    course.hand_in(root, "slow", CHAPTER, answering("while True: pass"))
    with (root / "nbgrader_config.py").open("a") as settings:
        settings.write("c.RunTests.notebook_timeout = 2\n")
    run("nbgrader", "autograde", CHAPTER, cwd=root, ok=False)
    rows = results(root)
    assert [float(rows[student]["score"]) for student in files] == [FULL - 1] * 3
    assert "is a link" in rows["link"]["status"] and "more than 2 s" in rows["slow"]["status"]


def test_without_confinement_a_class_is_graded_only_on_request(root, tmp_path, monkeypatch):
    (tmp_path / "pyseccomp.py").write_text("raise RuntimeError('Unable to find libseccomp')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")
    file = course.hand_in(root, "a", CHAPTER, answering("import os", "os._exit(0)"))
    for command in ("nbgrader", "vitcourse"):
        said = run(command, "autograde", CHAPTER, cwd=root, ok=False).stderr
        assert "Unable to find libseccomp" in said and "RunTests.confine = False" in said
    assert results(root)["a"]["status"] == "not graded yet"
    assert f"{FULL - 1:g} of {FULL:g}" in run("vitcourse", "grade", file, cwd=root).stdout
    run("nbgrader", "autograde", CHAPTER, "--RunTests.confine=False", cwd=root)
    assert float(results(root)["a"]["score"]) == FULL - 1
