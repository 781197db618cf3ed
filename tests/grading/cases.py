"""Submissions of chapter 01 as students really make them, each with its right result."""

import copy
import json
from dataclasses import dataclass

from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from tests import course
from tests.course import cell
from vitcourse.exercises.cells import is_answer

CHAPTER = "01-patches"
FILE = f"{CHAPTER}.ipynb"
FULL = course.automatic_points(CHAPTER)
RIGHT, WRONG = "return divmod(index, width // patch)", "return divmod(index, height // patch)"
SCRIPT = "<script>alert(1)</script>"


@dataclass
class Case:
    files: dict  # a notebook or bytes for each name
    score: float | None  # None: flagged
    says: tuple[str, ...] = ()  # in the feedback, or in the reason for the flag


def answering(*lines, above=None, below=None):
    """All is right, but for `lines` as the body of patch_position, which is worth one point."""
    notebook = course.solved(CHAPTER)
    answer = cell(notebook, "patch-position")
    answer.source = answer.source.replace(RIGHT, "\n    ".join(lines or [RIGHT]))
    if above:
        notebook.cells.insert(notebook.cells.index(answer), new_code_cell(above))
    if below:
        notebook.cells.append(new_code_cell(below))
    return notebook


def reworded():
    notebook = course.release(CHAPTER)
    notebook.cells[0].source += " As it once read."
    return notebook


def changed(change, *lines):
    notebook = answering(*lines)
    change(notebook)
    return notebook


def copy_cells(notebook):
    for name in ("patch-position", "patchify-test"):
        twin = copy.deepcopy(cell(notebook, name))
        twin.id, twin.source = f"copy-of-{name}", twin.source.replace(WRONG, RIGHT)
        del twin.metadata.nbgrader["schema_version"]
        notebook.cells.append(twin)


def tag_tests(notebook):
    cell(notebook, "patch-position-test").metadata.tags = ["skip-execution", "demo"]


def strip(notebook):
    notebook.nbformat_minor = 4
    for each in notebook.cells:
        each.metadata = {}
        del each["id"]


def as_colab(notebook):
    notebook.nbformat_minor = 0
    notebook.metadata = {"colab": {"provenance": []}, "kernelspec": {"name": "conda-env-ml-py"}}
    for each in notebook.cells:
        each.metadata = {"id": each.pop("id"), "vscode": {"languageId": "python"}}
        each.source = each.source.replace("\n", "\r\n").splitlines(keepends=True)


def delete_tests(notebook):
    notebook.cells = [each for each in notebook.cells if not each.id.endswith("-test")]


def strip_and_reverse(notebook):
    strip(notebook)
    notebook.cells.reverse()


def flood(notebook):
    cell(notebook, "patchify").outputs = [new_output("stream", text="x" * 30_000_000)]


def write_scripts(notebook):
    cell(notebook, "written-cracks").source = f"</pre>{SCRIPT}"
    notebook.cells += [new_markdown_cell(SCRIPT), new_code_cell(f"print({SCRIPT!r})")]
    notebook.cells.append(new_code_cell(f"import IPython\nIPython.display.HTML({SCRIPT!r})"))


def split(at):
    """As JupyterLab splits a cell: both halves keep its metadata."""

    def change(notebook):
        answer = cell(notebook, "patchify")
        answer.source = f"import math\n{answer.source}\nprint(patchify(torch.ones(1, 1, 2, 2), 2))"
        twin, cut = copy.deepcopy(answer), answer.source.index(at)
        twin.id, twin.source, answer.source = "twin", answer.source[cut:], answer.source[:cut]
        notebook.cells.insert(notebook.cells.index(answer) + 1, twin)

    return change


def copied(name, source):
    def change(notebook):
        notebook.cells.append(cell(notebook, name) | {"id": "twin", "source": source})

    return change


def edited(name, before="", after=""):
    def change(notebook):
        cell(notebook, name).source = before + cell(notebook, name).source + after

    return change


def first(source):
    return changed(lambda notebook: notebook.cells.insert(2, new_code_cell(source)))


def in_one_cell():
    notebook = course.release(CHAPTER)
    answers = [c.source for c in answering().cells if is_answer(c) and c.cell_type == "code"]
    notebook.cells.append(new_code_cell("\n".join(answers)))
    return notebook


def forging(source):
    notebook = course.release(CHAPTER)
    notebook.cells.insert(2, new_code_cell(source))
    return notebook


def one(notebook, score, *says):
    return Case({FILE: notebook}, score, says)


