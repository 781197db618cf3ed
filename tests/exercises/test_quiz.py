import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from vitcourse.exercises import quiz
from vitcourse.exercises.check import CheckFailed


@pytest.mark.parametrize("typed", ["B", "b", " b ", "(b)", "B.", "b)", ["b"]])
def test_spellings_of_one_letter(typed):
    assert quiz.choice(typed, "ABCD") == "B"


@pytest.mark.parametrize(
    "typed", ["AC", "ca", "C, A", "a and c", "(c) (a)", ["c", "A"], {"a", "c"}, ("C", "A")]
)
def test_spellings_of_several_letters(typed):
    assert quiz.choices(typed, "ABCD") == "AC"


@given(st.integers(0, 10**12))
def test_spellings_of_a_number(n):
    texts = [str(n), f" {n} ", f"{n:,}", f"{n:_}", f"{n:,}".replace(",", " "), f"{n:,}.0"]
    for typed in [
        n,
        float(n),
        np.int64(n),
        np.array(n),
        torch.tensor(n),
        torch.tensor([n]),
        *texts,
    ]:
        assert quiz.number(typed) == n


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ((86, 567, 656), "tuple"),
        (..., "No answer yet"),
        ("1,5", "point before any decimals"),
        ("0,125", "point before any decimals"),
        ("196 tokens", "no unit"),
        (True, "one number"),
        ([196], "one number"),
        (torch.ones(2), "one number"),
        ("nan", "one number"),
    ],
)
def test_unclear_numbers_are_explained(typed, message):
    with pytest.raises(CheckFailed, match=message):
        quiz.number(typed)


@pytest.mark.parametrize(
    ("typed", "message"),
    [("E", "from A, B"), ("", "from A, B"), (2, "in quotes"), ("AB", "one letter")],
)
def test_unclear_letters_are_explained(typed, message):
    with pytest.raises(CheckFailed, match=message):
        quiz.choice(typed, "ABCD")


def test_a_large_number_must_be_exact():
    with pytest.raises(CheckFailed, match="because"):
        quiz.mark(86_567_657.0, 86_567_656, "because")
