"""Wrong and right answers to chapter 06."""

from tests.chapters.answers import Body, Edit, Exercise

CELLS = "(pixels + stride // 2) // stride"
CLIP = "nn.utils.clip_grad_norm_(model.parameters(), 1.0)"

BANK = {
    "shift-error": Exercise(
        wrong={
            "does not move the map, and so measures invariance": Edit(
                "before.roll(cells, dims=-1)", "before"
            ),
            "moves the map by pixels, not by cells": Edit(CELLS, "pixels"),
            "rounds the cells down": Edit(CELLS, "pixels // stride"),
            "rounds halves to even, as `round` does": Edit(CELLS, "round(pixels / stride)"),
            "takes the stride from the rows": Edit(".size(-1)", ".size(-2)"),
            "moves to the left": Edit("roll(pixels", "roll(-pixels", "roll(cells", "roll(-cells"),
            "divides by the norm of the shifted images' map": Edit(
                "/ before.norm()", "/ after.norm()"
            ),
            "rounds the cells up": Edit(CELLS, "-(-pixels // stride)"),
            "does not divide by the map's norm": Edit(" / before.norm()", ""),
            "takes no square roots": Edit(".item()", ".item() ** 2"),
            "rolls the flattened tensors, for want of `dims`": Edit(", dims=-1", ""),
        },
        right={
            "floor": Edit(CELLS, "math.floor(pixels / stride + 0.5)"),
            "a tensor": Edit(".item()", ""),
        },
    ),
    "power-law": Exercise(
        wrong={
            "returns the slope, where b is minus the slope": Edit(", -slope", ", slope"),
            "returns the intercept, which is ln a": Edit("math.exp(", "("),
            "draws the line through the first and last points only": Body(
                "b = -math.log(errors[-1] / errors[0]) / math.log(sizes[-1] / sizes[0])\n"
                "return errors[0] * sizes[0] ** b, b",
                None,
            ),
            "gives 1 over the crossover: a ratio or a difference is the wrong way round": Edit(
                "a1 / a2", "a2 / a1"
            ),
            "loses the sign of the exponents' difference": Edit("(b1 - b2)", "abs(b1 - b2)"),
            "gives 0 for parallel lines": Edit("math.inf", "0"),
            "returns b before a": Edit(
                "return math.exp(mean(ys) - slope * mean(xs)), -slope",
                "return -slope, math.exp(mean(ys) - slope * mean(xs))",
            ),
            "fits in base 10, and then undoes a natural logarithm": Edit(
                "math.log(", "math.log10("
            ),
            "returns the logarithm of the crossover": Edit(
                "(a1 / a2) ** (1 / (b1 - b2))", "math.log(a1 / a2) / (b1 - b2)"
            ),
            "raises the ratio to the exponents' difference, not to its inverse": Edit(
                "1 / (b1 - b2)", "b1 - b2"
            ),
            "does not handle equal exponents": Edit("math.inf if b1 == b2 else ", ""),
        },
        right={
            "numpy": Body(
                "import numpy as np\nm, c = np.polyfit(np.log10(sizes), np.log10(errors), 1)\n"
                "return 10**c, -m",
                None,
            ),
            "torch in float32": Body(
                "x, y = torch.tensor(sizes).log(), torch.tensor(errors).log()\n"
                "m = ((x - x.mean()) * (y - y.mean())).sum() / (x - x.mean()).square().sum()\n"
                "return (y.mean() - m * x.mean()).exp(), -m",
                None,
            ),
        },
    ),
    "balanced-subset": Exercise(
        wrong={
            "leaves the rows grouped by class, not sorted": Edit(".sort().values", ""),
            "takes the last examples of each class": Edit("[:per_class]", "[-per_class:]"),
            "expects class numbers with no gaps": Edit(
                "labels.unique()", "range(int(labels.max()) + 1)"
            ),
            "takes what there is": Edit("min(map", "max(map"),
            "refuses a class that has exactly enough examples": Edit("< per_class", "<= per_class"),
            "returns floats": Edit(".values", ".values.float()"),
            "returns the labels, not their row numbers": Edit(
                "return torch", "return labels[torch", ".values", ".values]"
            ),
            "returns the order that would sort the rows, not the rows": Edit(".values", ".indices"),
        },
        right={
            "counting": Body(
                "seen, rows = {}, []\nfor row, k in enumerate(labels.tolist()):\n"
                "    seen[k] = seen.get(k, 0) + 1\n    rows += [row] * (seen[k] <= per_class)\n"
                "if min(seen.values()) < per_class:\n    raise ValueError\n"
                "return torch.tensor(rows)"
            )
        },
    ),
    "learning-rate": Exercise(
        wrong={
            "starts the warm-up at 0, without the + 1": Edit("(step + 1)", "step"),
            "warms up for one step too many": Edit("step < warmup", "step <= warmup > 0"),
            "spreads the cosine over all the steps, not those after the warm-up": Edit(
                "(steps - warmup)", "steps"
            ),
            "decays in a straight line": Body(
                "rise = (step + 1) / warmup if warmup else 1\n"
                "return peak * min(rise, (steps - step) / (steps - warmup))"
            ),
            "starts the cosine at step 0, not after the warm-up": Edit(
                "(step - warmup) / (steps - warmup)", "step / steps"
            ),
            "does not subtract the warm-up from the step": Edit("(step - warmup)", "step"),
            "does not halve the cosine": Edit(") / 2", ")"),
            "leaves out π": Edit("math.pi * ", ""),
            "does not multiply by `peak`": Edit("peak * ", ""),
            "does not multiply the warm-up by `peak`": Edit("peak * (step", "(step"),
            "does not multiply the decay by `peak`": Edit("peak * (1", "(1"),
        },
        right={"torch": Edit("math.cos(math.pi", "torch.cos(torch.tensor(math.pi)")},
    ),
    "train-step": Exercise(
        wrong={
            "does not clear the old gradients": Edit("optimiser.zero_grad()", "pass"),
            "sets the rate of the first group only": Edit("param_groups:", "param_groups[:1]:"),
            "does not clip, or clips before `backward` or after `step`": Edit(CLIP, "pass"),
            "clips each value, not the norm": Edit("clip_grad_norm_", "clip_grad_value_"),
            "clips each parameter on its own": Edit(
                CLIP, "[nn.utils.clip_grad_norm_(p, 1.0) for p in model.parameters()]"
            ),
            "gives `cross_entropy` probabilities, where it takes logits": Edit(
                "model(images)", "model(images).softmax(1)"
            ),
            "sums the loss over the batch": Edit("targets)", "targets, reduction='sum')"),
            "returns a tensor": Edit("loss.item()", "loss"),
            "sets no rate in the optimiser's groups": Edit(
                'group["lr"] = rate', "optimiser.lr = rate"
            ),
            "never changes the weights, as when `step` is missing or follows `zero_grad`": Edit(
                "optimiser.step()", "pass"
            ),
            "returns the loss from after the update": Edit(
                "loss.item()", "F.cross_entropy(model(images), targets).item()"
            ),
        },
        right={
            "clears afterwards": Edit(
                "optimiser.zero_grad()", "pass", "step()", "step(); model.zero_grad()"
            )
        },
    ),
    "mix-up": Exercise(
        wrong={
            "does not blend the targets": Edit("own * rows + (1 - own) * rows[partners]", "rows"),
            "lets `one_hot` count the classes that it sees": Edit("(labels, classes)", "(labels)"),
            "pairs the batch with its reverse, not with `partners`": Edit("[partners]", ".flip(0)"),
            "gives each image the larger share, whatever `own` is": Edit(
                "rows = ", "own = max(own, 1 - own); rows = "
            ),
            "works in place": Edit(
                "own * images + (1 - own) * images[partners]",
                "images.lerp_(images[partners], 1 - own)",
            ),
            "overwrites the share of a class that both partners have": Edit(
                "own * rows + (1 - own) * rows[partners]",
                "(own * rows).scatter(1, labels[partners, None], 1 - own)",
            ),
            "gives the weight `own` to the partner": Edit("rows = ", "own = 1 - own; rows = "),
            "gives the weight `own` to the partner's label": Edit(
                "own * rows + (1 - own) *", "(1 - own) * rows + own *"
            ),
            "takes `partners` for labels": Edit("rows[partners]", "F.one_hot(partners, classes)"),
            "blends the class numbers themselves": Edit("F.one_hot(labels, classes)", "labels"),
        },
        right={
            "an identity": Edit("F.one_hot(labels, classes).float()", "torch.eye(classes)[labels]")
        },
    ),
}
