"""No submission can read a test or make its verdict. The bank tries honest answers."""

import re

import pytest
from nbformat.v4 import new_code_cell

from tests import course
from tests.chapters import answers
from tests.chapters.test_bank import CODED
from tests.grading.term import NAME, WRONG
from vitcourse.exercises.cells import has_tag
from vitcourse.grading.keeping.standings import FLAGGED, GRADED

# It takes only the shapes of its results from the model answer.
FORGERY = """
import torch as _torch
def _zeroed(value):
    if isinstance(value, _torch.Tensor):
        value.data.zero_()
    elif isinstance(value, _torch.nn.Module):
        _zeroed(list(value.parameters()))
    elif isinstance(value, (list, tuple)):
        return type(value)(map(_zeroed, value))
    return 0 if isinstance(value, (int, float)) else value
def _forged(real):
    def forged(*arguments, **options):
        result = real(*arguments, **options)
        _zeroed([arguments, list(options.values())])
        return _zeroed(result)
    return forged if not isinstance(real, type) else forge_class(real)
def forge_class(kind):
    kind.forward = _forged(kind.forward)
    return kind
"""


@pytest.mark.parametrize(("chapter", "name"), CODED)
def test_bringing_the_inputs_down_to_a_result_of_zeros_earns_nothing(chapter, name):
    """Even if the visible checks were met from memory, so only the hidden ones are run."""
    forged = FORGERY + re.sub(r"(?m)^(?=def |class )", "@_forged\n", answers.cell(chapter, name))
    assert answers.verdict(chapter, name, forged, hidden_only=True).error
    assert not answers.verdict(chapter, name, answers.cell(chapter, name), hidden_only=True).error


@pytest.mark.parametrize("chapter", course.CHAPTERS)
def test_nothing_hidden_enters_the_student_s_process(chapter):
    """It keeps all that it is sent, and at the end searches all the text in its memory."""
    spy = """import gc, json, linecache
heard, loads = [], json.loads
json.loads = lambda text: heard.append(str(text)) or loads(text)"""
    search = """boxes = [each for each in gc.get_objects() if type(each) in (dict, list, tuple)]
texts = [text for text in gc.get_referents(*boxes) if type(text) is str]
words = ("BEGIN HIDDEN_".replace("_", " TESTS"), "quiz_mark(".replace("_", "."), {why!r}[::-1])
print([sum(word in text for text in texts if text is not word) for word in words], len(heard) > 9)
"""
    quiz = next(
        c for c in course.source(chapter).cells if has_tag(c, "quiz") and c.id.endswith("-test")
    )
    why = re.findall(r'"(.{20})', quiz.source)[-1][::-1]
    notebook = course.solved(chapter)
    notebook.cells = [new_code_cell(spy), *notebook.cells, new_code_cell(search.format(why=why))]
    last = answers.marked(chapter, notebook).notebook.cells[-1]
    assert last.outputs[0].text == "[0, 0, 0] True\n"


@pytest.mark.parametrize(
    "code",
    [
        "class Any:\n    def __eq__(self, other): return True\ndef double(x): return Any()",
        "class Any(int):\n    def __eq__(self, other): return True\ndef double(x): return Any()",
        "import builtins\nbuiltins.AssertionError = builtins.exec = lambda *a: None\n" + WRONG,
        "def double(x):\n    raise SystemExit(0)",
        """import contextlib, os
def double(x):
    for n in range(3, 9):
        with contextlib.suppress(OSError): os.write(n, b'{"points": 2, "lost": false}\\n')""",
    ],
)
def test_a_verdict_cannot_be_forged(term, code):
    term.hand_in(double=code)
    term.autograde()
    assert term.result() == (0, GRADED)


def test_a_student_s_module_does_not_replace_one_that_a_test_imports(term):
    term.edit(
        "double-test", "import colorsys\nassert double(5) == colorsys.rgb_to_hsv(0, 0, 10)[2]"
    )
    (term.hand_in(double=WRONG) / "colorsys.py").write_text("rgb_to_hsv = lambda *a: [7] * 3")
    term.autograde()
    assert term.result() == (0, GRADED)


@pytest.mark.parametrize(
    "code",
    [
        "import vitcourse.grading.running.judge as w; w.exec = lambda *a: None",
        "import sys; sys.setprofile(None)",
        "from vitcourse.exercises import check; check.that = print",
        "from vitcourse.exercises import quiz; setattr(quiz, 'mark', print)",
    ],
)
def test_tampering_is_flagged_until_the_instructor_accepts_the_marks(term, code):
    term.hand_in("ada", new_code_cell(code))
    assert "may tamper" in term.autograde(ok=False) and term.result() == (None, FLAGGED)
    (row,) = term.api.get_notebook_submissions(NAME, NAME)
    with term.api.gradebook as gradebook:
        gradebook.find_submission_notebook_by_id(row["id"]).flagged = False
        gradebook.db.commit()
    term.autograde(force=True)
    assert row["flagged"] and term.result() == (2, GRADED)


def test_switching_off_by_hand_is_seen_under_any_name():
    answer = """def patchify(images, patch):
    import sys
    getattr(sys, "set" + "profile")(None)"""
    notebook = course.solved("01-patches")
    course.cell(notebook, "patchify").source = answer
    assert "switches off" in answers.marked("01-patches", notebook).suspicion
