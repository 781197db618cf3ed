"""Reading what releases before 0.2.0 left: marks with no ledger, and their graded notebooks."""

import contextlib
import html
import json
import re
from pathlib import Path

from nbgrader.api import SubmittedAssignment

from vitcourse.grading.keeping.ledger import Entry
from vitcourse.grading.marking.rebuild import digest

FLAG = "Not graded: "  # started the automatic comment that held the reason for a flag
AS_TEXT = re.compile(r'<pre style="white-space: pre-wrap;[^">]*">(.*)</pre>', re.DOTALL)


def typed(source: str | list[str]) -> str:
    """A student's text, which 0.1.0 stored as HTML."""
    text = "".join(source)
    return html.unescape(shown[1]) if (shown := AS_TEXT.fullmatch(text)) else text


def adopt(submission: SubmittedAssignment, graded: Path) -> Entry:
    """Tie each mark to the answer in the graded notebook, which is the one that the marker saw."""
    entry = Entry()
    for notebook in submission.notebooks:
        if any((comment.auto_comment or "").startswith(FLAG) for comment in notebook.comments):
            notebook.flagged = False
        automatic, answer = {grade.name: grade.auto_score for grade in notebook.grades}, ""
        with contextlib.suppress(OSError, ValueError):
            cells = json.loads((graded / f"{notebook.name}.ipynb").read_bytes())["cells"]
            finished = any(cell.get("execution_count") for cell in cells)
            for cell in cells if finished else ():
                if not (role := cell["metadata"].get("nbgrader")):
                    continue
                tie = digest(typed(cell["source"])) if role.get("solution") else ""
                if cell["cell_type"] == "code":  # a test's mark is for the answer above it
                    answer = tie = tie or answer
                name = role.get("grade_id")
                entry.bases[f"{notebook.name}/{name}"] = (
                    tie,
                    role.get("points"),
                    automatic.get(name),
                )
    return entry
