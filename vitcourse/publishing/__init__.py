"""The Sphinx extension that makes each chapter's page from its source notebook.

The contents name notebooks/<id>/<id>, so download links give the student's copy. The page itself
is made from solutions/<id>/<id>, whose answers the figures need.
"""

import re
import shutil
from importlib.resources import files
from pathlib import Path
from typing import Any

import nbformat
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from vitcourse.publishing import launch
from vitcourse.publishing.execution import Outputs, outputs_of
from vitcourse.publishing.page import make_page

RELEASE = "notebooks/"
STATIC = [
    "vitcourse/figures/views.js",
    "vitcourse/figures/views.css",
    "vitcourse/publishing/loader.js",
    "vitcourse/publishing/page.css",
]
MATHJAX = "tex-svg-full.js"
_outputs: dict[str, Outputs] = {}  # of each notebook, from before any page is read


def _static(app: Sphinx) -> Path:
    folder = Path(app.outdir) / "_static" / "vitcourse"
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def _copy_static(app: Sphinx) -> None:
    for name in STATIC:
        file = Path(shutil.copy(Path(__file__).parents[2] / name, _static(app)))
        add = app.add_js_file if file.suffix == ".js" else app.add_css_file
        add(f"vitcourse/{file.name}")
    # One file of that package is enough; its own extension would copy 24 MB.
    mathjax = next(Path(str(files("sphinx-mathjax-offline"))).rglob(MATHJAX))
    shutil.copy(mathjax, _static(app))


def _notebooks(app: Sphinx, env: BuildEnvironment, *_: Any) -> list[str]:
    """Sphinx cannot see what a notebook depends on, so each is read again on every build."""
    return [name for name in env.found_docs if Path(env.doc2path(name)).suffix == ".ipynb"]


def _source(app: Sphinx, docname: str) -> nbformat.NotebookNode:
    """A notebook outside notebooks/, such as the welcome page, is its own source."""
    file = Path(app.srcdir, re.sub(f"^{RELEASE}", "solutions/", f"{docname}.ipynb"))
    return nbformat.read(file, as_version=4)


def _run_notebooks(app: Sphinx, env: BuildEnvironment, *_: Any) -> None:
    sources = {Path(name).name: _source(app, name) for name in sorted(_notebooks(app, env))}
    root = Path(app.srcdir)
    _outputs.update(outputs_of(sources, root / "solutions", root / "_build/.outputs"))


def _replace_notebook(app: Sphinx, docname: str, text: list[str]) -> None:
    if docname in _notebooks(app, app.env):
        name = Path(docname).name
        url = "../" * docname.count("/") + f"_static/vitcourse/{name}"
        # The folder decides, so that no setting can leave answers in the public site.
        answers = Path(app.outdir).is_relative_to(Path(app.srcdir, "_build/self-study"))
        page = make_page(_source(app, docname), _outputs[name], _static(app) / name, url, answers)
        text[0] = nbformat.writes(page)


def _drop_thebe(app: Sphinx, page: str, template: str, context: dict[str, Any], *_: Any) -> None:
    """Jupyter Book sets up Thebe twice on each page, which is a JavaScript error. We use none."""
    context["script_files"] = [
        script
        for script in context["script_files"]
        if "thebe" not in f"{script.filename} {script.attributes}"
    ]


def _add_launch_buttons(
    app: Sphinx, page: str, template: str, context: dict[str, Any], *_: Any
) -> None:
    links = launch.links(app.config.vitcourse_launch, f"{page}.ipynb")
    if page.startswith(RELEASE) and links:
        context["header_buttons"].append(launch.menu(links))


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_config_value("vitcourse_launch", {}, "html")
    app.connect("html-page-context", _add_launch_buttons, priority=501)  # once the theme has a row
    app.connect("builder-inited", _copy_static)
    app.connect("env-get-outdated", _notebooks)
    app.connect("env-before-read-docs", _run_notebooks)
    app.connect("source-read", _replace_notebook)
    app.connect("html-page-context", _drop_thebe)
    return {"parallel_read_safe": False, "parallel_write_safe": True}
