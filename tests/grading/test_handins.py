"""Work is found wherever in a student's folder it lies, or else somebody is told."""

import json
from datetime import datetime

import pytest
from nbformat.v4 import new_notebook

from tests.grading.term import RIGHT, WRONG
from vitcourse.grading.keeping.handins import time_of
from vitcourse.grading.keeping.standings import FLAGGED, GRADED, MISSING
from vitcourse.grading.marking.attempts import Flagged

WORK, HELPED, OTHER, EMPTY = "work", "helped", "other", "empty"


def put(term, files):
    notebooks = {
        WORK: term.answered(double=RIGHT),
        HELPED: term.answered(double="from tools.maths import double"),
        OTHER: term.answered(double=WRONG),
        EMPTY: new_notebook(),
    }
    for name, content in files.items():
        (file := term.root / "submitted" / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(notebooks[content]) if content in notebooks else content)


@pytest.mark.parametrize(
    "files",
    [
        {"ada/hw.ipynb": WORK},
        {"ada/my homework (1).ipynb": WORK, "ada/Untitled.ipynb": EMPTY},
        {"ada/HW/hw.ipynb": WORK},
        {"ada/hw/hw.ipynb/hw.ipynb": WORK, "ada/hw/r\udce9sum\udce9.txt": "Not UTF-8."},
        {"ada/week 1/final.IPYNB": WORK},
        {"ada /hw /hw.ipynb.json": WORK},
        {"ada/hw/hw/hw.ipynb": HELPED, "ada/hw/hw/tools/maths.py": RIGHT},
        {"ada/hw.ipynb": HELPED, "ada/tools/maths.py": RIGHT},
        {"ada/hw/hw.ipynb": WORK, "ada/hw/Untitled.ipynb": "", "ada/hw/hw.html": "<p>"},
        {"ada/hw/hw.ipynb": WORK, "ada/hw/.ipynb_checkpoints/hw-checkpoint.ipynb": OTHER},
        {"ada/hw/hw.ipynb": WORK, "ada/hw/__MACOSX/._hw.ipynb": "\0", "ada/hw.ipynb": WORK},
    ],
    ids=ascii,
)
def test_the_work_is_graded_and_gets_its_feedback(term, files):
    put(term, files)
    term.autograde()
    term.mark("why", 0)
    term.feedback()
    assert list(term.rows()) == ["ada"] and term.result() == (2, GRADED) and term.page_score() == 2


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"ada/hw/hw.ipynb": WORK, "ada/hw.ipynb": OTHER}, "different attempts"),
        ({"ada/hw/hw.ipynb": WORK, "ada /hw/hw.ipynb": OTHER}, "different attempts"),
        ({"ada/hw/hw.ipynb": WORK, "ada/hw/new.ipynb": '{"cells": [{"id": "double"'}, "unreadable"),
        ({"ada/homework.zip": "PK"}, "ada/homework.zip may be meant"),
        ({"ada.ipynb": WORK}, "ada.ipynb may be meant"),
        (
            {"ada/hw/hw.ipynb": WORK, "ada/hw/timestamp.txt": "01/02/2020 17:00"},
            "timestamp.txt holds",
        ),
    ],
    ids=str,
)
def test_what_is_in_doubt_is_flagged_with_its_cause(term, files, cause):
    put(term, files | {"bo/hw/hw.ipynb": WORK})
    with term.api.gradebook as gradebook:
        gradebook.add_student("ada")
    assert cause in term.autograde(ok=False)
    assert (term.result(), term.result("bo")) == ((None, FLAGGED), (2, GRADED))
    assert all(row["submitted"] for row in term.api.get_submissions("hw"))


def test_an_id_meets_its_student_however_it_is_spelt(term):
    put(term, {"zoe\u0308/hw/hw.ipynb": WORK, "bo/hw/hw.ipynb": WORK, "cy/.DS_Store": ""})
    with term.api.gradebook as gradebook:
        for student in ("zoë", "bo ", "cy"):
            gradebook.add_student(student)
    term.autograde()
    results = {student: term.result(student) for student in term.rows()}
    assert results == {"zoë": (2, GRADED), "bo ": (2, GRADED), "cy": (0, MISSING)}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "2027-02-01 17:00:00.000000 UTC",
        "2027-02-01 17:00\r\n",
        "2027-02-01T17:00:00Z",
        "Mon Feb  1 17:00:00 UTC 2027",
        "1 February 2027, 12:00 PM EST",
        "2027/02/01 17:00",
        " 2027-02-01 18:00:00 +0100",
        "2027-02-01T12:00:00-05:00",
        "2027-02-01 18:00:00 Europe/Berlin\n",
    ],
)
def test_a_time_is_read_however_it_was_saved(text, encoding, tmp_path):
    (file := tmp_path / "timestamp.txt").write_text(text, encoding=encoding)
    assert time_of({file.name: file}) == datetime(2027, 2, 1, 17)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "soon",
        "17:00",
        "1.2.2027 17:00",
        "2027-02-01 17:00 Mars/Olympus",
        "2027-02-30 17:00",
        "2027-02-01 17:00 UTC-5",
        "2027-02-01 17:00 XYZ",
    ],
)
def test_a_time_that_is_in_doubt_is_refused(text, tmp_path):
    (file := tmp_path / "timestamp.txt").write_text(text)
    with pytest.raises(Flagged, match="write a time like"):
        time_of({file.name: file})
