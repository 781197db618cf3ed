"""What a confined cell can and cannot do, tried on files and sockets that the test makes."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell

import vitcourse
from vitcourse.grading.running import interpreter
from vitcourse.grading.running.interpreter import Interpreter, require_confinement
from vitcourse.grading.running.workers import CannotConfine


@pytest.fixture
def python(tmp_path_factory):
    with Interpreter(tmp_path_factory.mktemp("scratch"), confined=True, seconds=20) as python:
        python.run("import os, resource, socket, subprocess, threading, torch")
        yield python


@pytest.mark.parametrize(
    "attempt",
    [
        "open({file!r})",
        "open({file!r}, 'a')",
        "open({file!r} + '.new', 'w')",
        "os.listdir(os.path.dirname({file!r}))",
        "os.remove({file!r})",
        "os.truncate({file!r}, 0)",
        "os.chmod({file!r}, 0)",
        "os.utime({file!r})",
        "os.link({file!r}, 'mine')",
        "open('/proc/{pid}/environ')",
        "os.kill({pid}, 0)",
        "os.fork()",
        "subprocess.run(['true'])",
        "socket.create_connection(('127.0.0.1', {port}))",
        "socket.socket(type=socket.SOCK_DGRAM)",
        "socket.socket(socket.AF_UNIX)",
        "resource.prlimit(0, resource.RLIMIT_AS, (-1, -1))",
    ],
)
def test_the_system_refuses(attempt, python, tmp_path):
    (file := tmp_path / "gradebook.db").write_text("marks")
    with socket.create_server(("127.0.0.1", 0)) as server:
        code = attempt.format(file=str(file), pid=os.getpid(), port=server.getsockname()[1])
        assert python.run(code).error == "PermissionError"
    assert file.read_text() == "marks"


def test_libraries_can_be_read_but_not_changed(python):
    assert not python.run("open(torch.__file__).close()").error
    assert python.run("open(torch.__file__, 'r+')").error == "PermissionError"


def test_honest_work_has_what_it_needs(python):
    code = """import matplotlib.pyplot as plt, scipy.linalg, skimage, tempfile
plt.plot([1, 2]); plt.savefig("plot.png")
torch.save(torch.ones(2), "weights.pt"); tempfile.TemporaryFile().close()
torch.optim.AdamW(torch.nn.Conv2d(3, 4, 3).parameters()).step()
thread = threading.Thread(target=print, args=[torch.load("weights.pt").sum().item()])
thread.start(); thread.join()"""
    outcome = python.run(code)
    assert not outcome.error and "2.0" in outcome.printed, outcome


def test_nothing_is_left_for_the_next_submission(term):
    code = "import os; print(os.getpid(), os.getcwd(), 'seen' in dir()); seen = open('x', 'x')"
    for student in ("ada", "bo"):
        term.hand_in(student, new_code_cell(code))
    term.autograde()
    for student in ("ada", "bo"):
        (output,) = next(c for c in term.graded(student).cells if c.source == code).outputs
        pid, scratch, seen = output.text.split()
        assert (
            seen == "False"
            and not Path(scratch).exists()
            and not Path("/proc", pid, "cwd").exists()
        )


def test_no_variable_of_the_grader_is_passed_on(tmp_path):
    script = f"""from {interpreter.__name__} import Interpreter
with Interpreter({str(tmp_path)!r}, True, 20) as python:
    print(python.run("import os; print(os.environ)").printed)"""
    env = os.environ | {"JUPYTERHUB_API_TOKEN": "made-up"}
    said = subprocess.check_output([sys.executable, "-c", script], env=env, text=True)
    assert "OMP_NUM_THREADS" in said and "made-up" not in said


def test_a_course_that_every_submission_could_read_is_refused():
    with pytest.raises(CannotConfine, match="among Python's libraries"):
        require_confinement(Path(vitcourse.__file__).parent)
