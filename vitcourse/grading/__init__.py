"""Grading: `running` a notebook, `marking` it, and `keeping` a class's records."""

import sys

from vitcourse.errors import CourseError

# What a copy of nbgrader_config.py from before version 0.2.0 asks nbgrader to import.
FORMER = {f"{__name__}.{m}" for m in "exchange execute export exporter feedback rebuild".split()}  # noqa: SIM905
UPGRADE = (
    "This nbgrader_config.py is from an earlier vitcourse. Replace the course's lines in it with "
    "`from vitcourse.grading.settings import configure` and `configure(c)`, after "
    "`c = get_config()`. Keep your own settings below them."
)


class OldSettings(CourseError, SystemExit):
    """It ends a command with its message alone, and is an ordinary error to a server."""


class _Former:
    @staticmethod
    def find_spec(name: str, *_: object) -> None:
        if name in FORMER:
            stop = OldSettings(UPGRADE)
            stop.code = UPGRADE
            raise stop


sys.meta_path.append(_Former)
