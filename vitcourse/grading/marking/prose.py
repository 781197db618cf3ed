"""Markdown as HTML that is safe to show, and that needs no script and no network."""

import base64
import html
import mimetypes
import re
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import unquote

import nh3
from latex2mathml.converter import convert
from mistune import HTMLRenderer
from nbconvert.filters.markdown_mistune import MarkdownWithMath

MOST_CHARACTERS, MOST_IN_A_FORMULA = 20_000, 2000  # longer ones are shown as they were typed
TAGS = """b blockquote br code dd del details div dl dt em h1 h2 h3 h4 h5 h6 hr i li ol p pre s span
strong sub summary sup table tbody td th thead tr u ul""".split()  # noqa: SIM905
MATHS = """math menclose mfrac mi mn mo mover mpadded mphantom mroot mrow mspace msqrt mstyle msub
msubsup msup mtable mtd mtext mtr munder munderover""".split()  # noqa: SIM905
SHAPE = """accent columnalign display displaystyle fence form linethickness mathvariant maxsize
minsize movablelimits stretchy width""".split()  # noqa: SIM905
ATTRIBUTES = {"a": {"href"}, "img": {"src", "alt"}, "ol": {"start"}} | {
    tag: {*SHAPE} for tag in MATHS
}
NOT_A_TAG = re.compile(rf"<(?!/?(?:{'|'.join(TAGS)})\s*/?>|img\s[^<>]*src=[^<>]*>)")


class _Renderer(HTMLRenderer):
    """What only looks like a tag, as in `a<b and c>d`, is text. A cleaner would drop it."""

    def inline_html(self, html: str) -> str:
        return NOT_A_TAG.sub("&lt;", html)

    block_html = inline_html

    def image(self, text: str, url: str, title: str | None = None) -> str:
        return f'<img src="{html.escape(url)}" alt="[picture: {html.escape(url[:200])}]">'

    def inline_math(self, body: str, display: str = "inline") -> str:
        try:
            if len(body) <= MOST_IN_A_FORMULA and not re.search(r"\\(def|(re)?new)", body):
                return convert(body.replace("<", r"\lt "), display=display)
        except Exception:  # it has a class for each mistake, and they share no base
            pass
        return f"<code>{html.escape(body)}</code>"

    def block_math(self, body: str) -> str:
        return self.inline_math(body, "block")

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(rf"\begin{{{name}}}{body}\end{{{name}}}")


def _one_line(markup: str) -> str:
    """So that Markdown, which Formgrader applies to every text cell, leaves it alone."""
    return "<div>{}</div>".format(markup.replace("\r", "").replace("\n", "&#10;"))


def verbatim(text: str) -> str:
    return _one_line(f'<pre style="white-space: pre-wrap">{html.escape(text)}</pre>')


def rendered(text: str, pictures: Mapping[str, str] = {}, files: Mapping[str, Path] = {}) -> str:
    """A picture is shown if it is one of the cell's `pictures`, or one of the `files`."""
    shown: set[str] = set()  # each only once, or a short text could make a vast page

    def vet(tag: str, attribute: str, value: str) -> str | None:
        if attribute == "href":
            return value if value.startswith(("https://", "http://")) else None
        if attribute != "src":
            return value
        name = unquote(value).removeprefix("attachment:").removeprefix("./")
        url = "" if name in shown else pictures.get(name, "")
        if name in files and name not in shown and not url:
            data = base64.b64encode(files[name].read_bytes()).decode()
            url = f"data:{mimetypes.guess_type(name)[0]};base64,{data}"
        shown.add(name)
        return url if url.startswith("data:image/") else None

    if len(text) > MOST_CHARACTERS:
        return verbatim(text)
    try:
        markup = MarkdownWithMath(_Renderer(escape=False)).render(text)
    except RecursionError:
        return verbatim(text)
    cleaned = nh3.clean(
        markup,
        tags={*TAGS, *ATTRIBUTES},
        attributes=ATTRIBUTES,
        attribute_filter=vet,
        url_schemes={"http", "https", "attachment"},
    )
    return _one_line(cleaned)
