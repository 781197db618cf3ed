"""Every quick command, on a usual input and on one ten times larger, from start to exit."""

from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbgrader.api import Grade, Gradebook

from benchmarks.grading import STOCK, attempt, copy_course, hand_in, timed

CHAPTER = "03-positions"


def class_of(root: Path, students: int) -> dict[str, float]:
    copy_course(root, CHAPTER)
    (exchange := root / "exchange").mkdir()
    with (root / "nbgrader_config.py").open("a") as settings:
        settings.write(f"c.Exchange.root = {str(exchange)!r}\n")
    times = {"release_assignment": timed(root, "nbgrader", "release_assignment", CHAPTER)}
    source = nbformat.read(root / "solutions" / CHAPTER / f"{CHAPTER}.ipynb", as_version=4)
    for number in range(students):  # as `nbgrader submit` would leave them
        hand_in(root, "draft", CHAPTER, attempt(source, number))
        entry = exchange / f"vitcourse/inbound/s{number}+{CHAPTER}+2020-01-01 00:00:00.0 UTC+x"
        (root / "submitted/draft" / CHAPTER).rename(entry)
        (entry / "submission_secret.txt").write_text(f"secret {number}")
    times["collect"] = timed(root, "nbgrader", "collect", CHAPTER)
    times["vitcourse autograde"] = timed(root, "vitcourse", "autograde")
    times["vitcourse autograde, with nothing new"] = timed(root, "vitcourse", "autograde")
    with Gradebook(f"sqlite:///{root}/gradebook.db") as gradebook:  # feedback needs every mark
        for grade in gradebook.db.query(Grade).filter_by(auto_score=None):
            grade.manual_score, grade.needs_manual_grade = 2, False
        gradebook.db.commit()
    for step in ("generate_feedback", "release_feedback"):
        times[step] = timed(root, "nbgrader", step, CHAPTER)
    times["export"] = timed(root, "nbgrader", "export")
    (root / "nbgrader_config.py").write_text(STOCK, encoding="utf-8")
    stock = timed(root, "nbgrader", "generate_feedback", CHAPTER, "--force")
    return times | {"generate_feedback, by stock nbgrader": stock}


def one_notebook(root: Path, copies: int) -> float:
    """The solved chapter, padded with its own answers to about that many times its cells."""
    source = nbformat.read(f"solutions/{CHAPTER}/{CHAPTER}.ipynb", as_version=4)
    notebook = attempt(source, 0)
    own = [cell for cell in notebook.cells if cell.metadata.get("nbgrader", {}).get("solution")]
    code = [cell.source for cell in own if cell.cell_type == "code"] * (5 * (copies - 1))
    notebook.cells += map(nbformat.v4.new_code_cell, code)
    nbformat.write(notebook, file := root / "mine.ipynb")
    return timed(Path.cwd(), "vitcourse", "grade", str(file))


def main() -> None:
    with TemporaryDirectory() as folder:
        root = Path(folder)
        usual, large = class_of(root / "a", 30), class_of(root / "b", 300)
        print("| Command | 30 students | 300 students |\n| --- | ---: | ---: |")
        for name, seconds in usual.items():
            print(f"| {name} | {seconds:.1f} s | {large[name]:.1f} s |")
        print(f"\ngrade: {one_notebook(root, 1):.1f} s, and {one_notebook(root, 10):.1f} s")
        labs = timed(root / "a", "nbgrader", "generate_assignment", "lab-*")
        print(f"generate_assignment, for the six labs: {labs:.1f} s")
        edition = ("release", str(root / "edition"), "--url", "https://example.org/course")
        for command in [("--help",), ("init", folder), ("recipes",), ("download",), edition]:
            print(f"{command[0]}: {timed(Path.cwd(), 'vitcourse', *command):.1f} s")
