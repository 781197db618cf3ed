"""python3 -m hub, as root, from the course's repository."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

from hub import accounts, install
from hub.site import Refused, Site


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python3 -m hub", description="The course's JupyterHub.")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("install", help="set the hub up, or bring it up to date")
    commands.add_parser("run", help="serve it until Ctrl-C")
    commands.add_parser("update", help="replace the chapters that the instructor has not edited")
    add = commands.add_parser("add", help="make students' accounts, and print their passwords")
    add.add_argument("names", nargs="+", metavar="NAME")
    commands.add_parser("password", help="give an account a new password").add_argument("name")
    return parser


def _run(site: Site) -> None:
    os.chdir(site.state)
    settings = site.config / "jupyterhub_config.py"
    variables = {"PATH": f"{site.bin}:{os.environ['PATH']}"}
    variables |= dict.fromkeys(("VITCOURSE_HUB", "PYTHONPATH"), str(site.root))
    os.execve(site.bin / "jupyterhub", ["jupyterhub", "-f", str(settings)], os.environ | variables)


def main() -> None:
    arguments = _parser().parse_args()
    if sys.platform != "linux" or os.geteuid() != 0:
        raise Refused("The hub gives each student a Unix account: run it on Linux, with sudo.")
    os.umask(0o022)
    site = Site(Path(os.environ.get("VITCOURSE_HUB") or "/srv/vitcourse").resolve())
    if arguments.command == "install":
        install.install(site, os.environ.get("VITCOURSE_INSTRUCTOR") or "instructor")
    elif not site.exchange.exists():
        raise Refused(f"There is no hub in {site.root}: run `make hub` first.")
    elif arguments.command == "run":
        _run(site)
    elif arguments.command == "update":
        install.update_solutions(site)
    elif arguments.command == "add":
        accounts.add_students(site, arguments.names)
    else:
        accounts.new_password(site, arguments.name)


try:
    main()
except (Refused, subprocess.CalledProcessError) as error:
    sys.exit(str(error))
