import pytest
import torch

from tests import course
from tests.chapters import answers
from vitcourse.errors import with_notes
from vitcourse.exercises import causes, check


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (lambda x, rows: x.div_(2), "changed its argument number 1"),
        (lambda x, rows: rows.sort() or x, "changed its argument number 2"),
        (lambda x, rows: (x, x.double()), "returned torch.float64"),
        (lambda x, rows: None, "Is a `return` missing?"),
    ],
)
def test_every_call_is_held_to_the_same_contract(answer, message):
    x, rows = torch.ones(2), [2, 1]
    with pytest.raises(check.CheckFailed, match=message), check.examples("any") as call:
        call(answer, x, rows)
    assert x.tolist() == [1, 1] and rows == [2, 1]


@pytest.mark.parametrize(("results", "named"), [((1, 2), True), ((1, 0), False), ((1, 3), False)])
def test_a_cause_is_named_only_if_every_result_shows_it(results, named, monkeypatch):
    symptoms = [causes.of_value("First", 1), causes.of_number("Second", 2)]
    monkeypatch.setattr(causes, "known", lambda: {"any": {"counts up": symptoms}})
    with pytest.raises(check.CheckFailed) as raised, check.examples("any"):
        check.equal(results[0], 0, "First")
        check.near(results[1], 0, "Second")
    assert str(raised.value) == "First: expected 0, got 1."
    assert ("an answer that counts up" in with_notes(raised.value)) == named


@pytest.mark.parametrize("seed", range(20))
def test_a_symptom_ignores_rounding_but_not_order(seed):
    x = check.random(3, 4 + seed, seed=seed)
    own, rounded, moved = ([causes.of_tensor("x", t)] for t in (x, x * (1 + 1e-6), x.roll(1)))
    assert causes.same(own, rounded) and not causes.same(own, moved)


def test_an_earlier_answer_may_be_called_by_its_own_arguments_names():
    chapter, own = "08-swin", "def partition(x, size):\n    return None\n"
    mask = answers.cell(chapter, "shift-mask").replace("None], window)", "None], size=window)")
    namespace = answers.solved_namespace(chapter, {"partition-reverse": own, "shift-mask": mask})
    assert "size=" in mask
    assert answers.failure(answers.cell(chapter, "shift-mask-test"), namespace) is None
    notebook = course.solved(chapter)
    course.cell(notebook, "partition-reverse").source = own
    course.cell(notebook, "shift-mask").source = mask
    assert answers.marked(chapter, notebook).scores["shift-mask-test"] == 4


def test_the_grader_gives_the_same_cause_as_the_notebook():
    answer = answers.cell("01-patches", "patch-position").replace("width // patch", "width")
    message = answers.verdict("01-patches", "patch-position", answer).message
    assert message == with_notes(answers.visible_failure("01-patches", "patch-position", answer))
    assert message.endswith("divides by the width in pixels, not in patches.")
