"""Running a rebuilt notebook so that a test's mark depends only on whether it raised."""

import textwrap
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_output
from nbgrader.preprocessors import Execute
from traitlets import default

from vitcourse.exercises.cells import has_tag, is_test


def in_own_scope(test: str) -> str:
    """The test as a function, so that its variables cannot overwrite a student's helpers."""
    return f"def _test():\n{textwrap.indent(test, '    ')}\n_test()"


class RunTests(Execute):
    """nbgrader takes a warning for a failure, and a cell's last value for partial credit.

    So a test cell keeps just one output: the message of its exception, if there was one. That
    also leaves out the traceback, which would quote the hidden test.
    """

    @default("skip_cells_with_tag")
    def _skip_demos(self) -> str:
        return "demo"

    @default("shutdown_kernel")
    def _do_not_wait(self) -> str:
        return "immediate"

    def preprocess_cell(
        self, cell: NotebookNode, resources: dict, index: int
    ) -> tuple[NotebookNode, dict]:
        source = cell.source
        cell.source = in_own_scope(source) if is_test(cell) else source
        cell, resources = super().preprocess_cell(cell, resources, index)
        cell.source = source
        return cell, resources

    def on_cell_executed(self, **kwargs: Any) -> None:
        cell: NotebookNode = kwargs["cell"]
        if not is_test(cell):
            return super().on_cell_executed(**kwargs)
        reply = kwargs["execute_reply"]["content"]
        cell.outputs = []
        if reply["status"] != "ok":
            name, value = reply.get("ename", "Aborted"), reply.get("evalue", "")
            message = self._explain(cell, name, value)
            cell.outputs.append(new_output("error", ename=name, evalue=value, traceback=[message]))

    def _explain(self, test: NotebookNode, name: str, value: str) -> str:
        """What the student reads about a lost mark."""
        answer = next(c for c in self.nb.cells if c.id == test.id.removesuffix("-test"))
        for error in (output for output in answer.outputs if output.output_type == "error"):
            quotes = " Letters go in quotes." if has_tag(test, "quiz") else ""
            return f"Your answer cell stopped with {error.ename}: {error.evalue}.{quotes}"
        if name == "CheckFailed":
            return value
        if name == "CellTimeoutError":
            return f"No result after {self.timeout} s. Is there an endless loop?"
        if name == "NotImplementedError":
            return "No answer yet, or the line that raises NotImplementedError is still there."
        return (
            f"{name}: {value}. If the visible checks pass, try your code on other inputs, "
            "with every size different."
        )
