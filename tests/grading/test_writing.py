"""Whatever a student wrote reaches the marker, and is safe to look at."""

import base64
import io

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from nbconvert.filters import markdown2html_mistune
from nbformat.v4 import new_code_cell, new_markdown_cell, new_raw_cell
from PIL import Image

from tests import course
from tests.course import cell
from tests.grading.term import NAME, RIGHT
from vitcourse.grading.keeping.standings import GRADED, WAITING
from vitcourse.grading.marking import prose

WORDS = "Doubling a sum doubles each of its parts"
Image.new("RGB", (8, 8), "red").save(_file := io.BytesIO(), "PNG")
PICTURE = base64.b64encode(_file.getvalue()).decode()


def retyped(notebook):
    notebook.cells[-1] = new_code_cell(WORDS, metadata=notebook.cells[-1].metadata)


PLACES = {
    "a new last cell": lambda n: n.cells.append(new_markdown_cell(WORDS)),
    "a new first cell": lambda n: n.cells.insert(0, new_markdown_cell(WORDS)),
    "a raw cell": lambda n: n.cells.append(new_raw_cell(WORDS)),
    "a code cell": lambda n: n.cells.append(new_code_cell(WORDS)),
    "a string further up": lambda n: n.cells.insert(1, new_code_cell(f"why = '{WORDS}'")),
    "a comment in an answer": lambda n: cell(n, "double").update(source=f"{RIGHT}\n# {WORDS}"),
    "the question": lambda n: cell(n, "question").update(source=f"Why is $2x$ simple? {WORDS}"),
    "its cell, made a code cell": retyped,
    "in place of its cell": lambda n: n.cells.__setitem__(-1, new_markdown_cell(WORDS)),
    "the first of two copies": lambda n: n.cells.insert(0, n.cells[-1] | {"source": WORDS}),
}


@pytest.mark.parametrize("place", PLACES)
def test_an_answer_typed_anywhere_waits_for_the_marker(term, place):
    PLACES[place](notebook := term.answered(double=RIGHT))
    course.hand_in(term.root, "ada", NAME, notebook)
    term.autograde()
    assert term.result() == (2, WAITING) and WORDS in cell(term.graded(), "why").source


def test_an_answer_in_another_file_waits_and_a_blank_one_does_not(term):
    (term.hand_in() / "answer.pdf").write_bytes(b"%PDF")
    (term.hand_in("bo") / "helper.py").touch()
    term.edit("question", "Reworded since they fetched it.")
    term.autograde()
    assert term.result() == (2, WAITING) and "answer.pdf" in cell(term.graded(), "why").source
    assert term.result("bo") == (2, GRADED)


def test_the_marker_sees_markdown_maths_pictures_and_the_scheme_and_the_student_no_scheme(term):
    text = f"**So** $a<b$ ![](attachment:a%20b.png) ![](data:image/png;base64,{PICTURE}) ![](c.png)"
    notebook = term.answered(double=RIGHT, why=text)
    cell(notebook, "why").attachments = {"a b.png": {"image/png": PICTURE}}
    course.hand_in(term.root, "ada", NAME, notebook).with_name("c.png").write_bytes(
        _file.getvalue()
    )
    term.autograde()
    term.mark("why", 1)
    term.feedback()
    *_, answer, scheme = term.graded().cells
    for shown in (markdown2html_mistune(answer.source), term.page()):
        assert shown.count(f'src="data:image/png;base64,{PICTURE}"') == 3
        assert "<strong>So</strong>" in shown and "<mi>a</mi><mo>&lt;</mo><mi>b</mi>" in shown
    assert "It is linear." in scheme.source and "It is linear." not in term.page()
    assert "<script" not in term.page() and "://" not in term.page()


@pytest.mark.parametrize(
    "text", ["if a<b and c>d", "a <Tensor> of x", "<!-- aside -->", "<script>1</script>", "<p x>y"]
)
def test_what_looks_like_a_tag_is_kept_as_text(text):
    assert BeautifulSoup(prose.rendered(text), "html.parser").text.strip() == text


@pytest.mark.parametrize("text", [r"$\frac{$", r"$\def\a{\a}\a$", "> " * 5000 + "x", "[" * 30_000])
def test_text_that_cannot_be_set_is_still_shown(text):
    assert text.strip("$")[-1] in BeautifulSoup(prose.rendered(text), "html.parser").text


PIECES = [
    *("<script>", "</div>", "<img src=x onerror=f()>", "<img src='https://example.org/a.png'>"),
    *("[a](javascript:f())", "![](//example.org/a.png)", "[a](b.html)", "<a href=x>", "<style>"),
    *("$", "$$", r"\text{", r"\href{javascript:f()}{x}", r"\style{x}{", "}", "\n\n", "`", '"', "x"),
]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_no_text_runs_a_script_or_fetches_anything(text):
    page = BeautifulSoup(markdown2html_mistune(prose.rendered(text)), "html.parser")
    for tag in page.find_all():
        assert tag.name in {*prose.TAGS, *prose.ATTRIBUTES}
        assert set(tag.attrs) <= {*prose.SHAPE, "alt", "rel", "href"}
        assert tag.get("href", "https://").startswith("https://")
