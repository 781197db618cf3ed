"""What stock nbgrader lets an instructor write, and what of it reaches students."""

import shutil
import sys
import zipfile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from tests import course
from tests.course import ROOT, cell, run
from tests.grading.term import NAME, RIGHT, WRONG, graded_cell
from vitcourse.exercises import student_edition
from vitcourse.exercises.cells import read_source
from vitcourse.grading.keeping.standings import FLAGGED, GRADED, PENDING, WAITING
from vitcourse.publishing.execution import outputs_of

SCHEME = "=== BEGIN MARK SCHEME ===\nsecret ![](attachment:key.png)\n=== END MARK SCHEME ==="


def add(term, *cells):
    notebook = read_source(term.file)
    notebook.cells += cells
    nbformat.write(notebook, term.file)


def released(term):
    return (term.root / "notebooks" / NAME / f"{NAME}.ipynb").read_text()


def test_no_scheme_or_trace_of_an_answer_is_released_and_a_task_waits_for_its_mark(term):
    task = graded_cell(
        "plot", f"Draw it.\n{SCHEME}", new_markdown_cell, task=True, locked=True, points=4
    )
    task.attachments = {"key.png": {"image/png": "secret"}}
    shown = new_code_cell("double(1)", outputs=[new_output("stream", text="secret")])
    add(term, task, shown)
    term.edit("question", f"Why?\n{SCHEME}")
    term.generate()
    assert "Draw it." in released(term) and "secret" not in released(term)
    term.hand_in()
    term.autograde()
    assert term.result() == (2, WAITING) and str(term.graded()).count("secret") >= 2
    term.mark("plot", 4)
    term.feedback()
    assert term.result() == (6, GRADED) and "secret" not in term.page()


@pytest.mark.parametrize(
    "source",
    [
        "### BEGIN HIDDEN TEST\nsecret\n### END HIDDEN TEST",
        "### begin hidden tests\nsecret\n### end hidden tests",
        "secret\n### END HIDDEN TESTS",
        "### BEGIN HIDDEN TESTS\nsecret",
        "### BEGIN MARKING SCHEME\nsecret\n### END MARKING SCHEME",
        "### BEGIN SOLUTION\nsecret\n### END SOLUTION",
        "### HASHED AUTOTEST secret",
    ],
)
def test_a_region_that_is_marked_wrongly_is_not_released(term, source):
    before = released(term)
    term.edit("double-test", source)
    assert "hw was not generated" in term.generate(ok=False) and released(term) == before


@pytest.mark.parametrize(
    ("name", "text"), [("hw.html", "x * 2"), ("old/a.py", "### BEGIN SOLUTION")]
)
def test_a_copy_of_the_solutions_beside_the_source_is_not_released(term, name, text):
    (file := term.file.parent / name).parent.mkdir(exist_ok=True)
    file.write_text(text)
    assert "looks like a copy of the solutions" in term.generate(ok=False)
    assert not (term.root / "notebooks" / NAME / name).exists()


def test_removing_a_graded_cell_leaves_the_release_and_the_marks(term):
    term.hand_in()
    term.autograde()
    before, whole, notebook = released(term), term.file.read_bytes(), read_source(term.file)
    notebook.cells.pop()
    nbformat.write(notebook, term.file)
    assert "why cannot be added, removed or renamed" in term.generate(ok=False)
    assert "give it 0 points" in term.autograde(ok=False)
    assert released(term) == before and term.result() == (None, PENDING)
    term.file.write_bytes(whole)
    add(term, graded_cell("aside", "1 + 1", locked=True))
    term.generate()
    term.autograde()
    assert term.result() == (2, GRADED)


@pytest.mark.parametrize(
    ("test", "right", "wrong"),
    [
        ("score = 0\nfor x in (2, 3): score += double(x) == 2 * x\nscore", 2, 1),
        ("torch.tensor(0.5) * (double(3) == 6)", 0.5, 0),
        ("double(3) == 6", 2, 0),
        ("assert double(3) == 6\n7;", 2, 0),
        ("%time assert double(3) == 6", 2, 0),
        (
            "import inspect\nlist(inspect.signature(double).parameters) == ['x'] * (double(0) + 1)",
            2,
            0,
        ),
        ("import inspect\nassert '*' in inspect.getsource(double)", 2, 0),
        ("import numpy as np\nnp.testing.assert_allclose(double(np.arange(3)), [0, 2, 4])", 2, 0),
        ("try: double(None)\nexcept TypeError: assert callable(double) and double(1) == 2", 2, 0),
    ],
)
def test_a_test_in_any_usual_style(term, test, right, wrong):
    term.edit("double-test", test)
    term.hand_in("right", double=RIGHT)
    term.hand_in("wrong", double=WRONG)
    term.autograde()
    assert (term.result("right"), term.result("wrong")) == ((right, GRADED), (wrong, GRADED))


def test_a_test_that_ends_in_more_than_its_points_gives_no_mark(term):
    term.edit("double-test", "double(5)")
    term.hand_in()
    assert "ends in 10" in term.autograde(ok=False) and term.result() == (None, FLAGGED)


