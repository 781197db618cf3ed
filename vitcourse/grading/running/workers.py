"""The grader's end of a worker process: starting it, speaking to it, and stopping it."""

import contextlib
import json
import os
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any

from vitcourse import storage
from vitcourse.errors import CourseError

FOR_STUDENT = b">"  # starts a line of the judge's that the grader is to pass on
MOST_BYTES = 2**27  # of one line
SIGKILL = 9
Stop = Callable[[bool], int]  # kills the process; if told to wait, gives its exit status


class CannotConfine(CourseError):
    """This system lacks what confinement needs."""


class Killed(CourseError):
    """Something outside the grader ended a worker, so its silence says nothing of the work."""

    def __init__(self) -> None:
        super().__init__("Its process was killed, perhaps for lack of memory: grade again.")


def _command(module: str, *arguments: str) -> list[str]:
    return [sys.executable, "-P", "-m", f"{__package__}.{module}", *arguments]


def _settings() -> dict[str, str]:
    """Torch cannot be forked once it has threads, and small tensors gain nothing from them."""
    threads = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
    return threads | {
        "CUDA_VISIBLE_DEVICES": "",
        "IPYTHONDIR": str(storage.cache_dir() / "ipython"),  # not the instructor's own profile
        "MPLBACKEND": "agg",
        "PYTHONHASHSEED": "0",
        "TORCHDYNAMO_DISABLE": "1",  # `torch.compile` would start a compiler
    }


class Forker:
    """It lasts as long as this process. It is given no variable that could hold a secret."""

    _present: "Forker | None" = None
    _lock = threading.Lock()

    def __init__(self) -> None:
        if sys.platform != "linux":
            raise CannotConfine("this is not Linux")
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        needed = ("HOME", "PYTHONPATH", "LD_LIBRARY_PATH")
        variables = {name: os.environ[name] for name in needed if name in os.environ}
        with theirs:
            self._process = subprocess.Popen(
                _command("forker"),
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                env=variables | _settings() | {"PATH": f"{os.defpath}:/sbin", "LC_ALL": "C.UTF-8"},
                start_new_session=True,  # Ctrl-C is for the grader, whose end then ends this
            )
        self._failure = ""

    @classmethod
    def running(cls) -> "Forker":
        with cls._lock:
            if cls._present is None or cls._present._process.returncode is not None:
                cls._present = cls()
            return cls._present

    def ask(self, *request: Any, channel: socket.socket | None = None) -> int:
        with self._lock:
            with contextlib.suppress(OSError, ValueError):
                channels = [channel.fileno()] if channel else []
                socket.send_fds(self._control, [json.dumps(request).encode()], channels)
                return int(self._control.recv(64))
            if self._process.returncode is None:
                assert self._process.stderr
                self._failure = self._process.stderr.read().decode(errors="replace").strip()
                os.killpg(self._process.pid, SIGKILL)  # its workers outlive it
                self._process.wait()
            if "Traceback" in self._failure:
                raise CannotConfine(self._failure.splitlines()[-1])
            raise Killed


def start_early() -> None:
    """Have torch imported on another core, while this process imports nbgrader."""
    with contextlib.suppress(CannotConfine):
        Forker.running()


def _start_confined(role: str, scratch: Path) -> tuple[IO[bytes], IO[bytes], Stop]:
    forker, (ours, theirs) = Forker.running(), socket.socketpair()
    with ours, theirs:
        child = forker.ask("start", role, str(scratch), channel=theirs)
        return (
            ours.makefile("wb"),
            ours.makefile("rb"),
            lambda wait: forker.ask("stop", child, wait),
        )


def _start_unconfined(role: str, scratch: Path) -> tuple[IO[bytes], IO[bytes], Stop]:
    process = subprocess.Popen(
        _command("main", role, str(scratch)),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | _settings(),
    )
    assert process.stdin and process.stdout

    def stop(wait: bool) -> int:
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(5 if wait else 0)  # Python closes its streams some time before it exits
        process.kill()
        return process.wait()

    return process.stdin, process.stdout, stop


class Worker:
    """A process in the `role` of student or judge, which works in the folder `scratch`."""

    def __init__(self, role: str, scratch: Path, confined: bool) -> None:
        start = _start_confined if confined else _start_unconfined
        self._requests, self._replies, self._stop = start(role, scratch)
        self._ready, self._stopping = False, threading.Lock()
        self.timed_out = False

    @property
    def alive(self) -> bool:
        return not self._stopping.locked()

    def _end(self, wait: bool) -> int:
        return self._stop(wait) if self._stopping.acquire(blocking=False) else 0

    def _read(self) -> bytes | None:
        with contextlib.suppress(OSError):
            if (line := self._replies.readline(MOST_BYTES)).endswith(b"\n"):
                return line[:-1]
            if len(line) == MOST_BYTES:
                self._end(wait=False)
        if self._end(wait=True) == -SIGKILL:
            raise Killed
        return None

    def wait_until_ready(self) -> None:
        """Apart from the start, so that two workers can start side by side."""
        if not self._ready:
            self._ready = True
            if failure := self._read():
                raise CannotConfine(failure.decode())
            if failure is None:
                raise CourseError("Python could not be started for grading: reinstall vitcourse.")

    def exchange(self, line: bytes) -> bytes | None:
        """None if the process has ended."""
        if not self.alive:
            return None
        with contextlib.suppress(OSError):
            self._requests.write(line + b"\n")
            self._requests.flush()
        return self._read()

    @contextlib.contextmanager
    def limit(self, seconds: float) -> Iterator[None]:
        """The process is killed if the block lasts any longer."""

        def expire() -> None:
            self.timed_out = True
            with contextlib.suppress(Killed):
                self._end(wait=False)

        self.wait_until_ready()
        timer = threading.Timer(seconds, expire)
        timer.daemon = True
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()

    def close(self) -> None:
        with contextlib.suppress(Killed, CannotConfine):
            self._end(wait=False)
        for stream in (self._requests, self._replies):
            with contextlib.suppress(OSError):  # closing flushes to a dead process
                stream.close()
