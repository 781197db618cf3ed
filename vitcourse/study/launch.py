"""`vitcourse lab`: JupyterLab for somebody who studies alone."""

import os
import sys
from pathlib import Path

from jupyterlab.labapp import LabApp

from vitcourse.exercises.release import copy_notebooks
from vitcourse.study import start_page


def launch(folder: Path, options: list[str]) -> None:
    copy_notebooks(folder)
    start_page.write(folder)
    tools = str(Path(sys.executable).parent)
    os.environ["PATH"] = os.pathsep.join([tools, os.environ.get("PATH", "")])
    paths = [str(Path(__file__).with_name("jupyter")), os.environ.get("JUPYTER_CONFIG_PATH")]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, paths))
    own = [str(folder.resolve()), f"--LabApp.default_url=/lab/tree/{start_page.NAME}"]
    if os.name == "posix":  # a login shell would set PATH afresh, and lose `vitcourse`
        shell = {"shell_command": [os.environ.get("SHELL", "sh")]}
        own.append(f"--ServerApp.terminado_settings={shell}")
    LabApp.launch_instance([*own, *options])
