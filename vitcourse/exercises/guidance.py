"""What a notebook shows in place of a traceback, when the cause is not a fault in the code."""

import symtable
import traceback
from types import TracebackType
from typing import Any

from IPython import get_ipython
from IPython.display import HTML, display
from torch import Tensor

from vitcourse.exercises.examples import CheckFailed, Unanswered, shown

CELL = (
    '<td style="text-align: center; min-width: 2em; padding: 4px; color: #000; '
    'background: color-mix(in srgb, #56b4e9 {:.0%}, #fff); {}">{}</td>'
)
WRONG = "font-weight: bold; outline: 2px solid #d55e00; outline-offset: -2px"


def side_by_side(want: Tensor, got: Tensor) -> str:
    """Two matrices, shaded by value, with the entries that differ ringed."""
    want, got = want.double(), got.double()
    finite = want.nan_to_num(neginf=-1)
    low, span = finite.min(), (finite.max() - finite.min()) or 1
    wrong = ~got.isclose(want, rtol=1e-4, atol=1e-4)

    def table(title: str, values: Tensor, ringed: Tensor) -> str:
        shades = ((values - low) / span).nan_to_num().clamp(0, 1)
        rows = (
            "".join(
                CELL.format(shade, WRONG * ring, shown(value))
                for value, shade, ring in zip(*(part.tolist() for part in row), strict=True)
            )
            for row in zip(values, shades, ringed, strict=True)
        )
        body = "".join(f"<tr>{row}</tr>" for row in rows)
        return f'<table style="margin: 0"><caption>{title}</caption>{body}</table>'

    both = table("Expected", want, wrong & False) + table("Yours", got, wrong)
    return f'<div style="display: flex; flex-wrap: wrap; gap: 24px; margin: 8px 0">{both}</div>'


class Guide:
    def __init__(self, shell: Any) -> None:
        self._shell = shell
        self._waiting: dict[str, str] = {}  # what a skipped cell would define: the answer it lacks

    def _lacking(self, error: BaseException | None) -> str | None:
        """The name of the unwritten answer that stopped a cell."""
        if isinstance(error, NameError):
            return self._waiting.get(error.name or "")
        if type(error) is NotImplementedError and not error.args:
            *_, (frame, _) = traceback.walk_tb(error.__traceback__)
            if frame.f_globals is self._shell.user_ns:
                return frame.f_code.co_qualname.partition(".")[0]
        return None

    def show(self, kind: type, error: BaseException, trace: TracebackType, **_: Any) -> None:
        line = None
        if name := self._lacking(error):
            line = (
                f"Not answered yet: write `{name}` in place of its `raise NotImplementedError()`, "
                "and run the cells again from there."
            )
        elif isinstance(error, KeyboardInterrupt):
            line = "Interrupted. Run the cell again to start it afresh."
        elif isinstance(error, CheckFailed) and error.tables:
            display(HTML(side_by_side(*error.tables)))
        if line:
            vars(error)["_render_traceback_"] = lambda: [line]
        self._shell.showtraceback((kind, error, trace), running_compiled_code=True)

    def go_on(self, result: Any) -> None:
        """Let Run All pass a cell that lacks an answer. Its output is an error all the same."""
        if name := self._lacking(result.error_in_exec):
            code = self._shell.transform_cell(result.info.raw_cell)
            symbols = symtable.symtable(code, "", "exec").get_symbols()
            self._waiting |= {s.get_name(): name for s in symbols if s.is_local()}
        if name or isinstance(result.error_in_exec, Unanswered):
            result.error_in_exec = None


def start() -> None:
    """For the rest of this kernel's life. Outside a notebook, it does nothing."""
    shell = get_ipython()
    if hasattr(shell, "kernel") and not hasattr(shell, "vitcourse_guide"):
        shell.vitcourse_guide = guide = Guide(shell)
        kinds = (NotImplementedError, NameError, KeyboardInterrupt, CheckFailed)
        shell.set_custom_exc(kinds, lambda _, *error, **options: guide.show(*error, **options))
        shell.events.register("post_run_cell", guide.go_on)
