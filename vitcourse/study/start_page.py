"""START.md, which lists the chapters with the learner's progress. Each save rewrites it."""

import shlex
from pathlib import Path
from typing import Any

from vitcourse import storage
from vitcourse.errors import CourseError
from vitcourse.exercises.cells import has_tag, is_answer
from vitcourse.exercises.release import released_notebooks, solutions_near
from vitcourse.grading.marking.attempts import read_cells
from vitcourse.grading.marking.chapter import load
from vitcourse.study import carry

NAME = "START.md"
FIRST_LINE = "<!-- vitcourse writes this page, so changes to it are lost. -->\n"
PAGE = """# The Vision Transformer

Open a chapter, and run its cells in order with Shift+Enter. Take the labs in any order after
chapter 08.
{update}
| Chapter | Code | Quiz | Written |
| --- | --- | --- | --- |
{rows}

The table counts the answers that you have typed and saved, right or not. To bring it up to date,
choose **File > Reload Markdown File from Disk**.

## How do I...

- **get my mark?** Press **Validate**, above the notebook. {validate}
- **write the written answer?** Double-click "YOUR ANSWER HERE", type over it, and press
  Shift+Enter.
- **read the checks, or a figure's code?** Click the folded cell.
- **start a chapter afresh?** Rename its notebook, and then update.
- **update, or mend a damaged notebook?** Close your notebooks, choose **File > New > Terminal**,
  and run the line below. Your work is carried over, and the old files are kept.

```text
vitcourse update {folder}
```
"""
UPDATE = """
> **There is an update** for {}. The end of this page says how to take it.
"""
MARKED = """It runs the hidden tests too. Once you have
  written your own written answer, it shows the model answer and the marking scheme."""
UNMARKED = "It runs the visible checks. Your instructor has the rest."


def _row(release: Path, file: Path) -> tuple[str, bool]:
    """With whether an update would change the notebook."""
    chapter = load(release)
    title = chapter.source.cells[0].source.partition("\n")[0].lstrip("# ")
    link = f"[{title}]({file.parent.name}/{file.name})"
    try:
        cells = read_cells(file)
    except CourseError:
        return f"| {title} | {'unreadable' if file.exists() else 'missing'} | | |", True
    typed = carry.answers(cells, chapter)
    groups: dict[str, list[bool]] = {"code": [], "quiz": [], "markdown": []}
    for cell in filter(is_answer, chapter.source.cells):
        groups["quiz" if has_tag(cell, "quiz") else cell.cell_type].append(cell.id in typed)
    counts = (f"{sum(group)} of {len(group)}" * bool(group) for group in groups.values())
    return f"| {link} | {' | '.join(counts)} |", carry.is_outdated(cells, chapter)


def write(folder: Path) -> None:
    """A START.md of the learner's own is left as it is."""
    page = folder / NAME
    if page.exists() and not page.read_bytes().startswith(FIRST_LINE.strip().encode()):
        return
    rows = {r.stem: _row(r, folder / r.parent.name / r.name) for r in released_notebooks()}
    outdated = [name for name, (_, old) in rows.items() if old]
    which = f"{len(outdated)} notebooks" if len(outdated) > 3 else " and ".join(outdated)
    text = PAGE.format(
        update=UPDATE.format(which) * bool(outdated),
        folder=shlex.quote(str(folder.resolve())),  # a terminal may open anywhere
        rows="\n".join(row for row, _ in rows.values()),
        validate=MARKED if any(map(Path.is_dir, solutions_near(page))) else UNMARKED,
    )
    with storage.atomic(page) as draft:
        draft.write_text(FIRST_LINE + text, encoding="utf-8")


def after_save(os_path: str, **_: Any) -> None:
    file = Path(os_path)
    if file.name == f"{file.parent.name}.ipynb" and (file.parent.parent / NAME).exists():
        write(file.parent.parent)
