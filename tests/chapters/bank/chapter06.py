"""Wrong and right answers to chapter 06."""

from tests.chapters.answers import Body, Edit, Exercise

CELLS = "(pixels + stride // 2) // stride"
CLIP = "nn.utils.clip_grad_norm_(model.parameters(), 1.0)"

BANK = {
    "shift-error": Exercise(
        wrong={
            "invariance": Edit("before.roll(cells, dims=-1)", "before"),
            "ignores the stride": Edit(CELLS, "pixels"),
            "rounds down": Edit(CELLS, "pixels // stride"),
            "rounds halves to even": Edit(CELLS, "round(pixels / stride)"),
            "the stride of the rows": Edit(".size(-1)", ".size(-2)"),
            "to the left": Edit("roll(pixels", "roll(-pixels", "roll(cells", "roll(-cells"),
            "divides by the shifted map": Edit("/ before.norm()", "/ after.norm()"),
        },
        right={
            "floor": Edit(CELLS, "math.floor(pixels / stride + 0.5)"),
            "a tensor": Edit(".item()", ""),
        },
    ),
    "power-law": Exercise(
        wrong={
            "the slope itself": Edit(", -slope", ", slope"),
            "the intercept itself": Edit("math.exp(", "("),
            "end points only": Body(
                "b = -math.log(errors[-1] / errors[0]) / math.log(sizes[-1] / sizes[0])\n"
                "return errors[0] * sizes[0] ** b, b",
                None,
            ),
            "upside down": Edit("a1 / a2", "a2 / a1"),
            "depends on the order": Edit("(b1 - b2)", "abs(b1 - b2)"),
            "parallel lines meet at 0": Edit("math.inf", "0"),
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
            "grouped by class": Edit(".sort().values", ""),
            "the last ones": Edit("[:per_class]", "[-per_class:]"),
            "classes without gaps": Edit("labels.unique()", "range(int(labels.max()) + 1)"),
            "takes what there is": Edit("min(map", "max(map"),
            "refuses an exact fit": Edit("< per_class", "<= per_class"),
            "floats": Edit(".values", ".values.float()"),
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
            "starts at zero": Edit("(step + 1)", "step"),
            "one step too many": Edit("step < warmup", "step <= warmup > 0"),
            "decays over all steps": Edit("(steps - warmup)", "steps"),
            "a straight decay": Body(
                "rise = (step + 1) / warmup if warmup else 1\n"
                "return peak * min(rise, (steps - step) / (steps - warmup))"
            ),
        },
        right={"torch": Edit("math.cos(math.pi", "torch.cos(torch.tensor(math.pi)")},
    ),
    "train-step": Exercise(
        wrong={
            "keeps old gradients": Edit("optimiser.zero_grad()", "pass"),
            "the first group only": Edit("param_groups:", "param_groups[:1]:"),
            "no clipping": Edit(CLIP, "pass"),
            "clips values": Edit("clip_grad_norm_", "clip_grad_value_"),
            "clips each parameter": Edit(
                CLIP, "[nn.utils.clip_grad_norm_(p, 1.0) for p in model.parameters()]"
            ),
            "clips too early": Edit(CLIP, "pass", "loss.backward()", f"{CLIP}; loss.backward()"),
            "a softmax first": Edit("model(images)", "model(images).softmax(1)"),
            "sums the batch": Edit("targets)", "targets, reduction='sum')"),
            "keeps the graph": Edit("loss.item()", "loss"),
        },
        right={
            "clears afterwards": Edit(
                "optimiser.zero_grad()", "pass", "step()", "step(); model.zero_grad()"
            )
        },
    ),
    "mix-up": Exercise(
        wrong={
            "hard targets": Edit("own * rows + (1 - own) * rows[partners]", "rows"),
            "counts the classes it sees": Edit("(labels, classes)", "(labels)"),
            "always the reversed batch": Edit("[partners]", ".flip(0)"),
            "the larger share is its own": Edit("rows = ", "own = max(own, 1 - own); rows = "),
            "in place": Edit(
                "own * images + (1 - own) * images[partners]",
                "images.lerp_(images[partners], 1 - own)",
            ),
            "overwrites a shared class": Edit(
                "own * rows + (1 - own) * rows[partners]",
                "(own * rows).scatter(1, labels[partners, None], 1 - own)",
            ),
        },
        right={
            "an identity": Edit("F.one_hot(labels, classes).float()", "torch.eye(classes)[labels]")
        },
    ),
}
