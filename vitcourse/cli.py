"""The `vitcourse` command. Each command imports what it needs, so that `--help` is instant."""

import json
import sys
import textwrap
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from vitcourse.errors import CourseError, Unavailable

app = typer.Typer(
    help="The Vision Transformer course.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


@app.command()
def init(folder: Path) -> None:
    """Copy the student notebooks into FOLDER. Files already there are left alone."""
    from vitcourse.exercises.release import copy_notebooks

    for file, new in copy_notebooks(folder).items():
        print("copied" if new else "kept  ", file)


@app.command(context_settings={"ignore_unknown_options": True})
def lab(folder: Path, options: Annotated[list[str] | None, typer.Argument()] = None) -> None:
    """Do the course in JupyterLab, on your own copy in FOLDER. Further OPTIONS are Jupyter's."""
    from vitcourse.study.launch import launch

    launch(folder, options or [])


@app.command()
def update(
    folder: Path,
    solutions: Annotated[
        Path | None, typer.Option(help="The present solutions, for an instructor's FOLDER.")
    ] = None,
) -> None:
    """Carry your work in FOLDER into the present notebooks. The old files are kept."""
    from vitcourse.study.update import update

    for line in update(folder, solutions):
        print(line)


@app.command()
def release(
    folder: Path,
    url: Annotated[str, typer.Option(help="Where you will publish it, as a git repository.")],
) -> None:
    """Write the course without its solutions into FOLDER, for nbgitpuller and Colab."""
    from vitcourse.exercises import student_edition

    count = student_edition.write(Path.cwd(), folder, url)
    print(
        f"Wrote {count} notebooks and the package to {folder}. Push it to the main branch of {url}"
    )


@app.command()
def grade(
    notebook: Path,
    solutions: Annotated[Path | None, typer.Option(help="The course's solutions folder.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
) -> None:
    """Score one of your notebooks, and say why any mark was lost."""
    from vitcourse.grading.running.workers import start_early

    start_early()
    from vitcourse.grading.marking import self_study

    report = self_study.grade(notebook, solutions)
    if as_json:
        print(json.dumps(asdict(report), indent=1))
        return
    for mark in report.marks:
        print(f"{mark.score:g}/{mark.max_score:g}  {mark.name}")
        if mark.message:
            print(textwrap.indent(mark.message, " " * 5))
    print(f"\n{report.chapter}: {report.score:g} of {report.max_score:g} automatic points.")
    for written in report.written:
        print(f"\n{written.name}, {written.max_score:g} points. {written.advice}")
    if report.suspicion:
        print(f"In a class, this would be flagged for the instructor, as {report.suspicion}.")
    if not report.hidden_tests:
        print(
            "No solutions folder was found, so only the visible tests ran and the quiz was not "
            "marked. Name one with --solutions."
        )


@app.command()
def autograde(
    assignments: Annotated[list[str] | None, typer.Argument(help="[default: all]")] = None,
    jobs: Annotated[int | None, typer.Option(min=1, help="[default: one a core]")] = None,
    force: Annotated[bool, typer.Option("--force", help="Grade finished work again.")] = False,
) -> None:
    """Grade a class into nbgrader's gradebook, and write summary.html."""
    from vitcourse.grading.running.workers import start_early

    start_early()
    from tqdm import tqdm

    from vitcourse.grading.keeping.autograde import autograde

    summary = autograde(assignments or [], jobs, force, say=tqdm.write)
    print(f"{summary.counts()}. Wrote summary.html")
    raise typer.Exit(bool(summary.needing_attention()))


@app.command()
def recipes(
    outdated: Annotated[
        bool, typer.Option("--outdated", help="List each recipe and seed that lacks a record.")
    ] = False,
) -> None:
    """List the recipes that `train` accepts."""
    from vitcourse.training import runs
    from vitcourse.training.recipes import RECIPES

    for line in (f"{name} {seed}" for name, seed in runs.outdated()) if outdated else RECIPES:
        print(line)


@app.command()
def train(
    recipe: str,
    seed: Annotated[int, typer.Option(min=0, max=2**63 - 1)] = 0,
    out: Annotated[
        Path | None, typer.Option(dir_okay=False, help="[default: runs/RECIPE.seedN.json]")
    ] = None,
    data: Annotated[
        Path | None, typer.Option(help="For `finetune`: a folder with one folder a class.")
    ] = None,
) -> None:
    """Train a recipe on real data and write its record. Run it again to resume after a stop."""
    from tqdm import tqdm

    from vitcourse import records
    from vitcourse.models.saved import save_model
    from vitcourse.models.vit import ViT
    from vitcourse.training import ranks, recipes, runs
    from vitcourse.training.loop import History

    chosen = recipes.named(recipe, data)
    name = f"{recipe}-{data.resolve().name}" if data else recipe
    file = out or Path("runs") / records.file_name(name, seed)
    weights = file.with_name(file.name.removesuffix(".json") + ".safetensors")
    if data and weights.exists():
        raise CourseError(f"{weights} holds an earlier model: move it, or choose another --out.")
    file.parent.mkdir(parents=True, exist_ok=True)  # a bad path should fail now, not after the run
    with ranks.joined():
        first = ranks.rank() == 0
        with tqdm(desc=name, unit="step", delay=0.5, disable=None if first else True) as bar:

            def report(history: History) -> None:
                bar.total = history.steps
                bar.set_postfix(loss=f"{history.losses[-1]:.3f}", refresh=False)
                bar.update(len(history.losses) - bar.n)

            run = runs.run(recipe, chosen, seed, report)
    if not first:
        return
    record = run.record
    record.write(file)
    print(
        f"{record.test_accuracy:.2%} of {record.test_size:,} {record.dataset} test images after "
        f"{record.train_seconds:.0f} s. Wrote {file}"
    )
    if data and isinstance(run.model, ViT):
        save_model(run.model, run.classes, weights)
        print(f"Wrote {weights}, which vitcourse.load_model reads.")


@app.command()
def download(
    into: Annotated[
        Path | None, typer.Option(help="A folder to share, which VITCOURSE_DATA can then name.")
    ] = None,
) -> None:
    """Fetch every data set and checkpoint, ahead of a class with no network."""
    from vitcourse import storage

    if into:
        storage.keep_everything_in(into)
    from vitcourse.data.catalogue import LOADERS
    from vitcourse.models.pretrained import CHECKPOINTS, imagenet_classes

    jobs: dict[str, Callable[[], object]] = {name: c.fetch for name, c in CHECKPOINTS.items()}
    jobs |= {"ImageNet class names": imagenet_classes, **LOADERS}
    failed = False
    for name, fetch in jobs.items():
        try:
            fetch()
            print("ready  ", name)
        except Unavailable as error:
            print(f"missing {name}: {error}", file=sys.stderr)
            failed = True
    raise typer.Exit(failed)


def main() -> None:
    try:
        app()
    except CourseError as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(f"Cannot use {error.filename} ({error.strerror}): choose another path.")
