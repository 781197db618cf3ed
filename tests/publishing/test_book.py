"""The real book, built as `make book` builds it and opened from disk."""

import re

import pytest

from tests import course
from tests.browser import changes

HTML = course.ROOT / "_build" / "html"


@pytest.fixture(scope="module", autouse=True)
def built():
    course.run("jupyter-book", "build", course.ROOT, "--warningiserror", "--keep-going")


def test_the_site_holds_no_answer_test_or_key():
    files = [f for f in HTML.rglob("*") if f.suffix in (".html", ".ipynb", ".js", ".txt", ".md")]
    assert sum(file.suffix == ".ipynb" for file in files) == len(course.CHAPTERS)
    assert course.leaks(file.read_text(encoding="utf-8") for file in files) == []


def test_no_figure_is_over_5_mb():
    sizes = [
        f.stat().st_size
        for f in HTML.rglob("*.js")
        if f.read_bytes().startswith(b"vitcourseLoaded")
    ]
    assert 4e6 < max(sizes) <= 5e6  # the largest holds every head of ViT-B/16


@pytest.mark.parametrize("chapter", course.CHAPTERS)
def test_every_control_changes_its_figure_with_no_network(chapter, page):
    faults = []
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("requestfailed", lambda request: faults.append(request.url))
    page.route(re.compile("^https?:"), lambda route: route.abort())
    page.goto((HTML / "notebooks" / chapter / f"{chapter}.html").as_uri())

    figures = page.locator("[data-figure]").all()
    code = "".join(cell.source for cell in course.source(chapter).cells)
    assert len(figures) == code.count("figures.live(") > 0
    for figure in figures:
        figure.scroll_into_view_if_needed()
        figure.locator(".vc-panel").first.wait_for()
        assert figure.locator("img").is_hidden()
        for slider in figure.locator("input").all():
            start = slider.input_value()
            changes(figure, slider.press, "Home" if start != "0" else "End")
            changes(figure, slider.fill, start)
        for button in figure.locator("button[aria-pressed=false]").element_handles():
            changes(figure, button.click)
        for canvas in figure.locator(".vc-pick").all():
            changes(figure, canvas.click, position={"x": 150, "y": 20})
            changes(figure, canvas.press, "ArrowLeft")
            changes(figure, canvas.click, position={"x": 5, "y": 150})

    page.locator("mjx-container").first.wait_for()
    assert page.locator(".math:not(:has(mjx-container)), mjx-merror, [data-mjx-error]").count() == 0
    assert "$" not in "".join(page.locator("article p").all_inner_texts())
    assert page.locator(".vc-figure img:not([alt]), .vc-figure img[alt='']").count() == 0
    assert faults == []
