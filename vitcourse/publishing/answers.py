"""The self-study edition's folds: each model answer, after the place where the reader's goes."""

from collections.abc import Iterator, Sequence

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from vitcourse.exercises.cells import MARKER, explanation, has_tag, is_answer


def with_answers(
    released: Sequence[NotebookNode], source: Sequence[NotebookNode]
) -> Iterator[NotebookNode]:
    by_id = {cell.id: cell for cell in source}
    for cell in released:
        yield cell
        if not is_answer(cell):
            continue
        text = MARKER.sub("", by_id[cell.id].source).strip()
        if has_tag(cell, "quiz"):
            key = text.rpartition("=")[2].strip(' "')
            text = f"**{key}.** {explanation(by_id[f'{cell.id}-test'])}"
        elif cell.cell_type == "code":
            text = f"```python\n{text}\n```"
        fold = f'<details class="vc-answer"><summary>Answer</summary>\n\n{text}\n\n</details>'
        yield new_markdown_cell(fold, id=f"{cell.id}-answer")
