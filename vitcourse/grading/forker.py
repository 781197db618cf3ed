"""A process that imports torch once, and forks a confined worker for each submission.

It is sent a scratch folder and the worker's socket. The next message ends the worker, and so does
the death of the grader. No student's code or hidden test ever passes through it.
"""

import gc
import importlib
import os
import signal
import socket
from pathlib import Path

import numpy
import torch

from vitcourse.grading import worker
from vitcourse.grading.confine import confine

PRELOADED = (
    "torch._dynamo",  # which the first optimiser would import
    "vitcourse.exercises.quiz",
    "vitcourse.figures",
    "vitcourse.training.recipes",
)


def _work(shell: worker.Shell, scratch: Path, channel: socket.socket) -> None:
    torch.seed()  # or every submission would draw the same numbers
    numpy.random.seed()
    confine(scratch)
    os.dup2(1, 2)  # up to here, the reason for a failure reaches the grader
    worker.serve(shell, scratch, channel.makefile("rb"), channel.makefile("wb"))


def main() -> None:
    control = socket.socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    for module in PRELOADED:
        importlib.import_module(module)
    shell = worker.make_shell()
    gc.freeze()  # so that a worker's collector does not touch, and thereby copy, all of torch
    while True:
        scratch, channels, *_ = socket.recv_fds(control, 4096, 1)
        if not channels:
            return
        with socket.socket(fileno=channels[0]) as channel:
            if (child := os.fork()) == 0:
                control.close()
                _work(shell, Path(os.fsdecode(scratch)), channel)
                os._exit(0)
        control.recv(1)
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
        control.send(b".")


if __name__ == "__main__":
    main()
