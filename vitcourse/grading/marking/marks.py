"""From an attempt to its graded notebook and automatic marks."""

import re
from dataclasses import dataclass

from nbformat import NotebookNode

from vitcourse.exercises.cells import is_manual, is_test, points
from vitcourse.grading.marking import execute, messages
from vitcourse.grading.marking.attempts import Attempt, Flagged
from vitcourse.grading.marking.chapter import Chapter
from vitcourse.grading.marking.prose import verbatim
from vitcourse.grading.marking.rebuild import note, rebuild
from vitcourse.grading.running.interpreter import TIMED_OUT, Outcome
from vitcourse.grading.running.workers import Killed

FORMAT, TRIES = 2, 3
MEDDLING = re.compile(
    r"^[^#\n]*?\b(vitcourse\W{1,3}(?:import )?grading|setprofile)\b", re.MULTILINE
)


@dataclass(frozen=True)
class Marked:
    notebook: NotebookNode
    scores: dict[str, float | None]  # by cell. None is for a person to mark
    ties: dict[str, str]
    blank: set[str]
    suspicion: str
    timed_out: bool


def _signs_of_tampering(chapter: Chapter, attempt: Attempt) -> str:
    texts = [cell.source for cell in attempt.cells if cell.cell_type == "code"]
    modules = (f for n, f in attempt.files.items() if f.suffix == ".py" and n not in chapter.files)
    texts += [module.read_text(errors="replace") for module in modules]
    return next((f"it uses `{m[1]}`" for text in texts if (m := MEDDLING.search(text))), "")


def _show(cell: NotebookNode, outcome: Outcome, text: str) -> None:
    """Plain text alone, and no traceback, which would quote a hidden test."""
    if outcome.printed:
        cell.outputs.append(NotebookNode(output_type="stream", name="stdout", text=outcome.printed))
    if outcome.error:
        error = {"ename": outcome.error, "evalue": outcome.message, "traceback": [text]}
        cell.outputs.append(NotebookNode(output_type="error", **error))


def mark(chapter: Chapter, attempt: Attempt, rules: execute.Rules) -> Marked:
    """Raises `Killed` if something outside the grader keeps ending its processes."""
    built = rebuild(chapter, attempt)
    for tries_left in reversed(range(TRIES)):
        try:
            results = execute.run(chapter, built.cells, attempt.files, rules)
            break
        except Killed:
            if not tries_left:
                raise
    scores: dict[str, float | None] = {}
    ran = {**results.outcomes, **results.verdicts}
    for count, cell in enumerate((cell for cell in built.cells if cell.id in ran), start=1):
        cell.execution_count, text = count, messages.cause(ran[cell.id], rules.timeout)
        if verdict := results.verdicts.get(cell.id):
            answer = results.outcomes.get(chapter.answer_of[cell.id], Outcome())
            text = messages.lost(cell, verdict, answer, rules.timeout)
            scores[cell.id] = score = execute.earned(cell, verdict)
            if not 0 <= score <= points(cell):
                raise Flagged(
                    f"The test {cell.id} ends in {score:g}, which counts as its mark, and it is "
                    f"worth {points(cell):g}: end it in a number within that, or in a semicolon."
                )
        _show(cell, ran[cell.id], text)
    for cell in built.cells:
        if is_manual(cell) or (is_test(cell) and cell.id not in ran):
            scores[cell.id] = 0.0 if cell.id in built.blank or not points(cell) else None
    if suspicion := results.tampering or _signs_of_tampering(chapter, attempt):
        built.cells.insert(
            0, note("suspicion", "This work may tamper with the checks", verbatim(suspicion))
        )
    about = {
        k: v for k, v in chapter.source.metadata.items() if k in ("kernelspec", "language_info")
    }
    metadata = NotebookNode(about, vitcourse={"format": FORMAT})
    notebook = NotebookNode(cells=built.cells, metadata=metadata, nbformat=4, nbformat_minor=5)
    timed_out = any(outcome.error == TIMED_OUT for outcome in ran.values())
    return Marked(notebook, scores, built.ties, built.blank, suspicion, timed_out)
