"""A grade follows its inputs, whatever the order in which they change."""

import os
import random
import re
import shutil
import signal
import threading
import time

import psutil
import pytest
from nbformat.v4 import new_code_cell

from tests import course
from tests.grading.term import NAME, RIGHT, WRONG
from vitcourse.grading.keeping import saving
from vitcourse.grading.keeping.jobs import Job
from vitcourse.grading.keeping.ledger import Ledger
from vitcourse.grading.keeping.standings import FLAGGED, GRADED, MISSING, NOT_DUE, PENDING, WAITING

EARLY, DUE, LATE, LATER = (f"2020-02-0{day} 17:00:00 UTC" for day in (1, 2, 3, 5))
ZERO = 'c.LateSubmissionPlugin.penalty_method = "zero"'
LENIENT, STRICT = "assert double(2) == 4", "assert double(5) == 10"
HELPED = "from helper import double"


def marked(term, **answers):
    term.hand_in(why="It is linear.", **answers)
    term.autograde()
    term.mark("why", 3, comment="Good.")


def test_a_late_penalty_covers_marks_that_are_given_afterwards(term):
    term.set(ZERO)
    term.due(DUE)
    marked(term, time=LATE)
    term.feedback()
    api = term.api
    tables = (
        api.get_submissions(NAME),
        api.get_notebook_submissions(NAME, NAME),
        api.get_student_notebook_submissions("ada", NAME),
        api.get_student_submissions("ada"),
        api.get_students(),
        [api.get_submission(NAME, "ada"), api.get_student("ada")][1:],
    )
    assert term.result() == (0, GRADED) and term.page_score() == 0
    assert [row["score"] for (row,) in tables] == [0] * len(tables)
    term.due(LATER)
    assert term.result() == (5, GRADED)


def test_after_a_regrade_only_changed_answers_wait(term):
    for student in ("ada", "bo"):
        term.hand_in(student, why="It is linear.")
    term.autograde()
    for student in ("ada", "bo"):
        term.mark("why", 3, student, comment="Good.")
    term.hand_in("ada", double=WRONG, why="It is linear.\n")
    term.hand_in("bo", why="It is even.")
    said = term.autograde(force=True)
    assert (term.result("ada"), term.result("bo")) == ((3, GRADED), (2, WAITING))
    assert "ada, hw, double-test: 2 -> 0" in said and "bo, hw, why: 3 -> no mark" in said
    assert "You gave 3 to an earlier answer. Your comment on an earlier answer was: Good." in str(
        term.graded("bo")
    )
    term.hand_in("bo", why="It is linear.")
    term.autograde()
    term.feedback()
    assert term.result("bo") == (5, GRADED) and "Good." in term.page("bo")


def test_a_page_left_open_on_an_old_answer_cannot_mark_the_new_one(term):
    def grade_id():
        with term.api.gradebook as gradebook:
            return gradebook.find_grade("why", NAME, NAME, "ada").id

    marked(term)
    old = grade_id()
    term.hand_in(why="Something else.")
    term.autograde()
    assert grade_id() != old


def test_rewording_the_question_changes_nothing(term):
    marked(term)
    term.edit("question", "Say why it is simple.")
    assert term.result() == (5, GRADED)
    term.autograde(force=True)
    assert term.result() == (5, GRADED)


@pytest.mark.parametrize(
    ("points", "result"), [(0, (2, GRADED)), (2, (4, WAITING)), (6, (5, WAITING))]
)
def test_new_points_for_a_marked_question(term, points, result):
    marked(term)
    term.edit("why", points=points)
    assert term.result() == (None, PENDING)
    term.autograde()
    assert term.result() == result and float(term.rows()["ada"]["max_score"]) == 2 + points
    term.edit("why", points=3)
    term.autograde()
    assert term.result() == (5, GRADED)


def test_the_instructor_is_told_when_an_override_hides_a_new_automatic_mark(term):
    term.edit("double-test", "assert double(2) == 5")
    term.hand_in()
    assert "your own answer fails double-test" in term.autograde()
    term.mark("double-test", 1)
    term.edit("double-test", STRICT)
    assert "Your 1 overrides an automatic mark that is now 2" in term.autograde()
    assert term.rows()["ada"]["status"] == f"{WAITING}: Confirm your mark for double-test."
    term.mark("double-test", None)
    assert term.result() == (2, GRADED)


def test_an_override_goes_with_the_answer_that_it_was_for(term):
    term.hand_in(double=WRONG)
    term.autograde()
    term.mark("double-test", 1)
    term.hand_in(double="def double(x): return 0")
    term.autograde()
    assert term.result() == (0, GRADED)


