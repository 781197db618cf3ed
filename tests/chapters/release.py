"""What `make release` writes into the package: mistakes' symptoms and sources' digests."""

import json

from tests import course
from tests.chapters import answers
from tests.chapters.bank import BANKS
from vitcourse.exercises import causes
from vitcourse.study import update


def symptoms():
    """Mistakes that the visible checks cannot tell apart are left out."""
    table = {}
    for chapter, bank in BANKS.items():
        for name, exercise in bank.items():
            found = {}
            for label, change in exercise.wrong.items():
                error = answers.visible_failure(
                    chapter, name, change.apply(answers.cell(chapter, name))
                )
                if own := getattr(error, "symptoms", None):
                    found[label] = own
            table[name] = {
                label: own
                for label, own in found.items()
                if sum(causes.same(own, other) for other in found.values()) == 1
            }
    return table


def digests():
    return {update.source_digest(file) for file in course.ROOT.glob("solutions/*/*.ipynb")}


def _lines(items):
    return "{\n" + ",\n".join(f"{json.dumps(k, ensure_ascii=False)}: {v}" for k, v in items) + "\n}"


if __name__ == "__main__":
    exercises = (
        (name, _lines((label, json.dumps(own, ensure_ascii=False)) for label, own in known.items()))
        for name, known in symptoms().items()
    )
    causes.FILE.write_text(_lines(exercises) + "\n", encoding="utf-8")
    released = {*json.loads(update.SOURCES.read_bytes()), *digests()}
    update.SOURCES.write_text(json.dumps(sorted(released), indent=0) + "\n", encoding="utf-8")
