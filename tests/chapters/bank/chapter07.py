"""Wrong and right answers to chapter 07."""

from tests.chapters.answers import Body, Edit, Exercise

XLOGY = "torch.xlogy(attention, attention)"
CENTRE = "x, y = x - x.mean(dim=0), y - y.mean(dim=0)"

BANK = {
    "row-entropy": Exercise(
        wrong={
            "NaN at zero": Edit(XLOGY, "(attention * attention.log())"),
            "bits": Edit("(dim=-1)", "(dim=-1) / math.log(2)"),
            "columns": Edit("dim=-1", "dim=-2"),
            "a matrix only": Edit("dim=-1", "dim=1"),
            "a second softmax": Edit("return", "attention = attention.softmax(-1); return"),
        },
        right={
            "an epsilon": Edit(XLOGY, "(attention * (attention + 1e-8).log())"),
            "entr": Body("return torch.special.entr(attention).sum(-1)"),
        },
    ),
    "mean-distance": Exercise(
        wrong={
            "in patches": Edit("patch * torch", "torch"),
            "always 16 px": Edit("patch * torch", "16 * torch"),
            "city blocks": Edit("norm(dim=-1)", "abs().sum(-1)"),
            "rows for columns": Edit("arange, grid)", "arange, grid[::-1])"),
            "not rescaled": Edit(" / weights.sum(dim=-1, keepdim=True)", ""),
            "in place": Edit("weights = weights /", "weights /="),
            "rescales columns": Edit("dim=-1, keepdim", "dim=-2, keepdim"),
            "always one prefix token": Edit("prefix:, prefix:", "1:, 1:"),
            "the first image": Edit("attention[...", "attention[:1, ..."),
        },
        right={
            "cdist": Edit(
                "(centres[:, None] - centres).norm(dim=-1)", "torch.cdist(centres, centres)"
            )
        },
    ),
    "roll-out": Exercise(
        wrong={
            "the wrong order": Edit("in attention:", "in attention.flip(0):"),
            "no skip connection": Edit("(block.mean(dim=1) + identity) / 2", "block.mean(dim=1)"),
            "not halved": Edit(" / 2", ""),
            "sums the heads": Edit("block.mean", "block.sum"),
            "the first head": Edit("block.mean(dim=1)", "block[:, 0]"),
            "entry by entry": Edit("@ result", "* result"),
        },
        right={
            "rescaled rows": Body(
                "steps = attention.mean(2) + torch.eye(attention.size(-1))\n"
                "steps = steps / steps.sum(-1, keepdim=True)\nr = steps[0]\n"
                "for step in steps[1:]:\n    r = torch.bmm(step, r)\nreturn r"
            )
        },
    ),
    "linear-cka": Exercise(
        wrong={
            "not centred": Edit(CENTRE, "pass"),
            "one mean for all": Edit("mean(dim=0)", "mean()"),
            "centres rows": Edit("mean(dim=0)", "mean(dim=1, keepdim=True)"),
            "standardised": Edit(CENTRE, f"{CENTRE}; x = x / x.std(0)"),
            "squared": Edit(".item()", ".item() ** 2"),
            "in place": Edit(CENTRE, "x -= x.mean(0); y -= y.mean(0)"),
        },
        right={
            "from features": Body(
                f"{CENTRE}\nreturn (x.T @ y).norm() ** 2 / (x.T @ x).norm() / (y.T @ y).norm()"
            )
        },
    ),
}
