"""Every exercise and quiz against wrong answers and differently written right ones."""

import itertools
import json
import re

import pytest
import torch

from tests import course
from tests.chapters import answers, release
from tests.chapters.bank import BANKS, MODULES
from vitcourse.errors import with_notes
from vitcourse.exercises import causes
from vitcourse.exercises.cells import has_tag, is_answer
from vitcourse.exercises.check import CheckFailed

ANSWER_CELLS = [
    (chapter, cell)
    for chapter in course.CHAPTERS
    for cell in course.source(chapter).cells
    if is_answer(cell) and cell.cell_type == "code"
]
CODED = [(chapter, cell.id) for chapter, cell in ANSWER_CELLS if not has_tag(cell, "quiz")]
QUIZZES = [(chapter, cell.id) for chapter, cell in ANSWER_CELLS if has_tag(cell, "quiz")]


def entries(kind):
    return [
        pytest.param(chapter, name, change, id=f"{MODULES[chapter]}-{name}-{label}")
        for chapter, bank in BANKS.items()
        for name, exercise in bank.items()
        for label, change in getattr(exercise, kind).items()
    ]


@pytest.mark.parametrize(("chapter", "name"), CODED)
def test_the_bank_covers_the_exercise(chapter, name):
    assert len(BANKS[chapter][name].wrong) >= 2 and BANKS[chapter][name].right


@pytest.mark.parametrize(("chapter", "name", "change"), entries("wrong"))
def test_a_wrong_answer_loses_its_marks(chapter, name, change):
    error = answers.mark(chapter, name, answer := change.apply(answers.cell(chapter, name)))
    # A NameError or the like would mean a slip in the bank, not a mistake that was caught.
    assert isinstance(error, CheckFailed | RuntimeError | ValueError | ZeroDivisionError), error
    verdict = answers.verdict(chapter, name, answer)
    assert verdict.error == type(error).__name__, verdict


def test_the_visible_checks_catch_honest_mistakes_and_name_no_other_cause():
    count = caught = named = 0
    for chapter, bank in BANKS.items():
        for name, exercise in bank.items():
            for label, change in exercise.wrong.items():
                answer = change.apply(answers.cell(chapter, name))
                error = answers.visible_failure(chapter, name, answer)
                said = re.search(r"an answer that (.*)\.$", text := with_notes(error))
                assert not said or said[1] == label, (name, label, text)
                if not label.startswith("calls"):
                    observed = isinstance(error, CheckFailed) and not error.symptoms
                    count, caught = count + 1, caught + bool(error)
                    named += "The cause:" in text or observed
    print(f"Of {count} honest mistakes, {caught} are caught and {named} are named")
    assert caught >= 0.95 * count and named >= 0.8 * count


def test_the_package_knows_the_bank_s_symptoms_and_the_sources():
    present, known = release.symptoms(), causes.known()
    assert {n: list(m) for n, m in present.items()} == {n: list(m) for n, m in known.items()}
    for name, mistakes in present.items():
        for label, symptoms in mistakes.items():
            assert causes.same(symptoms, known[name][label]), f"{name} {label}: run `make release`"
    assert release.digests() <= set(json.loads(release.update.SOURCES.read_bytes()))


@pytest.mark.parametrize(("chapter", "name", "change"), entries("right"))
def test_a_right_answer_gets_its_marks(chapter, name, change):
    assert answers.mark(chapter, name, answer := change.apply(answers.cell(chapter, name))) is None
    assert not (verdict := answers.verdict(chapter, name, answer)).error, verdict


@pytest.mark.parametrize(("chapter", "name"), CODED)
def test_an_exercise_needs_no_other_answer(chapter, name):
    stubs = {c.id: c.source for c in course.release(chapter).cells if is_answer(c) and c.id != name}
    test = answers.cell(chapter, f"{name}-test")
    assert answers.failure(test, answers.solved_namespace(chapter, stubs)) is None
    stub = course.cell(course.release(chapter), name).source
    assert isinstance(answers.mark(chapter, name, stub), NotImplementedError)


@pytest.mark.parametrize(("chapter", "name"), CODED)
def test_remembering_the_visible_results_earns_nothing(chapter, name):
    """The answer is made to repeat what it returned to the visible checks, whatever it is asked."""
    namespace = answers.solved_namespace(chapter)
    public = re.search(r"^(?:def|class) (\w+)", answers.cell(chapter, name), re.MULTILINE)[1]
    real, seen = namespace[public], {}
    visible = course.cell(course.release(chapter), f"{name}-test").source

    def parrot(function, skip):
        def wrapper(*args, **kwargs):
            key = re.sub(r"0x\w+", "", repr((args[skip:], kwargs)))
            if not learning and key not in seen:
                return [result for result in seen.values() if result is not None][-1]
            seen[key] = None  # a call that raises is remembered too
            seen[key] = function(*args, **kwargs)
            return seen[key]

        return wrapper

    if isinstance(real, type) and issubclass(real, torch.nn.Module):
        real.forward = parrot(real.forward, 1)
    else:
        namespace[public] = parrot(real, 0)
    learning = True
    assert answers.failure(visible, namespace) is None
    learning = False
    assert answers.failure(visible, namespace) is None
    assert isinstance(
        answers.failure(answers.cell(chapter, f"{name}-test"), namespace), CheckFailed
    )


@pytest.mark.parametrize(("chapter", "name"), QUIZZES)
def test_a_quiz_takes_only_its_key_and_its_visible_check_gives_nothing_away(chapter, name):
    namespace, variable = answers.solved_namespace(chapter), name[5:].replace("-", "_")
    key, test = namespace[variable], answers.cell(chapter, f"{name}-test")
    if isinstance(key, str):
        letters = re.findall(
            r"^- \*\*([A-Z])\.", answers.cell(chapter, f"text-{name}"), re.MULTILINE
        )
        most = len(letters) if "quiz.choices" in test else 1
        picks = (pick for n in range(1, most + 1) for pick in itertools.combinations(letters, n))
        wrong = ["".join(pick) for pick in picks if set(pick) != set(key)]
        right = [key, f" ({key[::-1].lower()}) ", list(key)]
    else:
        wrong, right = (
            [key - 1, key + 1, 2 * key, 0],
            [key, float(key), f"{key:,}", torch.tensor(key)],
        )
    visible = course.cell(course.release(chapter), f"{name}-test").source
    assert len(wrong) >= 3
    for typed in wrong:
        assert "Not right" in str(answers.failure(test, namespace | {variable: typed}))
        assert answers.failure(visible, namespace | {variable: typed}) is None
    for typed in right:
        assert answers.failure(test, namespace | {variable: typed}) is None
