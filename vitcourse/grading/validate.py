"""nbgrader's Validate, which here gives the real mark if it can, and else says what it left out."""

import json
import subprocess
import sys
from html import escape
from pathlib import Path
from typing import Any

from nbgrader.validator import Validator
from traitlets.config import Configurable

from vitcourse.exercises.release import solutions_near

UNCHECKED = (
    "The visible checks pass. That is not your mark. Not checked: the hidden tests, whether the "
    "quiz answers are right, and any written answer."
)
# The dialog has fixed words for success and for failure, and takes markup only in a failure.
DIALOG = """<style>
.jp-Dialog.nbgrader-ErrorDialog :is(.jp-Dialog-content, .jp-Dialog-header) {{
  border-color: var(--jp-border-color1); color: inherit; background: var(--jp-layout-color1) }}
.jp-Dialog .jp-Dialog-content {{ max-height: 90vh }}
#validation-message > :not(:last-child) {{ display: none }}
#validation-message pre {{ background: none; border: 0 }}
.vc-report {{ max-width: 44em; white-space: normal; word-break: normal;
  font: 14px/1.45 var(--jp-ui-font-family); color: var(--jp-ui-font-color1) }}
.vc-report td {{ padding: 3px 12px 3px 0; vertical-align: top; white-space: pre-wrap }}
.vc-report td:first-child {{ white-space: nowrap }}
.vc-report p {{ margin: 0 0 0.7em }}
</style><div class="vc-report">{}</div>"""


def _report(file: Path) -> dict[str, Any] | None:
    """From a process of its own, which keeps torch out of the server."""
    if not any(folder.is_dir() for folder in solutions_near(file)):
        return None
    command = [sys.executable, "-m", "vitcourse", "grade", "--json", str(file.resolve())]
    done = subprocess.run(command, capture_output=True, check=False)
    report = json.loads(done.stdout) if done.returncode == 0 else None
    return report if report and report["hidden_tests"] else None


def _as_html(report: dict[str, Any]) -> str:
    from vitcourse.grading.marking.prose import rendered

    rows = "".join(
        f"<tr><td>{mark['score']:g} of {mark['max_score']:g}</td>"
        f"<td><b>{escape(mark['name'])}</b>\n{escape(mark['message'])}</td></tr>"
        for mark in report["marks"]
    )
    page = (
        f"<h3>Your mark: {report['score']:g} of {report['max_score']:g} automatic points</h3>"
        f"<p>The hidden tests ran too.</p><table>{rows}</table>"
    )
    for written in report["written"]:
        page += f"<h3>The written answer, {written['max_score']:g} points</h3>"
        page += rendered(written["advice"])
    return page


class Frank(Validator):
    printing = False  # the command runs the visible checks alone: `vitcourse grade` gives the mark

    def validate(self, filename: str) -> dict[str, Any]:
        if b"vitcourse" not in Path(filename).read_bytes():
            return super().validate(filename)
        self.config.Execute.skip_cells_with_tag = "demo"  # or it would train and draw as well
        if not self.printing and (report := _report(Path(filename))):
            markup = _as_html(report)
        elif (found := super().validate(filename)) or self.printing:
            return found
        else:
            markup = f"<p>{UNCHECKED}</p>"
        return {"failed": [{"source": "", "error": DIALOG.format(markup)}]}

    def validate_and_print(self, filename: str) -> None:
        self.printing = True
        super().validate_and_print(filename)

    def _print_num_failed(self, num_failed: int) -> None:
        if num_failed:
            super()._print_num_failed(num_failed)
        else:
            print(UNCHECKED)


def install() -> None:
    """nbgrader has no setting for this class."""
    Validator.__new__ = staticmethod(lambda _, *a, **k: Configurable.__new__(Frank, *a, **k))