@pytest.mark.parametrize(
    "setup", ["from math import *", "%matplotlib inline\nfrom math import floor"]
)
def test_any_set_up_cell_serves_answers_and_tests(term, setup):
    term.edit("setup", setup)
    term.edit("double-test", "assert double(2.5) == floor(5.5)")
    term.hand_in(
        "ada", new_code_cell("floor = floor(0.5)"), double="def double(x): return floor(2 * x)"
    )
    term.autograde()
    assert term.result() == (2, GRADED)


@pytest.mark.parametrize(
    "test",
    [
        "own = double\ndel double\ntry: quadruple(1)\nexcept NameError: pass\n"
        "else: raise AssertionError\nfinally: double = own",
        "from unittest.mock import patch\nwith patch('__main__.double') as mock:\n"
        "    quadruple(1)\nassert mock.call_count == 2",
    ],
)
def test_a_test_may_ask_whether_one_answer_uses_another(term, test):
    uses = "def quadruple(x): return double(double(x))"
    add(
        term,
        graded_cell("quadruple", uses, solution=True),
        graded_cell("uses", test, grade=True, points=1),
        graded_cell("after", "assert quadruple(double(1)) == 8", grade=True, points=4),
    )
    term.hand_in("ada", quadruple=uses)
    term.hand_in("bo", quadruple="def quadruple(x): return 4 * x")
    term.autograde()
    assert (term.result("ada"), term.result("bo")) == ((7, GRADED), (6, GRADED))


def test_a_test_may_go_on_from_an_earlier_one_that_failed(term):
    model = "### BEGIN SOLUTION\nclass Box:\n    size = 1\n### END SOLUTION"
    add(
        term,
        graded_cell("box", model, solution=True),
        graded_cell("first", "box = Box()\nassert box.size == 1", grade=True, points=1),
        graded_cell("second", "assert isinstance(box, Box)", grade=True, points=4),
    )
    term.hand_in("ada", new_code_cell("print(1)"), box="class Box:\n    size = 2")
    term.autograde()
    assert term.result() == (6, GRADED)


def test_the_assignment_s_files_replace_a_student_s_unless_they_are_to_be_edited(term):
    (term.file.parent / "factor.txt").write_text("2")
    (term.file.parent / "mine.py").write_text("def half(x): ...")
    term.set("c.Autograde.exclude_overwriting = {'hw': ['mine.py']}")
    term.edit("double-test", "import mine\nassert mine.half(double(3)) == 3")
    folder = term.hand_in(double="def double(x): return int(open('factor.txt').read()) * x")
    (folder / "factor.txt").write_text("5")
    (folder / "mine.py").write_text("def half(x): return x / 2")
    term.autograde()
    assert term.result() == (2, GRADED)
    (term.file.parent / "factor.txt").write_text("3")
    assert term.result() == (None, PENDING)


def test_an_assignment_may_have_several_notebooks_of_an_older_format(term):
    second = read_source(term.file)
    second.cells, second.nbformat_minor = second.cells[:3], 4
    for each in second.cells:
        del each["id"]
        each.metadata.nbgrader.grade_id += "-2"
        each.source = each.source.replace("double", "twice")
    nbformat.write(second, term.file.with_name("more.ipynb"))
    term.generate()
    answered = nbformat.read(term.root / "notebooks/hw/more.ipynb", 4)
    answered.cells[1].source = RIGHT.replace("double", "twice")
    for student in ("ada", "bo"):
        term.hand_in(student)
    course.hand_in(term.root, "ada", NAME, answered, "part two.ipynb")
    term.autograde()
    assert (term.result("ada"), term.result("bo")) == ((4, GRADED), (2, GRADED))


def test_an_assignment_s_files_reach_students_by_every_route(term, tmp_path):
    (term.file.parent / "data").mkdir()
    (term.file.parent / "data/factor.txt").write_text("2")
    term.generate()
    for name in ("pyproject.toml", "constraints.txt", "LICENSE", "environment.yml"):
        shutil.copy(ROOT / name, term.root)
    shutil.copytree(ROOT / "vitcourse", term.root / "vitcourse")
    student_edition.write(term.root, edition := tmp_path / "edition", "https://example.org/a")
    run(sys.executable, "-m", "build", "--no-isolation", "--wheel", "--outdir", tmp_path, edition)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(installed := tmp_path / "installed")
    run(sys.executable, "-m", "vitcourse", "init", tmp_path / "work", cwd=installed)
    first = cell(nbformat.read(edition / "notebooks/hw/hw.ipynb", 4), "colab").source
    fetch = "; ".join(line.strip() for line in first.splitlines() if "fetch_support_files" in line)
    run(sys.executable, "-c", fetch, cwd=installed)
    for folder in (
        term.root / "notebooks/hw",
        edition / "notebooks/hw",
        tmp_path / "work/hw",
        installed,
    ):
        assert (folder / "data/factor.txt").read_text() == "2"

    demo = new_code_cell(
        "print(open('data/factor.txt').read())", id="x", metadata={"tags": ["demo"]}
    )
    sources = {NAME: nbformat.v4.new_notebook(cells=[demo])}
    assert outputs_of(sources, term.root / "solutions", tmp_path)[NAME]["x"][0]["text"] == "2\n"
