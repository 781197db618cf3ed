"""Wrong and right answers to chapter 07."""

from tests.chapters.answers import Body, Edit, Exercise

XLOGY = "torch.xlogy(attention, attention)"
CENTRE = "x, y = x - x.mean(dim=0), y - y.mean(dim=0)"

BANK = {
    "row-entropy": Exercise(
        wrong={
            "gets NaN from 0 times the logarithm of 0": Edit(
                XLOGY, "(attention * attention.log())"
            ),
            "uses logarithms to base 2": Edit("(dim=-1)", "(dim=-1) / math.log(2)"),
            "sums down the columns": Edit("dim=-1", "dim=-2"),
            "sums over axis 1, not the last": Edit("dim=-1", "dim=1"),
            "takes a softmax of weights that already sum to 1": Edit(
                "return", "attention = attention.softmax(-1); return"
            ),
            "leaves out the minus sign": Edit("-torch", "torch"),
            "averages along the row, where it should sum": Edit(".sum(", ".mean("),
            "sums over every axis": Edit("dim=-1", ""),
            "works in place": Edit("return", "attention[attention == 0] = 1; return"),
        },
        right={
            "an epsilon": Edit(XLOGY, "(attention * (attention + 1e-8).log())"),
            "entr": Body("return torch.special.entr(attention).sum(-1)"),
        },
    ),
    "mean-distance": Exercise(
        wrong={
            "measures in patches, not in pixels": Edit("patch * torch", "torch"),
            "takes every patch to be 16 px": Edit("patch * torch", "16 * torch"),
            "adds the two offsets, where a straight line is asked for": Edit(
                "norm(dim=-1)", "abs().sum(-1)"
            ),
            "reads `grid` as (cols, rows)": Edit("arange, grid)", "arange, grid[::-1])"),
            "does not rescale the rows after dropping the prefix": Edit(
                " / weights.sum(dim=-1, keepdim=True)", ""
            ),
            "works in place": Edit("weights = weights /", "weights /="),
            "rescales the columns, not the rows": Edit("dim=-1, keepdim", "dim=-2, keepdim"),
            "always drops exactly one token": Edit("prefix:, prefix:", "1:, 1:"),
            "uses the first image only": Edit("attention[...", "attention[:1, ..."),
            "takes no square root of the distances": Edit("norm(dim=-1)", "square().sum(-1)"),
            "averages over the keys, where the weights already do": Edit(
                "apart).sum(", "apart).mean("
            ),
            "sums over the queries": Edit(".mean(dim=(0, 2))", ".sum(2).mean(0)"),
            "does not average over the batch": Edit("dim=(0, 2)", "dim=2"),
            "rescales the rows by a softmax, not by their sums": Edit(
                "weights / weights.sum(dim=-1, keepdim=True)", "weights.softmax(-1)"
            ),
        },
        right={
            "cdist": Edit(
                "(centres[:, None] - centres).norm(dim=-1)", "torch.cdist(centres, centres)"
            )
        },
    ),
    "roll-out": Exercise(
        wrong={
            "puts later blocks on the right": Edit("in attention:", "in attention.flip(0):"),
            "mixes in no identity": Edit("(block.mean(dim=1) + identity) / 2", "block.mean(dim=1)"),
            "does not halve the attention and the identity": Edit(" / 2", ""),
            "sums the heads": Edit("block.mean", "block.sum"),
            "uses the first head only": Edit("block.mean(dim=1)", "block[:, 0]"),
            "multiplies entry by entry, not as matrices": Edit("@ result", "* result"),
            "averages over the images, not the heads": Edit("mean(dim=1)", "mean(dim=0)"),
            "averages over the images as well as the heads": Edit(
                "block.mean(dim=1)", "block.mean(dim=(0, 1)).expand_as(block[:, 0])"
            ),
            "keeps only the last block": Edit(" @ result", ""),
            "returns row 0 alone": Edit("return result", "return result[:, 0]"),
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
            "does not centre the columns": Edit(CENTRE, "pass"),
            "subtracts one mean from everything, not each column's own": Edit(
                "mean(dim=0)", "mean()"
            ),
            "centres the rows, not the columns": Edit("mean(dim=0)", "mean(dim=1, keepdim=True)"),
            "rescales the columns as well as centring them": Edit(
                CENTRE, f"{CENTRE}; x = x / x.std(0)"
            ),
            "gives the square of the CKA": Edit(".item()", ".item() ** 2"),
            "works in place": Edit(CENTRE, "x -= x.mean(0); y -= y.mean(0)"),
            "always gives 0, as `(K @ L).sum()` does: the tables multiply entry by entry": Edit(
                "first * second", "first @ second"
            ),
            "takes no square roots in the denominator": Edit(
                "(first.norm() * second.norm())", "(first.norm() * second.norm()) ** 2"
            ),
            "centres `x` but not `y`": Edit("y - y.mean(dim=0)", "y"),
        },
        right={
            "from features": Body(
                f"{CENTRE}\nreturn (x.T @ y).norm() ** 2 / (x.T @ x).norm() / (y.T @ y).norm()"
            )
        },
    ),
}
