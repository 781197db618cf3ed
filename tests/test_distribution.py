"""What students are given: the release, the wheel and the command."""

import ast
import os
import sys
import zipfile

import nbformat
import pytest

from tests import course
from tests.course import ROOT, run

# Each row may import only from the rows after it.
LAYERS = [
    {"__main__"},
    {"cli"},
    {"study"},
    {"grading", "publishing", "figures"},
    {"training"},
    {"models", "data", "exercises"},
    {"records"},
    {"storage"},
    {"errors"},
]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT)
    return next(folder.glob("*.whl"))


def test_the_search_for_leaks_finds_them_in_the_sources():
    texts = [nbformat.writes(course.source(chapter)) for chapter in course.CHAPTERS]
    found = course.leaks(texts)
    assert "wide_tokens=97" in found and set(found) == course.secrets()


def test_the_release_holds_no_answer_test_or_key():
    files = [file for file in (ROOT / "notebooks").rglob("*") if file.is_file()]
    assert len(files) == len(course.CHAPTERS)
    assert course.leaks(file.read_text(encoding="utf-8") for file in files) == []


def test_the_wheel_holds_the_release_and_no_answer_test_or_key(wheel):
    with zipfile.ZipFile(wheel) as archive:
        texts = {name: archive.read(name).decode() for name in archive.namelist()}
    assert all(f"vitcourse/notebooks/{c}/{c}.ipynb" in texts for c in course.CHAPTERS)
    assert "vitcourse/figures/views.js" in texts
    assert course.leaks(texts.values()) == []


def test_init_works_from_the_wheel_and_never_overwrites(wheel, tmp_path):
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
    command = (sys.executable, "-c", "from vitcourse.cli import main; main()", "init", "../my wörk")
    run(*command, cwd=tmp_path / "site")
    first, second, *_ = files = sorted(tmp_path.glob("my wörk/*/*.ipynb"))
    assert [file.stem for file in files] == course.CHAPTERS
    first.write_text("my answers")
    second.unlink()
    run(*command, cwd=tmp_path / "site")
    assert first.read_text() == "my answers" and second.exists()


def test_the_command_starts_without_torch():
    done = run("vitcourse", "--help", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert "grade" in done.stdout and "typer" in done.stderr and "torch" not in done.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["train", "cifar"], "no recipe called 'cifar'"),
        (["grade", "missing.ipynb"], "Cannot open missing.ipynb"),
        (["init", "a-file"], "choose another path"),
    ],
)
def test_the_command_reports_bad_input_in_one_line(arguments, message, tmp_path):
    (tmp_path / "a-file").touch()
    done = run("vitcourse", *arguments, cwd=tmp_path, ok=False)
    assert message in done.stderr and done.stderr.count("\n") == 1


def test_imports_run_one_way():
    rows = {part: row for row, parts in enumerate(LAYERS) for part in parts}
    for file in (ROOT / "vitcourse").rglob("*.py"):
        own = file.relative_to(ROOT / "vitcourse").parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("vitcourse"):
                for used in node.module.split(".")[1:2] or [alias.name for alias in node.names]:
                    assert used == own or rows[used] > rows[own], f"{file} imports {used}"


@pytest.mark.slow
@pytest.mark.parametrize("route", ["wheel", "git"])
def test_a_student_s_install_draws_and_trains_without_the_book_or_test_tools(
    route, wheel, tmp_path
):
    home, chapter = tmp_path / "my cöurse", "03-positions"
    run(sys.executable, "-m", "venv", home / "env")
    tools, package = home / "env" / "bin", wheel if route == "wheel" else f"git+{ROOT.as_uri()}"
    there = {"cwd": home, "env": os.environ | {"PATH": f"{tools}:{os.defpath}"}}
    run(tools / "pip", "install", "-c", ROOT / "constraints.txt", package)
    run("vitcourse", "init", "work", **there)
    nbformat.write(course.solved(chapter), file := home / "work" / chapter / f"{chapter}.ipynb")
    run("jupyter-execute", "--inplace", file, **there)
    outputs = course.cell(nbformat.read(file, as_version=4), "train-on-shapes").outputs
    assert "of shapes test images" in str(outputs) and "image/png" in outputs[-1].data
    assert "12 of 12" in run("vitcourse", "grade", file, **there).stdout
    assert not (tools / "jupyter-book").exists()


@pytest.mark.slow
def test_a_fresh_clone_builds_the_book_with_no_local_data(tmp_path):
    run("git", "clone", ROOT, tmp_path / "clone")
    env = {name: value for name, value in os.environ.items() if name != "VITCOURSE_DATA"}
    run("make", "book", cwd=tmp_path / "clone", env=env)
    assert len(list(tmp_path.glob("clone/_build/html/notebooks/*/*.html"))) == len(course.CHAPTERS)
