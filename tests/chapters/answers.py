"""Marking an answer as a student's kernel would, but inside the test process."""

import contextlib
import functools
import io
import re
import warnings
from dataclasses import dataclass

from tests import course
from vitcourse.exercises.cells import has_tag, is_test
from vitcourse.grading.execute import in_own_scope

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
            exec(in_own_scope(test), namespace)
        except Exception as error:
            return error
    return None


def mark(chapter, name, answer):
    return failure(cell(chapter, f"{name}-test"), solved_namespace(chapter, {name: answer}))
