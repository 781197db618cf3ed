"""A student's feedback page. One exists only for marks that are final and up to date."""

import functools
import json
import shutil
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import nbformat
from markupsafe import Markup
from nbformat import NotebookNode
from nbgrader.api import SubmittedNotebook
from nbgrader.converters import GenerateFeedback
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from vitcourse import storage
from vitcourse.errors import CourseError
from vitcourse.exercises.cells import explanation, has_tag, is_answer, is_manual, is_test
from vitcourse.grading.keeping import earlier, pages
from vitcourse.grading.keeping.commands import Command
from vitcourse.grading.keeping.handins import SECRET, STAMP
from vitcourse.grading.keeping.standings import GRADED, MISSING, NOT_DUE, Standing
from vitcourse.grading.marking import prose
from vitcourse.grading.marking.rebuild import ADDED, FOR_MARKER

CODE = HtmlFormatter(cssclass="code", style="default")


@dataclass(frozen=True)
class Part:
    """One cell, as the page shows it."""

    name: str
    title: str
    question: Markup
    own: Markup
    printed: str
    message: str
    comment: str
    score: float | None
    points: float


@functools.lru_cache(maxsize=2000)
def _code(source: str) -> Markup:
    return Markup(highlight(source, PythonLexer(), CODE))


def _parts(graded: NotebookNode, notebook: SubmittedNotebook) -> Iterator[Part]:
    """The student's cells, the questions that they answer, and the results. Never a test's text."""
    grades, comments = (
        {row.name: row for row in rows} for rows in (notebook.grades, notebook.comments)
    )
    cells = [cell for cell in graded.cells if not has_tag(cell, FOR_MARKER)]

    def body(cell: NotebookNode) -> Markup:
        if cell.cell_type == "code":
            return Markup() if is_test(cell) else _code(cell.source)
        cleaned = "vitcourse" in graded.metadata
        return Markup(cell.source if cleaned else prose.rendered(earlier.typed(cell.source)))

    question = Markup()
    for cell in cells:
        name, added = cell.metadata.get("nbgrader", {}).get("grade_id", ""), has_tag(cell, ADDED)
        if not (added or is_answer(cell) or is_test(cell) or is_manual(cell)):
            question = body(cell) if cell.cell_type == "markdown" else Markup()
            continue
        title = "A cell that you added" if added else "" if is_test(cell) else name
        asks = is_answer(cell) and (has_tag(cell, "quiz") or is_manual(cell))
        outputs, grade = cell.get("outputs", []), grades.get(name)
        message = "".join(line for output in outputs for line in output.get("traceback", [])[:1])
        if is_test(cell) and has_tag(cell, "quiz") and (why := explanation(cell)) not in message:
            message = f"{message} {why}".strip()
        yield Part(
            name.removesuffix("-test"),
            title,
            question if asks else Markup(),
            body(cell),
            "" if is_test(cell) else "".join("".join(each.get("text", "")) for each in outputs),
            message,
            getattr(comments.get(name), "manual_comment", None) or "",
            grade and grade.score,
            grade.cell.max_score if grade else 0,
        )
        question = question if added else Markup()


def _stamp(standing: Standing, notebook: SubmittedNotebook) -> str:
    """The page's first line. It changes when anything that the page shows does."""
    scores = sorted((grade.cell_id, grade.score) for grade in notebook.grades)
    comments = sorted(
        (comment.cell_id, comment.manual_comment or "") for comment in notebook.comments
    )
    graded = standing.entry and (standing.entry.tests, standing.entry.work)
    return f"<!DOCTYPE html><!-- {storage.digest(graded, scores, comments, standing.marks)} -->\n"


def write(standing: Standing, force: bool = False) -> bool:
    """Bring the student's pages up to date, which may mean removing them. True if there are any."""
    folder = standing.course.feedback(*standing.names)
    copies = [
        standing.course.graded(*standing.names) / f"{n.name}.ipynb" for n in standing.notebooks
    ]
    if standing.state != GRADED or not all(map(Path.exists, copies)):
        if folder.exists():
            shutil.rmtree(folder)
        return False
    for notebook, copy in zip(standing.notebooks, copies, strict=True):
        file, stamp = folder / f"{notebook.name}.html", _stamp(standing, notebook)
        if file.exists() and not force:
            with file.open(encoding="utf-8", errors="replace") as stream:
                if stream.readline() == stamp:
                    continue
        graded = nbformat.v4.to_notebook(json.loads(copy.read_bytes()))
        raw, penalty = standing.marks[notebook.name]
        page = pages.render(
            "feedback.html",
            name=notebook.name,
            parts=list(_parts(graded, notebook)),
            score=raw - penalty,
            penalty=penalty,
            colours=Markup(CODE.get_style_defs(".code")),
        )
        files = standing.files or {}
        for name in (STAMP, SECRET):  # by which `release_feedback` addresses the page
            (folder / name).unlink(missing_ok=True)
        storage.copy_files({name: files[name] for name in (STAMP, SECRET) if name in files}, folder)
        with storage.atomic(file) as draft:
            draft.write_text(stamp + page, encoding="utf-8")
    return True


def refresh(standings: Iterable[Standing], say: Callable[[str], None]) -> None:
    """For those who have a page."""
    for each in standings:
        if each.course.feedback(*each.names).exists() and not write(each):
            say(f"{each.student.id}, {each.assignment.name}: removed the feedback ({each.status})")


class FeedbackWriter(Command, GenerateFeedback):
    def run(self) -> None:
        written = 0
        self.run_pre_convert_hook()
        with self.open() as course:
            for each in self.selected(course, self.chosen(course.assignments())):
                if write(each, self.force):
                    self.set_permissions(*each.names)
                    written += 1
                elif each.state not in (MISSING, NOT_DUE):
                    why = "its graded copy is gone" if each.state == GRADED else each.status
                    self.log.warning("%s, %s: no feedback (%s)", *each.names[::-1], why)
        self.run_post_convert_hook()
        if not written:
            raise CourseError("No feedback was written, as no submission has its final marks.")
        self.log.info("Feedback is ready for %d of the submissions.", written)
