"""Running a chapter for the outputs of its demo cells, once for each state of what they use."""

import copy
import functools
import hashlib
import json
import os
import tempfile
import time
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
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
from vitcourse.exercises.release import support_files

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
WIDGET_STATE = "application/vnd.jupyter.widget-state+json"
MOST_AT_ONCE = 4  # notebooks, of up to 2 GiB each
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


def _code(source: NotebookNode) -> NotebookNode:
    """No test runs, so nothing that a hidden one prints can reach the page."""
    notebook = copy.deepcopy(source)
    notebook.cells = [c for c in notebook.cells if c.cell_type == "code" and not is_test(c)]
    return notebook


def _stored(source: NotebookNode, name: str, given: Mapping[str, Path], cache: Path) -> Path:
    code = [(cell.id, cell.source, has_tag(cell, "demo")) for cell in _code(source).cells]
    key = storage.digest(code, storage.digest_of_files(given), _surroundings())
    return cache / f"{name}.{key}.json"


def outputs_of(
    sources: Mapping[str, NotebookNode], solutions: Path, cache: Path
) -> dict[str, Outputs]:
    """By name. A live figure's output carries the figure itself as `spec`."""
    folders = {name: solutions / name for name in sources}
    given = {name: support_files(f) if f.is_dir() else {} for name, f in folders.items()}
    files = {name: _stored(source, name, given[name], cache) for name, source in sources.items()}
    outdated = [name for name, file in files.items() if not file.exists()]
    # Small models gain little from a second thread, so notebooks share the cores out instead.
    cores = os.cpu_count() or 1
    at_once = max(1, min(cores, len(outdated), MOST_AT_ONCE))

    def run(name: str) -> None:
        started = time.perf_counter()
        outputs = _run(_code(sources[name]), given[name], threads=cores // at_once)
        logging.getLogger(__name__).info(f"ran {name} in {time.perf_counter() - started:.0f} s")
        for stale in cache.glob(f"{name}.*.json"):
            stale.unlink()
        with storage.atomic(files[name]) as draft:
            draft.write_text(json.dumps(outputs), encoding="utf-8")

    with ThreadPoolExecutor(at_once) as pool:
        list(pool.map(run, outdated))
    return {name: json.loads(file.read_bytes()) for name, file in files.items()}


def _run(notebook: NotebookNode, given: Mapping[str, Path], threads: int) -> Outputs:
    with tempfile.TemporaryDirectory() as scratch:
        storage.copy_files(given, Path(scratch))
        client = NotebookClient(notebook, timeout=None, resources={"metadata": {"path": scratch}})
        client.execute(env={"OMP_NUM_THREADS": str(threads)} | dict(os.environ))
    widgets = notebook.metadata.get("widgets", {}).get(WIDGET_STATE, {}).get("state", {})
    outputs: Outputs = {}
    for cell in notebook.cells:
        if has_tag(cell, "demo"):
            # A warning quotes the line that caused it, and that line may be part of an answer.
            kept = [output for output in cell.outputs if output.get("name") != "stderr"]
            outputs[cell.id] = [o for o in kept if _attach_figure(o, widgets, cell.id)]
    return outputs


def _attach_figure(output: NotebookNode, widgets: dict[str, Any], cell: str) -> bool:
    """Give a live figure's picture its spec. False for an output that the page should drop."""
    if about := output.get("metadata", {}).get("vitcourse"):
        output["spec"] = widgets[about["canvas"]]["state"]["spec"]
        png = output.data["text/html"].partition("base64,")[2].partition('"')[0]
        output.update(data={"image/png": png}, metadata={"image/png": about})
    view = output.get("data", {}).get(WIDGET_VIEW)
    if view and "vc-widgets" not in widgets[view["model_id"]]["state"].get("_dom_classes", ()):
        raise ExtensionError(
            f"Cell {cell} shows a widget that would be dead in the page: make it with figures.live."
        )
    return not view
