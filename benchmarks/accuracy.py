"""How much sooner cifar-quick reaches its accuracy than a ViT trained the usual way."""

from pathlib import Path
from statistics import mean

from vitcourse import records
from vitcourse.training import recipes, runs


def measure(name: str) -> tuple[float, float]:
    """Mean accuracy and seconds over the recipe's seeds. Each run's record is kept in runs/."""
    recipe, results = recipes.named(name), []
    for seed in range(recipe.seeds or 1):
        results.append(runs.run(name, recipe, seed).record)
        results[-1].write(Path("runs") / records.file_name(name, seed))
    accuracy, seconds = (
        mean(r.test_accuracy for r in results),
        mean(r.train_seconds for r in results),
    )
    print(f"{name}, {len(results)} seeds: {accuracy:.2%} in {seconds:.0f} s", flush=True)
    return accuracy, seconds


def main() -> None:
    (ours, our_time), (theirs, their_time) = measure("cifar-quick"), measure("cifar-textbook")
    # A baseline that falls short would need longer still. One that overshoots could stop sooner.
    bound = "at least" if theirs < ours else "at most"
    print(f"cifar-quick is {bound} {their_time / our_time:.1f}x sooner")
