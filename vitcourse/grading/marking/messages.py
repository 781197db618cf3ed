"""What a student reads about a cell that stopped, or a mark that was lost."""

from nbformat import NotebookNode

from vitcourse.exercises.cells import has_tag
from vitcourse.grading.running.interpreter import DIED, TIMED_OUT, Outcome, Verdict


def cause(outcome: Outcome, timeout: int) -> str:
    if outcome.out_of_memory:
        return "It ran out of memory. Is a tensor far larger than you meant?"
    return {
        "CheckFailed": outcome.message,
        "Unanswered": outcome.message,
        "NotImplementedError": "No answer yet, or the line that raises NotImplementedError "
        "is still there.",
        TIMED_OUT: f"No result after {timeout} s. Is there an endless loop?",
        DIED: "It stopped Python itself, by a crash or by os._exit().",
        "SystemExit": "It called exit(), which ends the program: use `return`.",
        "EOFError": "It called input(), and nobody is there to type during grading.",
    }.get(outcome.error, f"{outcome.error}: {outcome.message.rstrip('.')}".rstrip(": ") + ".")


def lost(test: NotebookNode, verdict: Verdict, answer: Outcome, timeout: int) -> str:
    """`answer` is how the cell that the test belongs to ended."""
    if answer.error and verdict.error == "NameError":
        advice = " Letters go in quotes." * (has_tag(test, "quiz") and answer.error == "NameError")
        return f"Your answer cell stopped. {cause(answer, timeout)}{advice}"
    text = cause(verdict, timeout)
    unexplained = text.startswith(f"{verdict.error}:") and "\nThe call: " not in text
    if unexplained and not verdict.compared:
        text += " If the visible checks pass, try sizes that all differ, and the edge cases."
    return text