def test_there_is_a_feedback_page_only_for_final_marks(term):
    term.hand_in(why="It is linear.")
    assert PENDING in term.feedback(ok=False)
    term.autograde()
    assert WAITING in term.feedback(ok=False) and not term.page()
    term.mark("why", 1)
    term.feedback()
    term.edit("double-test", points=4)
    term.autograde()
    assert term.page_score() == 5
    term.hand_in(why="It is even.")
    assert "removed the feedback" in term.autograde() and not term.page()


def test_work_that_is_not_due_has_no_score(term):
    with term.api.gradebook as gradebook:
        gradebook.add_student("bo")
    assert term.result("bo") == (None, NOT_DUE)
    term.hand_in()
    assert term.result("bo") == (0, MISSING)
    term.due("2999-01-01 00:00:00 UTC")
    term.autograde()
    assert term.result("bo") == (None, NOT_DUE)
    term.due(DUE)
    assert term.result("bo") == (0, MISSING)
    with term.api.gradebook as gradebook, gradebook.db.no_autoflush:
        gradebook.add_submission(NAME, "bo")
        gradebook.grant_extension(NAME, "bo", weeks=50_000)
    assert term.result("bo") == (None, NOT_DUE)


def test_marks_do_not_outlive_their_work_but_an_archived_class_keeps_them(term):
    marked(term)
    term.hand_in("bo")
    (term.root / "submitted").rename(term.root / "archive")
    assert term.result() == (5, GRADED)
    (term.root / "archive").rename(term.root / "submitted")
    shutil.rmtree(term.root / "submitted/ada")
    assert term.result() == (None, FLAGGED)
    shutil.rmtree(term.root / "autograded/ada")
    assert term.result() == (0, MISSING)


def test_raising_a_limit_regrades_only_what_reached_it(term):
    term.set("c.RunTests.timeout = 1")
    term.hand_in(
        double="import time; time.sleep(1.5)\n" + RIGHT.replace("2 * x", "time.sleep(1.2) or 2 * x")
    )
    term.hand_in("bo")
    term.autograde()
    assert term.result() == (0, GRADED)
    term.set("c.RunTests.timeout = 20")
    assert (term.result(), term.result("bo")) == ((None, PENDING), (2, GRADED))
    term.autograde()
    assert term.result() == (2, GRADED)


@pytest.mark.parametrize("victim", ["the student's process", "the judge", "the forker"])
def test_a_process_that_is_killed_costs_nobody_a_mark(term, victim):
    term.hand_in(
        "ada", new_code_cell("import time; time.sleep(1); open('running', 'w'); time.sleep(1)")
    )
    killed = []

    def kill():
        while not killed:
            time.sleep(0.05)
            for child in psutil.Process().children(recursive=True):
                if os.path.exists(f"/proc/{child.pid}/cwd/running"):  # noqa: PTH110
                    judges = (
                        p
                        for p in child.parent().children()
                        if os.path.realpath(f"/proc/{p.pid}/cwd").endswith("judge")
                    )
                    killed.append(
                        {"the judge": next(judges), "the forker": child.parent()}.get(victim, child)
                    )
        killed[0].send_signal(signal.SIGKILL)

    threading.Thread(target=kill, daemon=True).start()
    term.autograde()
    assert killed and term.result() == (2, GRADED)