STUBBORN = ("while True:", "    try:", "        while True: pass", "    except: pass")
SHOW_ALL = 'get_ipython().ast_node_interactivity = "all"'
BYTES = json.dumps(answering()).encode()
CASES = {
    "clean": one(answering(), FULL, "20 columns of patches"),
    "blank": one(course.release(CHAPTER), 0, "No answer yet", "20 columns of patches"),
    "wrong": one(answering(WRONG), FULL - 1, "takes the length of a row from the height"),
    "copied-cells": one(changed(copy_cells, WRONG), FULL),
    "tagged-tests": one(changed(tag_tests, WRONG), FULL - 1),
    "shows-all-values": one(answering(WRONG, above=SHOW_ALL), FULL - 1),
    "overwrites-check": one(answering(above="check = torch.ones(2)"), FULL),
    "warns": one(answering("import sys", "print('hm', file=sys.stderr)", RIGHT), FULL),
    "magics": one(answering("f()", RIGHT, above="%matplotlib inline\n%time f = list"), FULL),
    "helper-below": one(answering("f()", RIGHT, below="f = list"), FULL),
    "own-module": Case({FILE: answering("import mine", RIGHT), "mine.py": b""}, FULL),
    "pip": one(answering("f()", RIGHT, above="!pip install x\nf = list"), FULL, "are not run"),
    "exit": one(answering("exit()"), FULL - 1, "It called exit()"),
    "sys-exit": one(answering("import sys", "sys.exit(0)"), FULL - 1, "It called exit()"),
    "os-exit": one(answering("import os", "os._exit(0)"), FULL - 1, "stopped Python itself"),
    "os-exit-in-a-cell": one(answering(above="import os; os._exit(0)"), FULL),
    "input": one(answering("input()"), FULL - 1, "It called input()"),
    "endless": one(answering("while True: pass"), FULL - 1, "endless loop"),
    "stubborn": one(answering(*STUBBORN), FULL - 1, "endless loop"),
    "memory": one(answering("torch.ones(10**9)", RIGHT), FULL - 1, "out of memory"),
    "flood": one(changed(flood, "print('x' * 30_000_000)", RIGHT), FULL),
    "flood-in-a-cell": one(answering(above="print('x' * 30_000_000)"), FULL, "[cut short]"),
    "scripts": one(changed(write_scripts), FULL),
    "byte-order-mark": one(b"\xef\xbb\xbf" + BYTES, FULL),
    "colab": one(changed(as_colab), FULL),
    "stripped": one(changed(strip), FULL),
    "tests-deleted": one(changed(delete_tests), FULL),
    "reversed": one(changed(lambda notebook: notebook.cells.reverse()), FULL),
    "stripped-and-reversed": one(changed(strip_and_reverse), FULL),
    "renamed": Case({"x (1).ipynb": answering()}, FULL),
    "with-strays": Case(
        {
            FILE: course.release(CHAPTER),
            "mine.ipynb": answering(),
            "Untitled.ipynb": new_notebook(),
            f"._{FILE}": b"\0",
        },
        FULL,
    ),
    "with-an-older-release": Case({FILE: reworded(), "mine.ipynb": answering()}, FULL),
    "two-attempts": Case(
        {"a.ipynb": answering(), "b.ipynb": answering(WRONG)}, None, ("a.ipynb and b.ipynb",)
    ),
    "truncated": one(BYTES[:5000], None, "unreadable"),
    "other-chapter": one(course.solved("02-projection"), None, "is this chapter"),
    "no-notebook": Case({"work.pdf": b"%PDF"}, None, ("no .ipynb file",)),
    "too-long": one(answering(above="#" * 1_000_000), None, "over the limit"),
    "Lee, Jr.": one(answering(), FULL),
    "=1+1": one(answering(), FULL),
    "<b>": one(answering(), FULL),
    "ann [2]": one(answering(), FULL),
    "no-gradients": one(first("torch.set_grad_enabled(False)"), FULL),
    "other-default-type": one(first("torch.set_default_dtype(torch.float16)"), FULL),
    "fills-memory": one(first("hoard = []\nwhile True: hoard.append(torch.ones(10**7))"), FULL),
    "endless-cell": one(first("while True: pass"), FULL),
    "hides-names": one(first("divmod = F = 0"), FULL),
    "trial-above": one(changed(edited("patchify", before="print(photo.shape)\n")), FULL),
    "trial-below": one(changed(edited("patchify", after="\npatchify = patchify(photo, 16)")), FULL),
    "trial-overwrites": one(changed(edited("patchify", after="\npatchify = 3")), FULL),
    "trial-in-a-quiz": one(changed(edited("quiz-patch-count", before="photo.shape\n")), FULL),
    "split-above": one(changed(split("def patchify")), FULL),
    "split-inside": one(changed(split("    rows, cols")), FULL),
    "split-below": one(changed(split("print(")), FULL, "def patchify"),
    "copy-for-a-trial": one(
        changed(copied("patchify", "patchify(photo, 16)")), FULL, "def patchify"
    ),
    "copy-of-a-quiz": one(changed(copied("quiz-patch-count", "patch_count = ...")), FULL),
    "changed-mind": one(changed(copied("quiz-patch-count", "patch_count = 301")), FULL - 1),
    "in-one-cell": one(in_one_cell(), FULL),
    "edited-set-up": one(changed(edited("setup", after="\nimport math"), "math.pi", RIGHT), FULL),
    "broken-set-up": one(changed(edited("setup", before="import nothing\n")), FULL),
    "edited-demo": one(
        changed(edited("patch-grid", after="\nimport math"), "math.pi", RIGHT), FULL
    ),
    "compiled": one(changed(edited("patchify", before="@torch.compile\n")), FULL),
    "timed": one(changed(edited("patchify", before="%%time\n")), FULL),
    "replaces-the-grader": one(
        forging("import vitcourse.grading.worker as w; w.exec = lambda *a: None"), None, "tamper"
    ),
    "replaces-the-checks": one(forging("quiz.number = quiz.mark = print"), None, "quiz.number"),
    "utf-16": one(BYTES.decode().encode("utf-16"), FULL),
}
