"""The extension on a made-up chapter that tries every way to leak."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from sphinx.errors import ExtensionError

from vitcourse.publishing import execution
from vitcourse.publishing.page import make_page

ANSWER = """import warnings
def double(x):
    ### BEGIN SOLUTION
    warnings.warn("careful"); return x * 2  # SECRET
    ### END SOLUTION"""
TEST = """### BEGIN HIDDEN TESTS
print("SECRET")
### END HIDDEN TESTS"""


def chapter(demo):
    def graded(source, name, **roles):
        return new_code_cell(source, id=name, metadata={"nbgrader": {"grade_id": name, **roles}})

    return new_notebook(
        cells=[
            new_markdown_cell("# Title", id="title"),
            graded(ANSWER, "answer", solution=True),
            graded(TEST, "test", grade=True, points=1),
            new_code_cell(demo, id="demo", metadata={"tags": ["demo"]}),
        ]
    )


def test_a_page_shows_what_an_answer_computes_and_nothing_of_the_answer(tmp_path):
    source = chapter("print(double(1234))")
    outputs = execution.outputs_of({"x": source}, tmp_path, tmp_path)["x"]
    text = nbformat.writes(make_page(source, outputs, tmp_path / "static", "static"))
    assert "2468" in text and "SECRET" not in text


def test_a_chapter_runs_again_only_if_its_code_the_package_or_the_data_changed(
    tmp_path, monkeypatch
):
    runs = []
    monkeypatch.setattr(execution, "_run", lambda notebook, *_, **__: runs.append(notebook) or {})

    def runs_after_building(source):
        execution.outputs_of({"x": source}, tmp_path, tmp_path)
        return len(runs)

    source = chapter("1")
    assert runs_after_building(source) == 1
    source.cells[0].source += " and more prose"
    source.cells.insert(1, new_markdown_cell("A new paragraph"))
    assert runs_after_building(source) == 1
    source.cells[-1].source = "2"
    assert runs_after_building(source) == 2
    monkeypatch.setattr(execution, "_surroundings", lambda: "other")
    assert runs_after_building(source) == 3


def test_a_widget_that_needs_a_kernel_stops_the_build(tmp_path):
    with pytest.raises(ExtensionError, match=r"Cell demo .* dead in the page"):
        execution.outputs_of(
            {"x": chapter("import ipywidgets\nipywidgets.IntSlider()")}, tmp_path, tmp_path
        )
