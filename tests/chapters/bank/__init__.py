"""Wrong and right answers, by chapter and exercise.

A wrong answer's label completes "these are the results of an answer that", which a learner reads.
One that starts with "calls" does what its exercise rules out.
"""

import importlib

from tests import course

MODULES = {
    c: c.replace("-", "_") if c in course.LABS else f"chapter{c[:2]}" for c in course.CHAPTERS
}
BANKS = {c: importlib.import_module(f"{__name__}.{module}").BANK for c, module in MODULES.items()}
