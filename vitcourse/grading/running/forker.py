"""A process that imports torch once, and forks each confined worker.

No student's code or hidden test ever passes through it. The grader's death ends it, and with it
all workers.
"""

import gc
import importlib
import json
import os
import signal
import socket
from pathlib import Path

from vitcourse.grading.running.confine import confine
from vitcourse.grading.running.main import work
from vitcourse.grading.running.shell import shell

PRELOADED = (
    "torch._dynamo",  # which the first optimiser would import
    "vitcourse.figures",
    "vitcourse.training.recipes",
)


def _become_worker(role: str, scratch: Path, channel: socket.socket) -> None:
    try:
        os.dup2(1, 2)
        try:
            confine(scratch)
        except Exception as error:
            channel.sendall(f"{error!r}\n".encode())
        else:
            work(role, scratch, channel.makefile("rb"), channel.makefile("wb"))
    finally:
        os._exit(0)


def serve(control: socket.socket) -> None:
    killed: list[int] = []  # a child keeps its number until it is waited for
    while (received := socket.recv_fds(control, 8192, 1))[0]:
        killed = [child for child in killed if not os.waitpid(child, os.WNOHANG)[0]]
        match json.loads(received[0]):
            case "start", role, scratch:
                with socket.socket(fileno=received[1][0]) as channel:
                    if (reply := os.fork()) == 0:
                        control.close()
                        _become_worker(role, Path(scratch), channel)
            case "stop", child, wait:
                os.kill(child, signal.SIGKILL)
                reply = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) if wait else 0
                if not wait:
                    killed.append(child)
        control.send(str(reply).encode())


def main() -> None:
    control = socket.socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    for module in PRELOADED:
        importlib.import_module(module)
    shell().run_cell("pass")  # the first cell imports more of IPython
    gc.freeze()  # so that a worker's collector does not touch, and thereby copy, all of torch
    try:
        serve(control)
    finally:
        os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    main()