class Model:
    """What the marks should be, worked out from the inputs alone."""

    def __init__(self, term, draw):
        self.term, self.draw = term, draw
        self.test, self.points, self.manual_points = STRICT, 2, 3
        self.due, self.zero = None, False
        self.work, self.extended, self.marks = {}, set(), {}
        self.graded = {}  # the inputs that each student's marks were made from. None if unsure
        term.edit("double-test", STRICT)

    def inputs(self, student):
        return dict(self.work[student]), self.test, self.points, self.manual_points

    def expected(self, student):
        work = self.work[student]
        right = {RIGHT: True, WRONG: self.test == LENIENT, HELPED: work["helper"]}[work["double"]]
        needs_mark = bool(work["why"] and self.manual_points)
        manual = self.marks.get((student, work["why"])) if needs_mark else 0
        late = self.due and work["time"] > self.due and student not in self.extended
        score = 0 if late and self.zero else self.points * right + (manual or 0)
        return score, WAITING if manual is None else GRADED

    def submit(self, student):
        choices = {"double": [RIGHT, WRONG, HELPED], "why": ["", "A.", "B."], "time": [EARLY, LATE]}
        work = {key: self.draw.choice(values) for key, values in choices.items()}
        folder = self.term.hand_in(student, **work)
        (folder / "helper.py").unlink(missing_ok=True)
        self.work[student] = work | {"helper": False, "file": (folder / "hw.ipynb").read_bytes()}

    def add_helper(self, student):
        (self.term.root / "submitted" / student / NAME / "helper.py").write_text(RIGHT)
        self.work[student]["helper"] = True

    def change_test(self, _):
        self.test, self.points = self.draw.choice([LENIENT, STRICT]), self.draw.choice([1, 2])
        self.term.edit("double-test", self.test, self.points)

    def change_points(self, _):
        self.manual_points = 3 - self.manual_points
        self.term.edit("why", points=self.manual_points)

    def change_lateness(self, _):
        self.due, self.zero = self.draw.choice([DUE, DUE, LATER]), self.draw.random() < 0.7
        self.term.due(self.due)
        self.term.set(ZERO if self.zero else ZERO.replace("zero", "none"))

    def extend(self, student):
        if self.graded.get(student):
            with self.term.api.gradebook as gradebook:
                gradebook.grant_extension(NAME, student, weeks=1)
            self.extended.add(student)

    def generate(self, _):
        self.term.generate()

    def mark(self, student):
        """The marker sees the graded copy, which may be of an earlier submission."""
        if (seen := self.graded.get(student)) and seen[0]["why"] and seen[3]:
            self.marks[student, seen[0]["why"]] = score = self.draw.randint(0, 3)
            self.term.mark("why", score, student)

    def autograde(self, _):
        done, do = set(), Job.do
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(Job, "do", lambda job: done.add(job.student) or do(job))
            self.term.autograde()
        for student in self.work:
            if (before := self.graded.get(student, ())) is not None:
                assert (student in done) == (before != self.inputs(student))
            self.graded[student] = self.inputs(student)
        self.check_pages(required=False)

    def killed_autograde(self, _):
        steps = [
            (Ledger, "put"),
            (saving, "rmtree"),
            (saving, "_write_copy"),
            (saving, "working_files"),
        ]
        owner, name = self.draw.choice(steps)
        original, after = getattr(owner, name), self.draw.random() < 0.5

        def stop(*arguments):
            after and original(*arguments)
            raise KeyboardInterrupt

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(owner, name, stop)
            self.term.autograde(ok=None)
        self.graded = {
            s: i if (i := self.graded.get(s)) == self.inputs(s) else None for s in self.work
        }

    def feedback(self, _):
        self.term.feedback(ok=None)
        self.check_pages(required=True)

    def check_pages(self, required):
        for student in self.work:
            score, status = self.term.result(student)
            wanted = score if status == GRADED else None
            assert self.term.page_score(student) in ((wanted,) if required else (wanted, None))

    def check(self):
        rows = self.term.rows()
        listed = {row["student"]: row for row in self.term.api.get_submissions(NAME)}
        summary = (self.term.root / "summary.html").read_text().rpartition("<h2>")[2]
        for student in self.work:
            row, shown = rows[student], re.search(rf"{student}<td>([^<]*?)\s*<td>([\d.]*)", summary)
            if row["status"].startswith(PENDING):
                assert self.graded.get(student) != self.inputs(student)
                assert not (row["score"] or shown[2] or listed[student]["autograded"])
            else:
                score, status = self.expected(student)
                assert (float(row["score"]), row["status"]) == (score, status)
                assert (float(shown[2]), shown[1], listed[student]["score"]) == (
                    score,
                    status,
                    score,
                )
                assert listed[student]["needs_manual_grade"] == (status == WAITING)


@pytest.mark.parametrize(
    "seed", [*range(4), *(pytest.param(n, marks=pytest.mark.slow) for n in range(4, 40))]
)
def test_everything_agrees_after_any_order_of_events(term, seed):
    model, students = Model(term, draw := random.Random(seed)), ("ada", "bo")
    (term.root / "summary.html").touch()
    events = 3 * ["autograde", "mark"] + 2 * ["submit", "feedback"] + ["killed_autograde", "extend"]
    events += ["add_helper", "change_test", "change_points", "change_lateness", "generate"]
    for student in students:
        model.submit(student)
    for event in [*draw.choices(events, k=40), "autograde", "feedback"]:
        print(event, student := draw.choice(students))
        getattr(model, event)(student)
        model.check()
    assert set(course.exported(term.root)) == {(student, NAME) for student in students}
