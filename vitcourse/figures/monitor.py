"""A progress bar and a loss curve that redraw while a notebook trains."""

import html
import math
import time
from collections.abc import Callable

from IPython.display import HTML, DisplayHandle

from vitcourse.figures.charts import Lines
from vitcourse.figures.stills import still
from vitcourse.training.loop import History


class Monitor:
    """Pass `monitor("a name")` as the `report` of `train`. Runs that share it share a chart."""

    def __init__(self) -> None:
        self._runs: dict[str, History] = {}
        self._bars, self._chart = DisplayHandle(), DisplayHandle()
        self._bars.display(HTML(""))
        self._chart.display(HTML(""))
        self._bars_due = self._chart_due = 0.0

    def __call__(self, name: str) -> Callable[[History], None]:
        def report(history: History) -> None:
            self._runs[name] = history
            now, ended = time.monotonic(), not math.isnan(history.test_accuracy)
            if ended or now > self._bars_due:
                self._bars.update(HTML("".join(_bar(*run) for run in self._runs.items())))
                self._bars_due = now + 0.25
            if ended or now > self._chart_due:
                series = {label: run.curve() for label, run in self._runs.items()}
                chart = Lines(f"Training on {history.dataset}", series, "step", "training loss")
                alt = f"Training loss against step on {history.dataset}: {', '.join(series)}."
                self._chart.update(still([chart], alt, height=2.7))
                self._chart_due = now + 3  # drawing takes time from training

        return report


def _bar(name: str, run: History) -> str:
    state = f"step {len(run.losses):,} of {run.steps:,}"
    if not math.isnan(run.test_accuracy):
        state = f"<b>{run.test_accuracy:.1%}</b> of {html.escape(run.dataset)} test images"
    label = html.escape(name)
    return (
        f'<div><progress aria-label="{label}" max="{run.steps}" value="{len(run.losses)}"'
        ' style="vertical-align: middle">'
        f"</progress> {label}: {state}, {run.seconds:.0f} s</div>"
    )
