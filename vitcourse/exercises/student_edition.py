"""The course without its solutions, as a folder to publish: notebooks, package and environment."""

import re
import shutil
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from vitcourse import storage
from vitcourse.errors import CourseError
from vitcourse.exercises.cells import for_students, read_source, stamp
from vitcourse.exercises.release import support_files

MARKER = ".student-edition"
README = """# The Vision Transformer

The notebooks of vitcourse, and the package that they use. You need Python 3.11 or later.

```sh
pip install -c constraints.txt .   # or: conda env create -f environment.yml
vitcourse lab work                 # JupyterLab, on your own copies
```

`vitcourse grade NOTEBOOK` runs a notebook's visible checks. Your instructor has the rest.
`vitcourse update work` carries your answers into a later version.
"""
COLAB = """# Colab starts without the course's package. Anywhere else, this cell does nothing.
import sys

if "google.colab" in sys.modules:
    from google.colab import output

    %pip install --quiet git+{url}
    output.enable_custom_widget_manager()"""
COLAB_FILES = """

    from vitcourse.exercises.release import fetch_support_files

    fetch_support_files({assignment!r})"""


def web_address(typed: str) -> str:
    """Without its closing slash. It holds nothing that a shell or a page would act on."""
    url = typed.strip().rstrip("/")
    if not re.fullmatch(r"https?://[\w.-]+(:\d+)?(/[\w.~%-]+)*", url, re.ASCII):
        raise CourseError(f"{typed!r} is not a web address: give one like https://host/path.")
    return url


def _released(course: Path, source: Path) -> NotebookNode:
    """Refused if it is out of date, or if somebody has worked in it."""
    file = course / "notebooks" / source.relative_to(course / "solutions")
    wanted = [cell.source for cell in for_students(read_source(source)).cells]
    given, needed = (
        support_files(file.parent) if file.exists() else {},
        support_files(source.parent),
    )
    if file.exists() and storage.digest_of_files(given) == storage.digest_of_files(needed):
        notebook = nbformat.read(file, as_version=4)
        ran = any(cell.get("outputs") for cell in notebook.cells)
        if not ran and [cell.source for cell in notebook.cells] == wanted:
            return notebook
    raise CourseError(f"{file} is not the release of its source: run `make release` first.")


def write(course: Path, folder: Path, url: str) -> int:
    """Fill `folder`, or update an earlier edition in it. Returns the number of notebooks."""
    sources = sorted(course.glob("solutions/*/*.ipynb"))
    if not sources or not (course / "pyproject.toml").exists():
        raise CourseError("This is not the course's repository: run the command at its root.")
    if not (folder / MARKER).exists() and any(folder.glob("[!.]*")):
        raise CourseError(f"{folder} holds other files: name a new or an empty folder.")
    install = COLAB.format(url=web_address(url))
    notebooks = {source: _released(course, source) for source in sources}

    folder.mkdir(parents=True, exist_ok=True)
    (folder / MARKER).write_text("`vitcourse release` replaces notebooks/ and vitcourse/ here.\n")
    for name in ("notebooks", "vitcourse"):
        shutil.rmtree(folder / name, ignore_errors=True)
    caches = shutil.ignore_patterns("__pycache__", ".*")
    shutil.copytree(course / "vitcourse", folder / "vitcourse", ignore=caches)
    for source, notebook in notebooks.items():
        (chapter := folder / "notebooks" / source.parent.name).mkdir(parents=True, exist_ok=True)
        storage.copy_files(files := support_files(source.parent), chapter)
        code = install + COLAB_FILES.format(assignment=chapter.name) * bool(files)
        first = nbformat.v4.new_code_cell(code, id="colab", metadata={"released": stamp(code)})
        notebook.cells.insert(0, first)
        nbformat.write(notebook, chapter / source.name)
    for name in ("pyproject.toml", "constraints.txt", "LICENSE"):
        shutil.copyfile(course / name, folder / name)
    environment = (course / "environment.yml").read_text(encoding="utf-8")
    (folder / "environment.yml").write_text(environment.replace("[book,test]", ""), "utf-8")
    (folder / "README.md").write_text(README, encoding="utf-8")
    return len(notebooks)
