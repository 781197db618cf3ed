"""The real book, built as `make book` builds it and opened from disk."""

import functools
import re
from html import unescape
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest

from tests import course
from tests.browser import changes, live_figures
from vitcourse.exercises.cells import is_answer
from vitcourse.figures.widgets import HERE

HTML = course.ROOT / "_build" / "html"
PAGES = re.findall(r"(?:root|file): (\S+)", (course.ROOT / "_toc.yml").read_text())
each_page = pytest.mark.parametrize("name", PAGES, ids=lambda name: Path(name).name)
TEXT = """(article) => {
  const copy = article.cloneNode(true);
  for (const part of copy.querySelectorAll("pre, code, mjx-container, script")) part.remove();
  return copy.textContent;
}"""

MOUNT = """(text) => {
  const spec = JSON.parse(text), box = document.querySelector(".vc-widgets");
  box.replaceChildren();
  vitcourseFigure(box, spec)(spec.controls.map((control) => control.index));
  return spec.controls.map((control) => control.kind);
}"""


@pytest.fixture(scope="module", autouse=True)
def built():
    course.run("jupyter-book", "build", course.ROOT, "--warningiserror", "--keep-going")


def opened(page, name):
    """With the network blocked. Returns a list that collects whatever goes wrong."""
    faults = []
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("requestfailed", lambda request: faults.append(request.url))
    page.route(re.compile("^https?:"), lambda route: route.abort())
    page.goto((HTML / f"{name}.html").as_uri())
    return faults


def test_the_site_holds_no_answer_test_key_or_launch_button():
    files = [f for f in HTML.rglob("*") if f.suffix in (".html", ".ipynb", ".js", ".txt", ".md")]
    assert {file.stem for file in files if file.suffix == ".ipynb"} >= set(course.CHAPTERS)
    texts = [file.read_text(encoding="utf-8") for file in files]
    assert course.leaks(texts) == []
    assert not any("dropdown-launch-buttons" in text for text in texts)


def test_the_self_study_edition_folds_every_answer_and_leaves_the_public_one_alone():
    course.run("make", "book", "SOLUTIONS=1", cwd=course.ROOT)
    for chapter in course.CHAPTERS:
        page = f"notebooks/{chapter}/{chapter}.html"
        text = (HTML.parent / "self-study/_build/html" / page).read_text(encoding="utf-8")
        folds = re.findall(r'<details class="vc-answer">.*?</details>', text, re.DOTALL)
        assert len(folds) == sum(map(is_answer, course.source(chapter).cells))
        assert course.leaks(folds) and "vc-answer" not in (HTML / page).read_text(encoding="utf-8")


def test_no_figure_is_over_5_mb():
    sizes = [
        f.stat().st_size
        for f in HTML.rglob("*.js")
        if f.read_bytes().startswith(b"vitcourseLoaded")
    ]
    assert 4e6 < max(sizes) <= 5e6  # the largest holds every head of ViT-B/16


@pytest.mark.parametrize("width", [600, 780])
def test_every_live_figure_fits_a_notebook_s_pane_680_px_high(page, width):
    page.set_content(f'<div class="vc-widgets" style="width: {width}px"></div>')
    page.add_script_tag(path=HERE / "views.js")
    for name in ("views.css", "widgets.css"):
        page.add_style_tag(path=HERE / name)
    files = list(HTML.glob("_static/vitcourse/*/*.js"))
    assert len(files) > len(course.CHAPTERS)
    for file in files:
        controls = page.evaluate(MOUNT, file.read_text("utf-8")[len("vitcourseLoaded(") : -2])
        page.locator(".vc-panel").first.wait_for()
        above = sum({"slider": 32, "buttons": 58}[kind] for kind in controls)  # in JupyterLab
        assert above + page.locator(".vc-widgets").bounding_box()["height"] + 20 <= 680, file


@each_page
def test_no_link_inside_the_book_is_broken(name):
    read, file = functools.cache(lambda f: f.read_text(encoding="utf-8")), HTML / f"{name}.html"
    addresses = re.findall(r'<[^<>]* (?:href|src)="([^"]*)"', read(file))
    local = [link for a in addresses if not (link := urlsplit(unescape(a))).scheme]
    assert len(local) > len(PAGES)
    for link in local:
        target = file.parent / unquote(link.path) if link.path else file
        assert target.is_file(), link
        assert not link.fragment or f'id="{link.fragment}"' in read(target), link


@each_page
def test_every_control_changes_its_figure_with_no_network(name, page):
    faults, count = opened(page, name), 0
    for figure in live_figures(page):
        count += 1
        assert figure.locator("img").is_hidden()
        for slider in figure.locator("input").all():
            start = slider.input_value()
            changes(figure, slider.press, "Home" if start != "0" else "End")
            changes(figure, slider.fill, start)
        for button in figure.locator("button[aria-pressed=false]").element_handles():
            changes(figure, button.press, "Enter")
        for canvas in figure.locator(".vc-pick").all():
            changes(figure, canvas.click, position={"x": 150, "y": 20})
            changes(figure, canvas.press, "ArrowLeft")
            changes(figure, canvas.click, position={"x": 5, "y": 150})
    notebook = course.ROOT / f"{name}.ipynb"
    assert count == (notebook.read_text("utf-8").count("figures.live(") if notebook.exists() else 0)
    for option in page.locator(".vc-option").all():
        assert option.locator("p").is_hidden()
        option.locator("summary").click()
        assert option.locator("p").is_visible()

    page.wait_for_function("!document.querySelector('.math:not(:has(mjx-container))')")
    assert page.locator("mjx-merror, [data-mjx-error]").count() == 0
    assert re.findall(r".{0,30}[$\\].{0,30}", page.locator("article").evaluate(TEXT)) == []
    assert page.locator("article img:not([alt]), article img[alt='']").count() == 0
    page.emulate_media(media="print")
    for figure in page.locator(".vc-figure").all():
        assert figure.locator("img").is_visible() and figure.locator(".vc-live").is_hidden()
    assert faults == []


@each_page
def test_a_phone_in_the_dark_works_by_touch_and_does_not_scroll_sideways(name, page):
    screen = {"viewport": {"width": 390, "height": 800}, "color_scheme": "dark", "has_touch": True}
    phone = page.context.browser.new_page(**screen)
    faults = opened(phone, name)
    for figure in live_figures(phone):
        for canvas in figure.locator(".vc-pick").all()[:1]:
            changes(figure, canvas.tap, position={"x": 8, "y": 8})
        for button in figure.locator("button[aria-pressed=false]").element_handles()[:1]:
            changes(figure, button.tap)
        for slider in figure.locator("input").all()[:1]:
            end = slider.bounding_box()["width"] - 3 if slider.input_value() == "0" else 3
            changes(figure, slider.tap, position={"x": end, "y": 8})
    phone.wait_for_function("!document.querySelector('.math:not(:has(mjx-container))')")
    assert phone.locator("html").get_attribute("data-theme") == "dark"
    assert phone.evaluate("document.documentElement.scrollWidth") <= 390
    assert faults == []
