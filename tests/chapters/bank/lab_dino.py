"""Wrong and right answers to the DINO lab."""

from tests.chapters.answers import Body, Edit, Exercise

UPDATE = "slow.mul_(momentum).add_(fast, alpha=1 - momentum)"

BANK = {
    "follow": Exercise(
        wrong={
            "leaves the teacher as it was: `p = ...` only rebinds a name": Edit(
                UPDATE, "slow = momentum * slow + (1 - momentum) * fast"
            ),
            "gives the weight `momentum` to the student": Edit(
                UPDATE, "slow.lerp_(fast, momentum)"
            ),
            "updates the weights but not the biases": Edit(UPDATE, f"slow.ndim > 1 and {UPDATE}"),
            "scales the student's parameters in place": Edit(
                "fast, alpha=1 - momentum", "fast.mul_(1 - momentum)"
            ),
            "adds the student's parameters unscaled": Edit(", alpha=1 - momentum", ""),
            "does not scale the teacher's own parameters": Edit(".mul_(momentum)", ""),
            "lets autograd record": Edit("no_grad", "enable_grad"),
        },
        right={
            "lerp": Edit(UPDATE, "slow.data = slow.data.lerp(fast.data, 1 - momentum)"),
            "a state dict": Body(
                "new = student.state_dict()\nold = teacher.state_dict().items()\n"
                "teacher.load_state_dict({k: v.lerp(new[k], 1 - momentum) for k, v in old})\n"
                "return teacher"
            ),
        },
    ),
    "teacher-targets": Exercise(
        wrong={
            "does not subtract the centre": Edit("(logits - centre)", "logits"),
            "subtracts the centre after dividing, not before": Edit(
                "(logits - centre) / temperature", "logits / temperature - centre"
            ),
            "subtracts this batch's mean, not the centre": Edit(
                "logits - centre", "logits - logits.mean((0, 1))"
            ),
            "averages the probabilities, not the raw logits": Edit("logits.mean", "targets.mean"),
            "averages the first crop only": Edit("logits.mean(dim=(0, 1))", "logits[0].mean(0)"),
            "works in place": Edit("momentum * centre", "centre.mul_(momentum)"),
            "makes the targets with the next centre, not the one passed in": Edit(
                "logits - centre", "logits - centre.lerp(logits.mean((0, 1)), 1 - momentum)"
            ),
            "multiplies by the temperature": Edit("/ temperature", "* temperature"),
            "takes the softmax over the images": Edit("dim=-1", "dim=1"),
            "gives the weight `momentum` to the mean": Edit(
                "momentum * centre + (1 - momentum) *", "(1 - momentum) * centre + momentum *"
            ),
            "averages the centred logits, not the raw ones": Edit(
                "* logits.mean", "* (logits - centre).mean"
            ),
            "averages over the crops but not the images": Edit("dim=(0, 1)", "dim=0"),
        },
        right={"flattened": Edit("logits.mean(dim=(0, 1))", "logits.flatten(0, 1).mean(0)")},
    ),
    "dino-loss": Exercise(
        wrong={
            "also pairs each crop with itself": Edit(" if v != g", ""),
            "uses only the student's first G crops": Edit("len(student)", "len(targets)"),
            "does not divide by the temperature": Edit("(student / temperature)", "student"),
            "takes a softmax of targets that are probabilities already": Edit(
                ".detach()", ".detach().softmax(-1)"
            ),
            "sums over the pairs": Edit("(losses).mean()", "(losses).sum()"),
            "trains the teacher": Edit(".detach()", ""),
            "averages over the classes, where it should sum": Edit(
                ".sum(dim=-1).mean()", ".mean()"
            ),
            "sums over the batch": Edit(".sum(dim=-1).mean()", ".sum()"),
            "leaves out the minus sign": Edit("[-(", "[("),
            "divides by all G x V pairs, the skipped ones included": Edit(
                "(losses).mean()", "(losses).sum() / len(student) / len(targets)"
            ),
        },
        right={
            "cross_entropy": Body(
                "terms = [F.cross_entropy(z / temperature, p.detach())\n"
                "    for g, p in enumerate(targets) for v, z in enumerate(student) if g != v]\n"
                "return sum(terms) / len(terms)"
            )
        },
    ),
}
