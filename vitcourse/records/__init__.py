"""Recorded training runs: one small JSON file each, written only by `vitcourse train`."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from vitcourse import storage
from vitcourse.errors import CourseError

FORMAT = 1
FOLDER = Path(__file__).parent / "runs"


@dataclass(frozen=True)
class Record:
    recipe: str
    seed: int
    dataset: str
    fingerprint: str
    train_size: int
    test_size: int
    epochs: float
    parameters: int
    test_accuracy: float  # 0 to 1
    validation_accuracy: float | None  # on training images held out, if the recipe holds any out
    train_seconds: float
    curves: dict[str, list[float]]  # "step", and the mean "loss" since the step before
    definition: dict[str, Any]  # the recipe as it was when it ran
    hardware: dict[str, Any]
    versions: dict[str, str]
    format: int = FORMAT

    def write(self, file: Path) -> None:
        lines = (f" {json.dumps(key)}: {json.dumps(value)}" for key, value in asdict(self).items())
        with storage.atomic(file) as draft:
            draft.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def file_name(recipe: str, seed: int) -> str:
    return f"{recipe}.seed{seed}.json"


def read(file: str | Path) -> Record:
    try:
        fields = json.loads(Path(file).read_bytes())
        if fields["format"] <= FORMAT:
            return Record(**fields)
    except (ValueError, KeyError, TypeError) as error:
        raise CourseError(f"{file} is not a whole run record: run its recipe again.") from error
    raise CourseError(f"{file} was written by a newer vitcourse: upgrade the package to read it.")


def load(recipe: str) -> list[Record]:
    """The course's own runs of a recipe, one a seed."""
    runs = [read(file) for file in sorted(FOLDER.glob(f"{recipe}.seed*.json"))]
    if not runs:
        raise CourseError(
            f"The course has no recorded run of {recipe!r}: `vitcourse recipes` lists the names."
        )
    return runs


def accuracies(recipe: str, validation: bool = False) -> list[float]:
    """Test (or validation) accuracy in percent, one a seed."""
    field = "validation_accuracy" if validation else "test_accuracy"
    return [100 * getattr(run, field) for run in load(recipe)]
