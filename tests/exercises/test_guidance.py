"""What a learner reads in a real kernel."""

import nbformat
import pytest
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat.v4 import new_code_cell

from tests import course
from tests.chapters import answers
from tests.chapters.bank import BANKS
from vitcourse.exercises.cells import has_tag, is_test


def errors(cell):
    return ["\n".join(o.traceback) for o in cell.get("outputs", ()) if o.output_type == "error"]


@pytest.mark.parametrize(
    "chapter",
    [
        c if c in ("07-attention", "lab-navit") else pytest.param(c, marks=pytest.mark.slow)
        for c in course.CHAPTERS
    ],
)
def test_run_all_reaches_the_end_of_an_untouched_chapter(chapter, tmp_path):
    notebook = course.release(chapter)
    NotebookClient(notebook, timeout=None, resources={"metadata": {"path": tmp_path}}).execute()
    for before, cell in zip(notebook.cells, notebook.cells[1:], strict=False):
        if is_test(cell) and not has_tag(cell, "quiz"):
            (line,) = errors(cell)
            assert line.split("`")[1] in before.source
        for line in errors(cell):
            assert "\n" not in line and ("Not answered yet" in line or "No answer yet" in line)


def test_each_kind_of_stop_is_told_briefly_and_only_a_blank_lets_run_all_go_on():
    chapter, wrong = "01-patches", BANKS["01-patches"]["patchify"].wrong
    release = course.release(chapter)
    test = course.cell(release, "patchify-test").source
    sources = [course.cell(release, "setup").source]
    for label in ("numbers the patches down the columns", "uses view"):
        sources += [wrong[label].apply(answers.cell(chapter, "patchify")), test]
    sources += ["raise KeyboardInterrupt", "typo", "torch.nn.Module()(1)"]
    notebook = nbformat.v4.new_notebook(cells=list(map(new_code_cell, sources)))
    client = NotebookClient(notebook)
    with client.setup_kernel():
        for index, cell in enumerate(notebook.cells):
            if index in (0, 1, 3):
                client.execute_cell(cell, index)
                continue
            with pytest.raises(CellExecutionError):
                client.execute_cell(cell, index)
    (order,), (view,), (interrupt,), (typo,), (other,) = filter(None, map(errors, notebook.cells))
    assert order.endswith("an answer that numbers the patches down the columns.")
    assert "The call: patchify(<tensor of shape (1, 3, 4, 6)>, 2)" in order
    assert notebook.cells[2].outputs[0].data["text/html"].count("outline:") == 16
    assert "Your line: return blocks.view(" in view and view.endswith("use `.reshape`.")
    assert len(view.splitlines()) == 4 and len(interrupt.splitlines()) == 1
    assert "is not defined" in typo and "Not answered" not in typo + other
