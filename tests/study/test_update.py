import json
import random
import shutil
import zipfile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from tests import course
from tests.course import cell
from vitcourse import CourseError
from vitcourse.exercises.cells import is_answer
from vitcourse.exercises.release import copy_notebooks
from vitcourse.grading.marking import self_study
from vitcourse.study import start_page
from vitcourse.study.update import source_digest, update

CHAPTER = "01-patches"
FILE = f"{CHAPTER}/{CHAPTER}.ipynb"


@pytest.fixture
def work(tmp_path):
    copy_notebooks(tmp_path)
    return tmp_path


def answered_with(release):
    with zipfile.ZipFile(course.ROOT / f"tests/grading/earlier/{release}.zip") as archive:
        return archive.read(f"submitted/ada/{FILE}")


def page(work):
    start_page.write(work)
    return (work / start_page.NAME).read_text(encoding="utf-8")


@pytest.mark.parametrize("release", ["8aaa932", "8980a1b"])
def test_an_earlier_release_s_answers_reach_the_present_chapter(work, release):
    (work / FILE).write_bytes(old := answered_with(release))
    assert f"There is an update** for {CHAPTER}." in page(work)
    assert next(iter(lines := list(update(work)))) == f"updated {FILE}" and len(lines) == 2
    assert next(work.glob(f"earlier/*/{FILE}")).read_bytes() == old
    mine, new = nbformat.reads(old.decode(), 4), nbformat.read(work / FILE, 4)
    for got, fresh in zip(new.cells, course.release(CHAPTER).cells, strict=True):
        assert got.source == (cell(mine, got.id) if is_answer(fresh) else fresh).source
    assert self_study.grade(work / FILE, course.ROOT / "solutions").score == 14
    assert list(update(work)) == ["Everything is up to date."]
    assert "an update" not in (work / start_page.NAME).read_text(encoding="utf-8")


@pytest.mark.parametrize("seed", range(20))
def test_nothing_typed_is_lost_and_nothing_given_stays_damaged(work, seed):
    draw, notebook, typed = random.Random(seed), course.release(CHAPTER), []
    notebook.cells.remove(cell(notebook, "patchify-test"))
    for number in range(8):
        place, text = draw.randrange(len(notebook.cells)), f"mine_{number} = 1"
        chosen, action = notebook.cells[place], draw.choice(["add", "edit", "copy"])
        if action == "add":
            notebook.cells.insert(place, draw.choice([new_code_cell, new_markdown_cell])(text))
        elif action == "edit":
            chosen.source += f"\n{text}"
        else:
            twin = nbformat.from_dict(chosen | {"id": f"copy{number}", "source": text})
            notebook.cells.insert(place + 1, twin)
        typed.append(text)
    (work / FILE).write_text(json.dumps(notebook))
    list(update(work))
    nbformat.validate(new := nbformat.read(work / FILE, 4))
    assert all("".join(each.source for each in new.cells).count(text) == 1 for text in typed)
    for fresh in course.release(CHAPTER).cells:
        assert is_answer(fresh) or cell(new, fresh.id) == fresh
    assert list(update(work)) == ["Everything is up to date."]


def test_an_added_cell_keeps_its_place_and_a_written_answer_its_picture(work):
    notebook, pictures = course.release(CHAPTER), {"a.png": {"image/png": "AAAA"}}
    notebook.cells.insert(notebook.cells.index(cell(notebook, "patchify")), new_code_cell("a = 1"))
    cell(notebook, "written-cracks").update(source="![](attachment:a.png)", attachments=pictures)
    del notebook.cells[0]
    nbformat.write(notebook, work / FILE)
    list(update(work))
    new = nbformat.read(work / FILE, 4)
    assert new.cells[new.cells.index(cell(new, "patchify")) - 1].source == "a = 1"
    assert cell(new, "written-cracks").attachments == pictures


def test_a_file_that_cannot_be_read_is_left_and_a_missing_one_is_added(work):
    (work / FILE).write_text('{"cells": [')
    shutil.rmtree(work / "lab-mae")
    assert "| unreadable |" in page(work) and "| missing |" in page(work)
    added, left = update(work)
    assert added == "added   lab-mae/lab-mae.ipynb" and "For a fresh copy, rename it" in left
    assert (work / FILE).read_text() == '{"cells": ['
    with pytest.raises(CourseError, match="holds no chapter"):
        list(update(work / "typo"))


def test_only_an_instructor_s_unedited_solutions_are_replaced(tmp_path, monkeypatch):
    course.copy_of_course(tmp_path)
    for chapter in ("00-why-patches", "02-projection"):
        notebook = course.source(chapter)
        notebook.cells[0].source += " In my words." * (chapter == "02-projection")
        cell(notebook, "setup").execution_count = 1
        nbformat.write(notebook, tmp_path / f"solutions/{chapter}/{chapter}.ipynb")
    old = course.source(CHAPTER)
    old.cells[0].source += " As it once was."
    nbformat.write(old, file := tmp_path / "solutions" / FILE)
    (sources := tmp_path / "sources.json").write_text(json.dumps([source_digest(file)]))
    monkeypatch.setattr("vitcourse.study.update.SOURCES", sources)
    updated, left, kept = update(tmp_path)
    assert updated == f"updated solutions/{FILE}" and "02-projection" in left and "earlier" in kept
    assert nbformat.read(tmp_path / "solutions" / FILE, 4) == course.source(CHAPTER)
    assert "In my words." in (tmp_path / "solutions/02-projection/02-projection.ipynb").read_text()
    assert not (tmp_path / CHAPTER).exists()


def test_the_start_page_follows_each_save_and_spares_a_page_of_the_learner_s_own(work):
    assert f"({FILE}) | 0 of 4 | 0 of 4 | 0 of 1 |" in page(work)
    notebook = course.release(CHAPTER)
    cell(notebook, "unpatchify").source = cell(course.source(CHAPTER), "unpatchify").source
    nbformat.write(notebook, work / FILE)
    start_page.after_save(os_path=str(work / FILE), model={})
    assert f"({FILE}) | 1 of 4 | 0 of 4 |" in (work / start_page.NAME).read_text(encoding="utf-8")
    (work / start_page.NAME).write_text("My notes")
    assert page(work) == "My notes"
