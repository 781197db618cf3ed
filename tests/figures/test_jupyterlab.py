"""A live figure in a real JupyterLab, where ipywidgets' own controls drive it."""

import json
import os
import secrets
import subprocess
import time

import nbformat
import pytest

from tests.browser import changes

CELL = """import torch
from vitcourse import figures
maps = torch.rand(3, 2, 4, 4, 4, 4)
figures.live(
    lambda a, b: [figures.Heatmap("map", maps[a, b], pick=True)],
    figures.slider("first", range(3)),
    figures.buttons("second", {"left": 0, "right": 1}),
    alt="noise",
)"""


@pytest.fixture
def lab(tmp_path):
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(CELL)], metadata=kernel)
    nbformat.write(notebook, tmp_path / "figure.ipynb")
    token = secrets.token_hex()
    folders = ("JUPYTER_RUNTIME_DIR", "JUPYTER_CONFIG_DIR", "JUPYTERLAB_WORKSPACES_DIR")
    env = os.environ | {name: str(tmp_path / name) for name in folders} | {"JUPYTER_TOKEN": token}
    command = [
        "jupyter-lab",
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--LabApp.news_url=None",
    ]
    command.append("--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate")
    with subprocess.Popen(command, cwd=tmp_path, env=env) as server:
        try:
            for _ in range(600):
                if started := list(tmp_path.glob("JUPYTER_RUNTIME_DIR/jpserver-*-open.html")):
                    break
                time.sleep(0.1)
            (info,) = started[0].parent.glob("jpserver-*.json")
            yield f"{json.loads(info.read_text())['url']}lab/tree/figure.ipynb?token={token}"
        finally:
            server.terminate()


def test_controls_and_clicks_change_the_picture(page, lab):
    page.set_default_timeout(90_000)
    page.goto(lab)
    page.get_by_text("| Idle").wait_for()
    page.locator(".jp-Notebook .cm-content").first.click()
    page.keyboard.press("Control+Enter")
    figure = page.locator(".jp-OutputArea .widget-vbox")
    canvas = figure.locator(".vc-pick")
    canvas.wait_for()
    changes(figure, figure.locator(".noUi-handle").press, "ArrowRight")
    changes(figure, figure.get_by_role("button", name="right").click)
    changes(figure, canvas.click, position={"x": 5, "y": 5})
    changes(figure, canvas.press, "ArrowDown")
