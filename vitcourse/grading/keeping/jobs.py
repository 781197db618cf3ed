"""Marking one student's files for one assignment. This touches no gradebook, so any thread may."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Self

from vitcourse import storage
from vitcourse.grading.keeping.handins import SECRET, STAMP, stamps, time_of
from vitcourse.grading.marking import attempts
from vitcourse.grading.marking.attempts import Attempt, Files, Flagged
from vitcourse.grading.marking.chapter import Chapter
from vitcourse.grading.marking.execute import Rules
from vitcourse.grading.marking.marks import Marked, mark


@dataclass
class Job:
    assignment: str
    student: str
    files: Files
    chapters: list[Chapter]
    rules: Rules
    tests: str
    stamps: str = ""
    work: str = ""
    time: datetime | None = None
    marked: dict[str, Marked] = field(default_factory=dict)  # by notebook
    error: Exception | None = None  # only one that is `Flagged` is the submission's fault

    def _mark(self) -> None:
        self.stamps = stamps(self.files)  # first, so that any later change shows
        self.work = storage.digest_of_files(self.files)
        attempts.require_plain(self.files)
        self.time = time_of(self.files)
        own = {name: file for name, file in self.files.items() if name not in (STAMP, SECRET)}
        found = [attempts.find(own, chapter, self.chapters) for chapter in self.chapters]
        if not any(map(attempts.NOTEBOOK.search, own)):
            raise Flagged("There is no .ipynb file among those handed in: ask for the notebook.")
        if not any(found):
            raise Flagged("No notebook that was handed in is this chapter: ask for the right one.")
        for chapter, attempt in zip(self.chapters, found, strict=True):
            self.marked[chapter.name] = mark(chapter, attempt or Attempt([], {}), self.rules)

    def do(self) -> Self:
        try:
            self._mark()
        except Exception as error:  # the rest of the class goes on
            self.error = error
        return self
