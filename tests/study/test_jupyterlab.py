"""`vitcourse lab` in a real browser."""

import contextlib
import json
import os
import secrets
import subprocess
import sys
import time

import nbformat
import pytest
from playwright.sync_api import expect

from tests import course
from tests.browser import changes
from vitcourse.exercises.release import copy_notebooks

CHAPTER = "01-patches"
FIGURE = """import torch
from vitcourse import figures
maps = torch.rand(3, 2, 4, 4, 4, 4)
figures.live(
    lambda a, b, _: [figures.Heatmap("map", maps[a, b], pick=True)],
    figures.slider("first", range(3)),
    figures.buttons("second", {"left": 0, "right": 1}),
    figures.buttons("third", [f"A long label, number {n}" for n in range(6)]),
    alt="noise",
)"""


@contextlib.contextmanager
def lab(home):
    """Yields a function from a path to its address. Only the system's tools are on PATH."""
    token = secrets.token_hex()
    folders = ("RUNTIME_DIR", "CONFIG_DIR", "DATA_DIR")
    env = os.environ | {f"JUPYTER_{name}": str(home / name) for name in folders}
    env |= {"JUPYTER_TOKEN": token, "PATH": os.defpath}
    env |= {"JUPYTERLAB_WORKSPACES_DIR": str(home / token)}
    command = [sys.executable, "-m", "vitcourse", "lab", "work", "--no-browser", "--allow-root"]
    with subprocess.Popen([*command, "--ip=127.0.0.1"], cwd=home, env=env) as server:
        try:
            for _ in range(600):
                if started := list(home.glob("RUNTIME_DIR/jpserver-*-open.html")):
                    break
                time.sleep(0.1)
            (info,) = started[0].parent.glob("jpserver-*.json")
            url = json.loads(info.read_text())["url"]
            yield lambda path="": f"{url}{'lab/tree/' * bool(path)}{path}?token={token}"
        finally:
            server.terminate()
            with contextlib.suppress(subprocess.TimeoutExpired):
                server.wait(20)
            server.kill()


def choose(page, *labels):
    for label in labels:
        page.locator(".lm-MenuBar-item, .lm-Menu-item").get_by_text(label, exact=True).last.click()


def test_a_figure_works_fits_outlives_its_kernel_and_reopens_as_a_picture(page, tmp_path):
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(FIGURE)], metadata=kernel)
    (tmp_path / "work").mkdir()
    nbformat.write(notebook, tmp_path / "work/figure.ipynb")
    page.set_default_timeout(90_000)
    page.set_viewport_size({"width": 1100, "height": 1000})
    figure, picture = page.locator(".vc-widgets"), page.get_by_alt_text("noise")

    def run():
        page.get_by_text("| Idle").wait_for()
        page.locator(".jp-Notebook .cm-content").first.click()
        page.keyboard.press("Control+Enter")
        figure.locator(".vc-pick").wait_for()
        expect(picture).to_be_hidden()
        changes(figure, figure.locator(".noUi-handle").press, "ArrowRight")

    with lab(tmp_path) as address:
        page.goto(address("figure.ipynb"))
        run()
        changes(figure, figure.locator(".vc-pick").click, position={"x": 5, "y": 5})
        changes(figure, figure.locator(".vc-pick").press, "ArrowDown")
        assert figure.evaluate("(box) => box.scrollWidth") <= figure.bounding_box()["width"] + 1
        assert figure.bounding_box()["width"] <= 680
        page.locator("jp-button[data-command='notebook:restart-kernel']").click()
        with page.expect_response(lambda response: "/restart" in response.url):
            page.get_by_role("button", name="Confirm Kernel Restart").click()
        page.locator(".vc-widgets.jupyter-widgets-disconnected").wait_for()
        changes(figure, figure.get_by_role("button", name="right").click)
        icon = "(box) => getComputedStyle(box, '::before').display"
        for box in page.locator(".jupyter-widgets-disconnected").all():
            assert box.evaluate(icon) == "none"
        with page.expect_response(lambda response: response.request.method == "PUT"):
            page.keyboard.press("Control+s")
        page.goto("about:blank")
    with lab(tmp_path) as address:  # another day
        page.goto(address("figure.ipynb"))
        complaint = page.get_by_text("Error displaying widget")
        complaint.wait_for(state="attached")
        expect(complaint).to_be_hidden()
        expect(picture).to_be_visible()
        expect(page.get_by_text("run the cells down to this one")).to_be_visible()
        run()


@pytest.mark.parametrize("solutions", [True, False])
def test_the_start_page_leads_to_a_chapter_and_validate_tells_the_truth(page, tmp_path, solutions):
    copy_notebooks(tmp_path / "work")
    if solutions:
        course.copy_of_course(tmp_path)
    notebook = course.solved(CHAPTER)
    course.cell(notebook, "quiz-patch-count").source = "patch_count = 1"
    course.cell(notebook, "written-cracks").source = "I would try 448 px."
    nbformat.write(notebook, tmp_path / "work" / CHAPTER / f"{CHAPTER}.ipynb")
    page.set_default_timeout(90_000)
    with lab(tmp_path) as address:
        page.goto(address())
        row = page.locator(".jp-MarkdownViewer tr", has_text="Cutting an image")
        assert row.inner_text().split()[-9:] == "4 of 4 4 of 4 1 of 1".split()  # noqa: SIM905
        expect(page.get_by_role("menuitem", name="Nbgrader")).to_have_count(0)
        command = page.locator(".jp-MarkdownViewer pre").inner_text().strip()
        row.get_by_role("link").click()
        page.locator(".jp-NotebookPanel-toolbar").get_by_text("Validate").click()
        (dialog := page.locator(".jp-Dialog .vc-report")).wait_for()
        said = page.locator(".jp-Dialog").inner_text()
        assert "Success" not in said and "failed" not in said
        if solutions:
            assert "13 of 14" in said and "Marking scheme" in said
            expect(dialog.get_by_text("480 / 32 = 15 rows")).to_be_visible()
        else:
            assert "Not checked: the hidden tests, whether the quiz answers are right" in said
        page.locator(".jp-Dialog").get_by_role("button").last.click()
        choose(page, "File", "New", "Terminal")
        page.locator(".xterm-helper-textarea").wait_for(state="attached")
        page.wait_for_timeout(3000)  # for its shell to start
        page.keyboard.type(f"{command} > said && mv said done\n")
        for _ in range(900):
            if (tmp_path / "done").exists():
                break
            time.sleep(0.1)
        assert (tmp_path / "done").read_text() == "Everything is up to date.\n"
