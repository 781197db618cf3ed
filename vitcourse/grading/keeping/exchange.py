"""Collecting from nbgrader's exchange, where any student may write, and returning feedback."""

import os
import shutil
import stat
from datetime import UTC, datetime, timedelta
from pathlib import Path

from nbgrader.exchange.default import ExchangeCollect, ExchangeReleaseFeedback
from nbgrader.utils import notebook_hash, parse_utc

from vitcourse.grading.keeping import feedback
from vitcourse.grading.keeping.commands import matching
from vitcourse.grading.keeping.course import Course
from vitcourse.grading.keeping.handins import SECRET, STAMP
from vitcourse.grading.keeping.standings import standings

COPYING = timedelta(minutes=5)  # how long after its stated time a submission may still be written


def _page(released: Path, submission: Path, notebook: str) -> Path:
    """Where the student looks for feedback on a notebook of that name."""
    secret = (submission / SECRET).read_text(errors="replace")
    return released / f"{notebook_hash(secret=secret, notebook_id=notebook)}.html"


def _contents(folder: Path) -> list[Path]:
    return [folder, *folder.rglob("*")]


def _stated_time(entry: Path) -> datetime:
    return parse_utc(entry.name.rsplit("+", 3)[2])


def _last_written(entry: Path) -> datetime:
    """By the system's own record, which its owner cannot set."""
    seconds = max(path.lstat().st_ctime for path in _contents(entry))
    return datetime.fromtimestamp(seconds, UTC).replace(tzinfo=None)


class Collect(ExchangeCollect):
    """The stock command takes an entry at its word, and follows links with the instructor's rights.

    Here, an entry that `nbgrader submit` cannot have made gets a dot before its name, which hides
    it from nbgrader and deletes nothing.
    """

    def _fault(self, entry: Path) -> str | None:
        size = 0
        for path in _contents(entry):
            status = path.lstat()
            if not stat.S_ISDIR(status.st_mode) and not stat.S_ISREG(status.st_mode):
                return "it holds a link or a special file"
            if not os.access(path, os.R_OK):
                return "it cannot be read"
            size += status.st_size * path.is_file()
        if not (entry / SECRET).is_file() or not (entry / SECRET).stat().st_size:
            return "it was never finished"
        own = entry.owner() == entry.name.rsplit("+", 3)[0] or entry.stat().st_uid == os.getuid()
        if self.check_owner and not own:
            return f"it was handed in by {entry.owner()}"
        if size > 1000 * self.coursedir.max_dir_size + 10_000:
            return "it is larger than CourseDirectory.max_dir_size"
        if _stated_time(entry) > _last_written(entry) + COPYING:
            return "its time lies in the future"
        return None

    def _vet(self, entry: Path) -> None:
        try:
            fault = self._fault(entry)
        except (OSError, LookupError, ValueError, OverflowError):
            fault = "it was not made by `nbgrader submit`"
        if fault:
            self.log.warning("Set aside %r, as %s.", entry.name, fault)
            entry.rename(entry.with_name(f".{entry.name}"[:200]))

    def _is_wanted(self, record: dict) -> bool:
        entry, course = Path(self.inbound_path, record["filename"]), self.coursedir
        student, chapter = record["username"], course.assignment_id
        earlier = Path(course.format_path(course.submitted_directory, student, chapter))
        if not (earlier / SECRET).exists():
            return True
        old, new = (_page(Path(self.course_path, "feedback"), f, chapter) for f in (earlier, entry))
        if old != new and old.exists():
            self.log.warning(
                f"Left the resubmission of {student}, whose feedback has the quiz's answers. "
                f"To accept it, remove {earlier} and collect again."
            )
        return not old.exists()

    def init_src(self) -> None:
        inbound = Path(self.root, self.coursedir.course_id, "inbound")
        for entry in list(inbound.glob("[!.]*")):
            self._vet(entry)
        super().init_src()
        self.src_records: list[dict] = list(filter(self._is_wanted, self.src_records))

    def do_copy(self, src: str, dest: str, log: object = None) -> None:
        stated, written = _stated_time(Path(src)), _last_written(Path(src))
        shutil.copytree(src, dest, ignore=shutil.ignore_patterns(STAMP, *self.coursedir.ignore))
        time = written if written > stated + COPYING else stated
        if time != stated:
            self.log.warning("%r counts as handed in at %s UTC.", Path(src).name, time)
        Path(dest, STAMP).write_text(f"{time:%Y-%m-%d %H:%M:%S.%f} UTC")


class ReleaseFeedback(ExchangeReleaseFeedback):
    """Pages are brought up to date first.

    A student's side asks for a page under each name that was handed in, such as `x (1)`.
    """

    def copy_files(self) -> None:
        folders, outbound = self.coursedir, Path(self.dest_path)
        with Course(self, folders) as course:
            names = matching(folders.assignment_id, course.assignments())
            feedback.refresh(standings(course, names), self.log.warning)
        super().copy_files()
        for secret in Path(folders.root, folders.submitted_directory).glob(f"*/*/{SECRET}"):
            released = _page(outbound, secret.parent, secret.parent.name)
            for notebook in secret.parent.glob("[!.]*.ipynb") if released.exists() else []:
                if (page := _page(outbound, secret.parent, notebook.stem)) != released:
                    shutil.copy(released, page)
