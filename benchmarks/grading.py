"""Grading 30 submissions of a chapter, beside stock nbgrader at its best. Scores must agree."""

import csv
import shutil
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

from vitcourse.exercises.cells import for_students, is_answer

CHAPTERS, STUDENTS = ("01-patches", "05-encoder"), 30
STOCK = """c = get_config()
c.CourseDirectory.course_id = "vitcourse"
c.CourseDirectory.source_directory = "solutions"
c.Execute.skip_cells_with_tag = "demo"
c.Execute.shutdown_kernel = "immediate"
"""


def spoilt(answer: str) -> str:
    return answer.replace("return ", "return 1, ")


def attempt(source: nbformat.NotebookNode, student: int) -> nbformat.NotebookNode:
    """In turn: all right, every second answer wrong, and blank."""
    notebook = for_students(source)
    pairs = [p for p in zip(notebook.cells, source.cells, strict=True) if is_answer(p[0])]
    for place, (mine, model) in enumerate(pairs if student % 3 < 2 else []):
        wrong = student % 3 and place % 2
        mine.source = spoilt(model.source) if wrong else model.source
    return notebook


def timed(root: Path, *command: str) -> float:
    started = time.perf_counter()
    subprocess.run(command, cwd=root, check=True, capture_output=True)
    return time.perf_counter() - started


def copy_course(root: Path, chapters: str, stock: bool = False) -> None:
    shutil.copytree("solutions", root / "solutions")
    settings = STOCK if stock else Path("nbgrader_config.py").read_text(encoding="utf-8")
    (root / "nbgrader_config.py").write_text(settings, encoding="utf-8")
    timed(root, "nbgrader", "generate_assignment", chapters)


def hand_in(root: Path, student: str, chapter: str, notebook: nbformat.NotebookNode) -> None:
    (folder := root / "submitted" / student / chapter).mkdir(parents=True)
    nbformat.write(notebook, folder / f"{chapter}.ipynb")


def prepare(root: Path, chapter: str, stock: bool) -> None:
    copy_course(root, chapter, stock)
    source = nbformat.read(root / "solutions" / chapter / f"{chapter}.ipynb", as_version=4)
    for student in range(STUDENTS):
        hand_in(root, f"s{student:03}", chapter, attempt(source, student))


def scores(root: Path) -> dict[tuple[str, str], str]:
    """By student and chapter, as `nbgrader export` gives them."""
    timed(root, "nbgrader", "export")
    with (root / "grades.csv").open(encoding="utf-8") as file:
        return {(r["student_id"], r["assignment"]): r["score"] for r in csv.DictReader(file)}


def main() -> None:
    print("| Chapter | Stock | `nbgrader autograde` | `vitcourse autograde --jobs 2` |")
    print("| --- | ---: | ---: | ---: |")
    for chapter in CHAPTERS:
        with TemporaryDirectory() as folder:
            stock, ours, parallel = roots = [Path(folder, name) for name in "abc"]
            for root in roots:
                prepare(root, chapter, stock=root is stock)
            base, *times = (
                timed(stock, "nbgrader", "autograde", chapter),
                timed(ours, "nbgrader", "autograde", chapter),
                timed(parallel, "vitcourse", "autograde", chapter, "--jobs", "2"),
            )
            if not scores(stock) == scores(ours) == scores(parallel):
                raise SystemExit(f"The scores for {chapter} differ.")
        cells = " | ".join(f"{taken:.1f} s ({base / taken:.1f}x)" for taken in times)
        print(f"| {chapter} | {base:.1f} s | {cells} |", flush=True)
