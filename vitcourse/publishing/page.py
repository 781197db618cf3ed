"""Laying a chapter out as a page: the student's text, with the outputs of the solved notebook."""

import base64
import hashlib
import html
import shutil
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from vitcourse.exercises.cells import folded, for_students, has_tag, is_answer
from vitcourse.publishing.answers import with_answers
from vitcourse.publishing.execution import Outputs


def make_page(
    source: NotebookNode, outputs: Outputs, folder: Path, url: str, answers: bool = False
) -> NotebookNode:
    """Pictures and figure data are written into `folder`, which the page reaches at `url`."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    page = for_students(source)
    if answers:
        page.cells = list(with_answers(page.cells, source.cells))
    # Blanks to type in, and checks of their form, mean nothing on a page.
    page.cells = [
        cell
        for cell in page.cells
        if not has_tag(cell, "quiz") and not (is_answer(cell) and cell.cell_type == "markdown")
    ]
    for cell in page.cells:
        if cell.cell_type != "code":
            continue
        cell.outputs = [_publish(output, folder, url) for output in outputs.get(cell.id, [])]
        if what := folded(cell):
            _fold(cell, what)
    return page


def _fold(cell: NotebookNode, what: str) -> None:
    cell.metadata.tags = ["hide-input"]
    cell.metadata.mystnb = {"code_prompt_show": f"Show {what}", "code_prompt_hide": f"Hide {what}"}


def _publish(output: dict[str, Any], folder: Path, url: str) -> NotebookNode:
    """A picture becomes a file with alt text, and a live figure gets its data file beside it."""
    if "image/png" not in output.get("data", {}):
        return nbformat.from_dict(output)
    png, spec = base64.b64decode(output["data"]["image/png"]), output.get("spec", "")
    name = hashlib.sha256(png + spec.encode()).hexdigest()[:16]
    (folder / f"{name}.png").write_bytes(png)
    about = output["metadata"]["image/png"]
    markup = (
        f'<img src="{url}/{name}.png" alt="{html.escape(about["alt"])}" width="{about["width"]}">'
    )
    data = ""
    if spec:
        (folder / f"{name}.js").write_text(f"vitcourseLoaded({spec});", encoding="utf-8")
        data = f' data-figure="{url}/{name}.js"'
    markup = f'<div class="vc-figure"{data}>{markup}</div>'
    return nbformat.v4.new_output("display_data", {"text/html": markup})
