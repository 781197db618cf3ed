"""The class at a glance: who needs attention, and which exercises were hardest."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mean

from vitcourse import storage
from vitcourse.grading.keeping import pages
from vitcourse.grading.keeping.course import Course
from vitcourse.grading.keeping.standings import FLAGGED, GRADED, PENDING, STATES, WAITING, Standing

HARDEST = 15  # bars in the chart


@dataclass(frozen=True)
class Row:
    assignment: str
    student: str
    state: str
    reason: str
    score: float | None
    max_score: float


@dataclass
class Summary:
    rows: list[Row] = field(default_factory=list)
    earned: dict[tuple[str, str], list[float]] = field(default_factory=lambda: defaultdict(list))

    def counts(self) -> str:
        counts = Counter(row.state for row in self.rows)
        return ", ".join(f"{counts[s]} {s}" for s in STATES if counts[s]) or "No submissions"

    def needing_attention(self) -> list[Row]:
        return [row for row in self.rows if row.state in (FLAGGED, PENDING)]

    def hardest(self) -> list[tuple[float, int, str, str]]:
        """The mean share of its points, how many were marked, its assignment, and its name."""
        return sorted((mean(got), len(got), *key) for key, got in self.earned.items())[:HARDEST]


def of(standings: Iterable[Standing]) -> Summary:
    summary, unfinished = Summary(), set()
    for each in standings:
        chapter, most = each.assignment.name, each.assignment.max_score
        summary.rows.append(
            Row(chapter, each.student.id, each.state, each.reason, each.score, most)
        )
        if each.state in (GRADED, WAITING):
            for grade in each.grades:
                key = chapter, grade.name.removesuffix("-test")
                if grade.needs_manual_grade:
                    unfinished.add(key)
                elif points := grade.cell.max_score:
                    summary.earned[key].append(grade.score / points)
    for key in unfinished:  # blank answers are marked first, and would make it look hard
        summary.earned.pop(key, None)
    return summary


def file(course: Course) -> Path:
    return course.root / "summary.html"


def write(course: Course, summary: Summary) -> None:
    with storage.atomic(file(course)) as draft:
        draft.write_text(pages.render("summary.html", summary=summary), "utf-8", "replace")
