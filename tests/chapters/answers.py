"""Marking an answer: as a student's kernel would, inside this process, and as the grader does."""

import ast
import contextlib
import copy
import functools
import io
import re
import warnings
from dataclasses import dataclass

import torch

from tests import course
from vitcourse.exercises.cells import has_tag, is_test
from vitcourse.grading.marking import execute
from vitcourse.grading.marking.attempts import Attempt, Typed
from vitcourse.grading.marking.chapter import load
from vitcourse.grading.marking.marks import mark as grade

RULES = execute.Rules.of(execute.RunTests())
REGION = re.compile(r"^( *)### BEGIN SOLUTION\n.*?### END SOLUTION", re.DOTALL | re.MULTILINE)


class Edit:
    """The model answer, with each `old` text replaced by the `new` one that follows it."""

    def __init__(self, *old_and_new):
        self.pairs = list(zip(old_and_new[::2], old_and_new[1::2], strict=True))

    def apply(self, source):
        for old, new in self.pairs:
            assert old in source, f"the model answer no longer holds {old!r}"
            source = source.replace(old, new)
        return source


class Body:
    """The model answer with its solution regions replaced, in order. None keeps one."""

    def __init__(self, *bodies):
        self.bodies = bodies

    def apply(self, source):
        bodies = iter(self.bodies)

        def replace(region):
            body = next(bodies)
            return region[0] if body is None else re.sub(r"(?m)^", region[1], body)

        return REGION.sub(replace, source)


@dataclass
class Exercise:
    wrong: dict
    right: dict


@functools.cache
def _source(chapter):
    return course.source(chapter)


def cell(chapter, name):
    return course.cell(_source(chapter), name).source


def solved_namespace(chapter, replacements=None):
    """The kernel after the set-up and every answer, with some answers replaced."""
    namespace = {"__name__": "student"}
    for each in _source(chapter).cells:
        if each.cell_type == "code" and not is_test(each) and not has_tag(each, "demo"):
            with contextlib.suppress(NotImplementedError):
                exec((replacements or {}).get(each.id, each.source), namespace)
    return namespace


def failure(test, namespace):
    """The exception that costs the marks, or None if they are earned."""
    with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        try:
            exec(test, namespace)
        except Exception as error:
            return error
    return None


def mark(chapter, name, answer):
    return failure(cell(chapter, f"{name}-test"), solved_namespace(chapter, {name: answer}))


@functools.cache
def _visible(chapter, name):
    return re.sub(r"(?s)### BEGIN HIDDEN.*END HIDDEN TESTS", "", cell(chapter, f"{name}-test"))


def visible_failure(chapter, name, answer):
    torch.manual_seed(0)
    return failure(_visible(chapter, name), solved_namespace(chapter, {name: answer}))


def _chapter(name):
    return load(course.ROOT / "solutions" / name / f"{name}.ipynb")


def marked(chapter, notebook):
    cells = [Typed(each.id, each.cell_type, each.source) for each in notebook.cells]
    return grade(_chapter(chapter), Attempt(cells, {}), RULES)


def _without_visible_failures(test):
    visible, hidden = test.split("### BEGIN HIDDEN TESTS")
    each = (ast.unparse(statement) for statement in ast.parse(visible).body)
    return "".join(f"try: exec({text!r})\nexcept Exception: pass\n" for text in each) + hidden


def verdict(chapter, name, answer, hidden_only=False):
    """The grader's, in its two confined processes."""
    chapter, test = _chapter(chapter), f"{name}-test"
    if hidden_only:
        chapter = type(chapter)(course.ROOT / "solutions" / chapter.name / f"{chapter.name}.ipynb")
        chapter.model[test].source = _without_visible_failures(chapter.model[test].source)
    cells = [copy.copy(c) for c in chapter.source.cells if c.id == test or not is_test(c)]
    next(each for each in cells if each.id == name).source = answer
    return execute.run(chapter, cells, {}, RULES).verdicts[test]
