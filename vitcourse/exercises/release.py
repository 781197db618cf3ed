"""The student notebooks that come with the package."""

import shutil
from pathlib import Path

from vitcourse import storage


def released_notebooks() -> list[Path]:
    """A wheel holds notebooks/ inside the package, and a checkout holds it alongside."""
    package = Path(__file__).parents[1]
    home = package if (package / "notebooks").is_dir() else package.parent
    return sorted(home.glob("notebooks/*/*.ipynb"))


def copy_notebooks(folder: Path) -> dict[Path, bool]:
    """Copy each notebook that `folder` lacks. Returns every target, and whether it is new."""
    targets = {}
    for notebook in released_notebooks():
        target = folder / notebook.parent.name / notebook.name
        targets[target] = not target.exists()
        if targets[target]:
            with storage.atomic(target) as draft:
                shutil.copyfile(notebook, draft)
    # JupyterLab's Validate button reads this, and would otherwise train and draw as well.
    settings = folder / "nbgrader_config.json"
    if not settings.exists():
        settings.write_text('{"Execute": {"skip_cells_with_tag": "demo"}}\n', encoding="utf-8")
    return targets
