"""Setting the hub up. Doing it again updates the software, and touches nobody's work."""

import io
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

from hub import accounts
from hub.site import Refused, Site
from vitcourse.grading import UPGRADE

COURSE = Path(__file__).resolve().parents[1]
PROXY = "configurable-http-proxy@5.1.0"  # later ones want a newer Node.js than Debian 12 has
PYTHON = "/usr/bin/python3"  # students cannot run one that lives in somebody's home folder


def _run(*command: str | Path) -> None:
    subprocess.run(command, check=True)


def _software(site: Site) -> None:
    if not shutil.which("npm"):
        raise Refused("JupyterHub's proxy needs Node.js: install the packages nodejs and npm.")
    _run(PYTHON, "-m", "venv", site.env)
    # pip builds a folder afresh each time, so this also updates the package.
    _run(site.bin / "pip", "install", "--quiet", "-c", COURSE / "constraints.txt", f"{COURSE}[hub]")
    if not (site.bin / "configurable-http-proxy").exists():
        _run("npm", "install", "--global", "--prefix", site.env, PROXY)


def _settings(site: Site) -> None:
    shutil.copytree(COURSE / "hub/everyone", site.env / "etc/jupyter", dirs_exist_ok=True)
    shutil.copytree(COURSE / "hub", site.config, dirs_exist_ok=True)
    # The copies keep the clone's modes, which may be private.
    _run("chmod", "--recursive", "a+rX", site.env / "etc", site.config)


def _archive() -> bytes:
    """The instructor may not be able to read the repository."""
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w") as files:
        for name in ("solutions", "nbgrader_config.py"):
            files.add(COURSE / name, name)
    return archive.getvalue()


def update_solutions(site: Site) -> None:
    script = (
        """new=$(mktemp -d) && trap 'rm -r "$new"' EXIT && tar --extract --directory "$new" """
        '&& vitcourse update . --solutions "$new/solutions"'
    )
    site.run_as(site.instructor, "sh", "-c", script, input=_archive())


def _course(site: Site, instructor: str) -> None:
    """The instructor's home is the course's folder. Files that are there already stay."""
    site.run_as(instructor, "tar", "--extract", "--skip-old-files", input=_archive())
    try:
        site.run_as(instructor, "grep", "--quiet", "configure(c)", "nbgrader_config.py")
    except subprocess.CalledProcessError:
        print(f"{instructor} has a step to take before grading. {UPGRADE}")


def _closed_on_the_way_to(place: Path) -> list[Path]:
    """The folders that a student's account could not pass through."""
    return [f for f in (place, *place.parents) if f.exists() and not f.stat().st_mode & 0o001]


def install(site: Site, instructor: str) -> None:
    if site.root.is_relative_to(COURSE):
        raise Refused("Students must not enter the repository: set VITCOURSE_HUB to another place.")
    for folder in _closed_on_the_way_to(site.root):
        raise Refused(f"Students cannot enter {folder}: set VITCOURSE_HUB to another place.")
    if not _closed_on_the_way_to(COURSE):
        COURSE.chmod(COURSE.stat().st_mode & 0o7770)
        print(f"Closed {COURSE} to other accounts, since it holds the solutions.")
    instructor = site.instructor if site.exchange.exists() else accounts.checked(site, instructor)
    site.homes.mkdir(parents=True, exist_ok=True)
    site.state.mkdir(0o700, exist_ok=True)
    print(f"Installing into {site.root}. The first time takes some minutes.", flush=True)
    _software(site)
    _settings(site)
    if subprocess.run([site.bin / "vitcourse", "download", "--into", site.data]).returncode:
        print("Each student will try to download what is missing above.", file=sys.stderr)

    if not site.has(instructor):
        print("The instructor's name and password, which are shown only now:")
        accounts.create(site, instructor)
    _course(site, instructor)
    # nbgrader wants the exchange writable by all. The sticky bit guards the course's folder in it.
    (site.exchange / "vitcourse").mkdir(parents=True, exist_ok=True)
    for folder in (site.exchange, site.exchange / "vitcourse"):
        shutil.chown(folder, instructor)
    site.exchange.chmod(0o1777)
