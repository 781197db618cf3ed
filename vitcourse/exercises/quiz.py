"""Reading typed answers in any reasonable spelling. Nothing here prints an answer."""

import math
import numbers
import re
from typing import Any

from vitcourse.exercises.check import that
from vitcourse.exercises.examples import CheckFailed, Unanswered

GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([,\s]\d{3})+(\.\d*)?")


def _answered(answer: Any) -> None:
    if answer is ... or answer is None:
        raise Unanswered("No answer yet: replace the three dots.")


def _letters(answer: Any, options: str) -> str:
    _answered(answer)
    parts = answer if isinstance(answer, list | tuple | set | frozenset) else [answer]
    that(all(isinstance(part, str) for part in parts), 'Answer with letters in quotes, like "A".')
    typed = set(re.sub(r"\bAND\b|[\s,;.&+/()\[\]]", "", " ".join(parts).upper()))
    that(typed and typed <= set(options), f"Answer with letters from {', '.join(options)}.")
    return "".join(sorted(typed))


def choice(answer: Any, options: str) -> str:
    """One of the letters in `options`, as a capital."""
    letter = _letters(answer, options)
    that(len(letter) == 1, "This question has one right option: give one letter.")
    return letter


def choices(answer: Any, options: str) -> str:
    """Any of the letters in `options`, as capitals in alphabetical order."""
    return _letters(answer, options)


def number(answer: Any) -> float:
    """A Python, NumPy or torch number, or one written in quotes."""
    _answered(answer)
    that(
        not isinstance(answer, tuple),
        "Python reads digits with commas between them as a tuple: leave the commas out, "
        "or write 1_000_000.",
    )
    if isinstance(answer, str):
        text = answer.strip()
        try:
            answer = float(re.sub(r"[,\s]", "", text) if GROUPED.fullmatch(text) else text)
        except ValueError:
            raise CheckFailed(
                "Write the number alone, with no unit, and with a point before any decimals."
            ) from None
    elif hasattr(answer, "item") and math.prod(answer.shape) == 1:
        answer = answer.item()
    is_number = isinstance(answer, numbers.Real) and not isinstance(answer, bool)
    that(is_number and math.isfinite(answer), "Answer with one number.")
    return float(answer)


def mark(answer: str | float, key: str | float, why: str) -> None:
    """Compare an answer read by one of the functions above with the key."""
    same = (
        answer == key if isinstance(key, str) else math.isclose(float(answer), key, rel_tol=1e-12)
    )
    that(same, f"Not right. {why}")


def noted() -> None:
    print("Your answer has the right form. Grading will tell whether it is right.")
