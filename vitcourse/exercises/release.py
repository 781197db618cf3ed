"""The student notebooks that come with the package, and the files that go with them."""

import shutil
from pathlib import Path

from vitcourse import storage

SETTINGS = """# So that `nbgrader validate` skips the figures, and says what it has not checked.
from vitcourse.grading import validate

validate.install()
"""


def released_notebooks() -> list[Path]:
    """A wheel holds notebooks/ inside the package, and a checkout holds it alongside."""
    package = Path(__file__).parents[1]
    home = package if (package / "notebooks").is_dir() else package.parent
    return sorted(home.glob("notebooks/*/*.ipynb"))


def solutions_near(file: Path) -> list[Path]:
    """Where a self-studier's solutions/ may lie: in the working folder, or above their notebook."""
    return list(dict.fromkeys(p / "solutions" for p in (Path.cwd(), *file.resolve().parents)))


def support_files(assignment: Path) -> dict[str, Path]:
    """Every file of an assignment's folder but its notebooks, by relative name."""
    files = storage.files_in(assignment, follow_links=True)
    return {name: file for name, file in files if file.suffix != ".ipynb"}


def copy_notebooks(folder: Path) -> dict[Path, bool]:
    """Copy each file that `folder` lacks. Returns every target, and whether it is new."""
    targets = {}
    for assignment in sorted({notebook.parent for notebook in released_notebooks()}):
        for name, file in storage.files_in(assignment):
            target = folder / assignment.name / name
            targets[target] = not target.exists()
            if targets[target]:
                with storage.atomic(target) as draft:
                    shutil.copyfile(file, draft)
    settings = folder / "nbgrader_config.py"
    if not settings.exists():
        settings.write_text(SETTINGS, encoding="utf-8")
    return targets


def fetch_support_files(assignment: str) -> None:
    """Into the working folder, if it lacks them. Colab opens a notebook with nothing beside it."""
    home = next(file.parent for file in released_notebooks() if file.parent.name == assignment)
    lacking = {name: file for name, file in support_files(home).items() if not Path(name).exists()}
    storage.copy_files(lacking, Path.cwd())
