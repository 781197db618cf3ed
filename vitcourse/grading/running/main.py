"""The start of a worker. Run as a program, this is an unconfined one, on any system."""

import os
import sys
import tempfile
from pathlib import Path
from typing import IO

from vitcourse.grading.running import judge, student

ROLES = {"judge": judge.serve, "student": student.serve}


def work(role: str, scratch: Path, requests: IO[bytes], replies: IO[bytes]) -> None:
    """The first line that a worker sends is empty, and says that it is ready."""

    def exchange(line: bytes) -> bytes:
        replies.write(line + b"\n")
        replies.flush()
        return requests.readline()

    os.chdir(scratch)
    sys.path.insert(0, str(scratch))
    tempfile.tempdir = str(scratch)
    judge.seed(0)  # the same work gets the same marks each time
    ROLES[role](exchange)


if __name__ == "__main__":
    streams = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for stream in (0, 1):  # cells must not read or write the grader's lines by accident
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    work(sys.argv[1], Path(sys.argv[2]), *streams)
