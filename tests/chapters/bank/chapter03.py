"""Wrong and right answers to chapter 03."""

from tests.chapters.answers import Body, Edit, Exercise

BANK = {
    "learned-positions": Exercise(
        wrong={
            "not a parameter": Edit("nn.Parameter(0.02 * ", "0.02 * nn.Parameter("),
            "uniform noise": Edit("0.02 * torch.randn", "0.07 * torch.rand"),
            "unit noise": Edit("0.02 * ", ""),
            "one vector for all": Edit("1, length, width", "1, 1, width"),
            "in place": Body(None, "tokens += self.table\nreturn tokens"),
            "detached": Edit("tokens + self.table", "tokens + self.table.data"),
        },
        right={
            "truncated noise": Body(
                "self.table = nn.Parameter(torch.empty(1, length, width))\n"
                "nn.init.trunc_normal_(self.table, std=0.02)",
                "return self.table.repeat(len(tokens), 1, 1) + tokens",
            )
        },
    ),
    "row-column-table": Exercise(
        wrong={
            "column half first": Edit("[by_row, by_column]", "[by_column, by_row]"),
            "column-major": Edit(".flatten(0, 1)", ".transpose(0, 1).flatten(0, 1)"),
            "detached": Edit(".flatten(0, 1)", ".flatten(0, 1).detach()"),
            "the package": Body(
                "return vitcourse.models.positions.side_by_side(row_vectors, column_vectors)"
            ),
        },
        right={
            "loops": Body(
                "return torch.vstack([torch.hstack([r, c]) for r in "
                "row_vectors for c in column_vectors])"
            )
        },
    ),
    "similarities": Exercise(
        wrong={
            "dot products": Body("return vectors @ vectors.T"),
            "normalises columns": Edit("dim=1", "dim=0"),
            "correlation": Body("return vectors.corrcoef()"),
            "the torch function": Body(
                "return F.cosine_similarity(vectors[:, None], vectors[None], dim=2)"
            ),
            "the torch layer": Body(
                "return nn.CosineSimilarity(2)(vectors[:, None], vectors[None])"
            ),
        },
        right={"normalize": Body("return F.normalize(vectors) @ F.normalize(vectors).T")},
    ),
    "resize-positions": Exercise(
        wrong={
            "assumes a square": Edit("old[0], old[1]", "*[int(on_grid.size(1) ** 0.5)] * 2"),
            "grid swapped": Edit("old[0], old[1]", "old[1], old[0]"),
            "in 1D": Body(
                "line = F.interpolate(table[:, prefix:].mT, new[0] * new[1], mode='linear')\n"
                "return torch.cat([table[:, :prefix], line.mT], 1)"
            ),
            "resizes the CLS row": Edit(
                "[kept, ",
                "[F.interpolate(table.mT, prefix + new[0] * new[1], "
                "mode='linear').mT[:, :prefix], ",
            ),
            "reshape for permute": Edit(
                "(1, old[0], old[1], -1).permute(0, 3, 1, 2)", "(1, -1, *old)"
            ),
            "reshape on the way back": Edit(
                "flatten(2).transpose(1, 2)", "reshape(1, -1, table.size(2))"
            ),
            "returns early on an equal count": Edit(
                "kept, on_grid =",
                "if old[0] * old[1] == new[0] * new[1]:\n        return table\n    kept, on_grid =",
            ),
            "always one prefix token": Edit(
                "table[:, :prefix], table[:, prefix:]", "table[:, :1], table[:, 1:]"
            ),
            "ignores the mode": Edit("mode=mode", "mode='bilinear'"),
            "aligns corners": Edit("mode=mode", "mode=mode, align_corners=True"),
            "the package": Body(
                "return vitcourse.models.positions.resample(table, old, new, prefix)"
            ),
        },
        right={
            "einops": Body(
                "if old == new:\n    return table\n"
                "x = rearrange(table[0, prefix:], '(h w) d -> d 1 h w', h=old[0])\n"
                "x = rearrange(F.interpolate(x, new, mode=mode), 'd 1 h w -> (h w) d')\n"
                "return torch.cat([table[0, :prefix], x])[None]"
            )
        },
    ),
}
