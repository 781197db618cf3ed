"""Wrong and right answers to the token pruning lab."""

from tests.chapters.answers import Body, Edit, Exercise

BANK = {
    "keep-top": Exercise(
        wrong={
            "takes the attention paid to CLS, not by it": Edit("0, 1:]", "1:, 0]"),
            "sums the heads": Edit(".mean(dim=1)", ".sum(dim=1)"),
            "leaves the patches in order of score": Edit(".sort(dim=1).values", ""),
            "takes patch n for token n, where it is token n + 1": Edit("tokens[:, 1:]", "tokens"),
            "makes the first image's choice for all": Edit("scores.topk", "scores[:1].topk"),
            "keeps CLS's attention to itself": Edit("0, 1:]", "0]"),
            "drops CLS": Edit("torch.cat([tokens[:, :1], patches], dim=1)", "patches"),
            "keeps the lowest scores": Edit("keep, dim=1", "keep, dim=1, largest=False"),
        },
        right={
            "a loop": Body(
                None,
                "rows = [[0, *sorted((1 + s.argsort()[-keep:]).tolist())] for s in scores]\n"
                "return torch.stack([own[row] for own, row in zip(tokens, rows)])",
            )
        },
    ),
    "pruned-macs": Exercise(
        wrong={
            "does not count CLS": Edit("patches + 1", "patches"),
            "makes each cut one block late": Edit("range(1, depth + 1)", "range(depth)"),
            "makes each cut one block early": Edit("cuts.get(block,", "cuts.get(block + 1,"),
            "ignores every cut but the first": Edit(
                "cuts.get(block, patches)", "max(cuts.values()) if block in cuts else patches"
            ),
            "does not square the width": Edit("width**2", "width"),
            "takes a cut to 0 patches for no cut": Edit(
                "cuts.get(block, patches)", "cuts.get(block) or patches"
            ),
            "loses CLS at a cut": Edit(
                "cuts.get(block, patches)", "cuts[block] - 1 if block in cuts else patches"
            ),
            "lets a cut last for one block only": Edit(
                "total = 0",
                "total, all_of_them = 0, patches",
                "block, patches)",
                "block, all_of_them)",
            ),
            "takes a cut for the number of patches removed": Edit(
                "= cuts.get(block, patches)", "-= cuts.get(block, 0)"
            ),
        },
        right={
            "a list": Body(
                "def left(b):\n"
                "    return 1 + cuts.get(max([c for c in cuts if c <= b], default=0), patches)\n"
                "return sum(2 * left(b) * width * (6 * width + left(b)) for b in range(depth))"
            )
        },
    ),
    "keep-bias": Exercise(
        wrong={
            "empties the row of a dropped token, not its column": Edit(
                "None, None, :]", "None, :, None]"
            ),
            "does not keep the diagonal at 1": Edit("eye + (1 - eye) *", "(0 * eye + 1) *"),
            "turns `keep` into 0 or 1 by a comparison": Edit(
                "keep[:, None, None, :]", "(keep > 0)[:, None, None, :]"
            ),
            "clamps": Edit("(gate + 1e-9)", "gate.clamp(min=1e-9)"),
            "returns G, not its logarithm": Edit(".log()", ""),
            "adds no 1e-9 before the logarithm": Edit("(gate + 1e-9)", "gate"),
            "adds the identity on top of the diagonal's own values": Edit("(1 - eye) * ", ""),
        },
        right={
            "maximum": Edit(
                "eye + (1 - eye) * keep[:, None, None, :]",
                "torch.maximum(eye, keep[:, None, None])",
            ),
            "where": Edit(
                "eye + (1 - eye) * keep[:, None, None, :]",
                "torch.where(eye > 0, 1, keep[:, None, None])",
            ),
        },
    ),
    "scorer": Exercise(
        wrong={
            "puts the mean before each patch's features": Edit("[own, summary]", "[summary, own]"),
            "averages the patches before the norm": Edit("own.mean", "patches.mean"),
            "averages over the batch as well as the patches": Edit(
                "dim=1, keep", "dim=(0, 1), keep"
            ),
            "uses ReLU for GELU": Edit("gelu", "relu"),
            "drops a batch of one, as a bare `squeeze()` does": Edit("squeeze(-1)", "squeeze()"),
            "averages over the features, not the patches": Edit("dim=1, keep", "dim=-1, keep"),
            "averages over the batch, not the patches": Edit("dim=1, keep", "dim=0, keep"),
            "keeps the last axis": Edit(".squeeze(-1)", ""),
            "ends in a sigmoid": Edit(".squeeze(-1)", ".squeeze(-1).sigmoid()"),
        },
        right={
            "repeat": Edit(
                "expand_as(own)", "repeat(1, own.size(1), 1)", ".squeeze(-1)", "[..., 0]"
            )
        },
    ),
}
