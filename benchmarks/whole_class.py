"""300 students on all nine chapters: time, memory as it goes, and every score."""

import contextlib
import random
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import psutil

from benchmarks.grading import copy_course, hand_in, scores, spoilt, timed
from vitcourse.exercises.cells import for_students, is_test

STUDENTS = 300


def prepare(root: Path) -> dict[tuple[str, str], float]:
    """Each answer is drawn right, wrong or blank. Returns the points of the right ones."""
    draw, expected = random.Random(0), {}
    copy_course(root, "0*")
    for file in sorted(root.glob("solutions/0*/*.ipynb")):
        source = nbformat.read(file, as_version=4)
        notebook = for_students(source)
        blanks = {cell.id: cell.source for cell in notebook.cells}
        models = {cell.id: cell.source for cell in source.cells}
        tests = filter(is_test, source.cells)
        points = {test.id.removesuffix("-test"): test.metadata.nbgrader.points for test in tests}
        for student in (f"s{number:03}" for number in range(STUDENTS)):
            expected[student, file.stem] = 0.0
            for cell in (cell for cell in notebook.cells if cell.id in points):
                right = models[cell.id]
                (cell.source,) = draw.choices([right, spoilt(right), blanks[cell.id]], [7, 2, 1])
                expected[student, file.stem] += points[cell.id] * (cell.source == right)
            hand_in(root, student, file.stem, notebook)
    return expected


def gibibytes(grader: psutil.Process) -> float:
    """Of the grader and all that it started, with shared pages counted once."""
    total = 0
    for process in (grader, *grader.children(recursive=True)):
        with contextlib.suppress(psutil.Error):
            total += process.memory_full_info().pss
    return total / 2**30


def main() -> None:
    with TemporaryDirectory() as folder:
        expected, memory = prepare(root := Path(folder)), []
        started = time.perf_counter()
        grader = psutil.Popen(["vitcourse", "autograde", "--jobs", "2"], cwd=root)
        while grader.poll() is None:
            memory.append(gibibytes(grader))
            with contextlib.suppress(psutil.TimeoutExpired):
                grader.wait(5)
        seconds = time.perf_counter() - started
        exported = scores(root)
        exporting = time.perf_counter() - started - seconds
        again = timed(root, "vitcourse", "autograde")
    wrong = [key for key, points in expected.items() if exported[key] != str(points)]
    quarter = len(memory) // 4 + 1
    peaks = (f"{max(memory[i : i + quarter]):.2f}" for i in range(0, len(memory), quarter))
    print(f"{len(expected):,} notebooks in {seconds:.0f} s, and exported in {exporting:.0f} s.")
    print(f"A run with nothing new took {again:.1f} s.")
    print(f"Peak memory in each quarter of the run: {', '.join(peaks)} GiB.")
    if wrong:
        raise SystemExit(f"{len(wrong)} scores are not as expected, such as {wrong[:5]}.")
    print("Every score is as expected.")
