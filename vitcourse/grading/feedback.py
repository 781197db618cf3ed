"""Steps of `nbgrader generate_feedback`."""

import ast

from nbformat import NotebookNode
from nbformat.v4 import new_output
from nbgrader.preprocessors import NbGraderPreprocessor

from vitcourse.exercises.cells import has_tag, is_test


class ExplainQuizzes(NbGraderPreprocessor):
    """A wrong answer has had its explanation. This reads it off the hidden test for the rest."""

    def preprocess_cell(
        self, cell: NotebookNode, resources: dict, index: int
    ) -> tuple[NotebookNode, dict]:
        if is_test(cell) and has_tag(cell, "quiz"):
            said = "".join(output.get("evalue", "") for output in cell.outputs)
            for node in ast.walk(ast.parse(cell.source)):
                match node:
                    case ast.Call(ast.Attribute(attr="mark"), [_, _, ast.Constant(str(why))]):
                        if why not in said:
                            cell.outputs.append(new_output("stream", text=why))
        return cell, resources


class WrapMessages(NbGraderPreprocessor):
    """The stock page lets a long message run off to the right."""

    def preprocess(self, nb: NotebookNode, resources: dict) -> tuple[NotebookNode, dict]:
        resources["inlining"]["css"].append("pre { white-space: pre-wrap; word-break: normal; }")
        return nb, resources
