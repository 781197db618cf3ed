"""Running a chapter for the outputs of its demo cells, once for each state of what they use."""

import copy
import functools
import hashlib
import json
import tempfile
import time
from pathlib import Path
from typing import Any

from nbclient import NotebookClient
from nbformat import NotebookNode
from sphinx.errors import ExtensionError
from sphinx.util import logging

from vitcourse import storage
from vitcourse.data.catalogue import load_dataset
from vitcourse.errors import Unavailable
from vitcourse.exercises.cells import has_tag, is_test

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
WIDGET_STATE = "application/vnd.jupyter.widget-state+json"
Outputs = dict[str, list[dict[str, Any]]]  # by cell id


@functools.cache
def _surroundings() -> str:
    """A digest of the package's code and records, and of the data that can be had."""
    package, digest = Path(__file__).parents[1], hashlib.sha256()
    for file in sorted([*package.rglob("*.py"), *package.rglob("*.json")]):
        digest.update(file.read_bytes())
    try:
        return digest.hexdigest() + load_dataset("cifar10").fingerprint
    except Unavailable:
        return digest.hexdigest()


def outputs_of(source: NotebookNode, name: str, cache: Path) -> Outputs:
    """A live figure's output carries the figure itself as `spec`."""
    notebook = copy.deepcopy(source)
    # No test runs, so nothing that a hidden one prints can reach the page.
    notebook.cells = [c for c in notebook.cells if c.cell_type == "code" and not is_test(c)]
    code = [(cell.id, cell.source, has_tag(cell, "demo")) for cell in notebook.cells]
    key = hashlib.sha256(json.dumps([code, _surroundings()]).encode()).hexdigest()[:16]
    file = cache / f"{name}.{key}.json"
    if not file.exists():
        started = time.perf_counter()
        outputs = _run(notebook)
        logging.getLogger(__name__).info(f"\nran {name} in {time.perf_counter() - started:.0f} s")
        for stale in cache.glob(f"{name}.*.json"):
            stale.unlink()
        with storage.atomic(file) as draft:
            draft.write_text(json.dumps(outputs), encoding="utf-8")
    return json.loads(file.read_bytes())


def _run(notebook: NotebookNode) -> Outputs:
    with tempfile.TemporaryDirectory() as scratch:
        NotebookClient(notebook, timeout=None, resources={"metadata": {"path": scratch}}).execute()
    widgets = notebook.metadata.get("widgets", {}).get(WIDGET_STATE, {}).get("state", {})
    outputs: Outputs = {}
    for cell in notebook.cells:
        if has_tag(cell, "demo"):
            # A warning quotes the line that caused it, and that line may be part of an answer.
            kept = [output for output in cell.outputs if output.get("name") != "stderr"]
            outputs[cell.id] = [o for o in kept if _attach_figure(o, widgets, cell.id)]
    return outputs


def _attach_figure(output: NotebookNode, widgets: dict[str, Any], cell: str) -> bool:
    """Give a live figure's output its spec. False for an output that the page should drop."""
    view = output.get("data", {}).get(WIDGET_VIEW)
    if view is None:
        return True
    if canvas := output.metadata.get("vitcourse", {}).get("canvas"):
        output["spec"] = widgets[canvas]["state"]["spec"]
        return True
    if "%|" in output.data["text/plain"]:  # the progress bar of a first download
        return False
    raise ExtensionError(
        f"Cell {cell} shows a widget that would be dead in the page: make it with figures.live."
    )
