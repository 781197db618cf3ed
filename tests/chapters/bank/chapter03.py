"""Wrong and right answers to chapter 03."""

from tests.chapters.answers import Body, Edit, Exercise

BANK = {
    "learned-positions": Exercise(
        wrong={
            "scales outside the parameter": Edit("nn.Parameter(0.02 * ", "0.02 * nn.Parameter("),
            "draws uniform noise": Edit("0.02 * torch.randn", "0.07 * torch.rand"),
            "does not scale the noise": Edit("0.02 * ", ""),
            "has one vector for all": Edit("1, length, width", "1, 1, width"),
            "works in place": Body(None, "tokens += self.table\nreturn tokens"),
            "detaches the table": Edit("tokens + self.table", "tokens + self.table.data"),
            "holds float64": Edit("length, width))", "length, width, dtype=torch.float64))"),
            "returns the table alone": Edit("tokens + self.table", "self.table"),
            "joins the table on, where it should be added": Edit(
                "tokens + self.table", "torch.cat([tokens, self.table.expand_as(tokens)], -1)"
            ),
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
            "puts the column's half first": Edit("[by_row, by_column]", "[by_column, by_row]"),
            "numbers the patches down the columns": Edit(
                ".flatten(0, 1)", ".transpose(0, 1).flatten(0, 1)"
            ),
            "detaches its inputs": Edit(".flatten(0, 1)", ".flatten(0, 1).detach()"),
            "calls the package": Body(
                "return vitcourse.models.positions.side_by_side(row_vectors, column_vectors)"
            ),
            "tiles the rows (0, 1, 0, 1), where each should repeat (0, 0, 1, 1)": Body(
                "rows, cols = len(row_vectors), len(column_vectors)\n"
                "return torch.cat([row_vectors.repeat(cols, 1), column_vectors.repeat(rows, 1)], 1)"
            ),
            "adds the halves, where they should be joined": Edit(
                "torch.cat([by_row, by_column], dim=2)", "(by_row + by_column)"
            ),
            "leaves the rows and the columns as two axes": Edit(".flatten(0, 1)", ""),
            "repeats each input by its own length, not by the other's": Body(
                "rows, cols = len(row_vectors), len(column_vectors)\n"
                "by_row = row_vectors.repeat_interleave(rows, 0)\n"
                "return torch.cat([by_row, column_vectors.repeat(cols, 1)], 1)"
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
            "does not divide by the lengths": Body("return vectors @ vectors.T"),
            "normalises the columns, not the rows": Edit("dim=1", "dim=0"),
            "subtracts each row's mean first": Body("return vectors.corrcoef()"),
            "calls the torch function": Body(
                "return F.cosine_similarity(vectors[:, None], vectors[None], dim=2)"
            ),
            "calls the torch layer": Body(
                "return nn.CosineSimilarity(2)(vectors[:, None], vectors[None])"
            ),
            "works in place": Edit("unit = vectors / vectors", "unit = vectors; unit /= vectors"),
            "divides each column by a row's length, for want of `keepdim=True`": Edit(
                ", keepdim=True", ""
            ),
            "divides by the norm of the whole table": Edit("dim=1, keepdim=True", ""),
            "divides by the squared lengths": Edit("keepdim=True)", "keepdim=True) ** 2"),
            "compares the columns, not the rows": Edit("unit @ unit.T", "unit.T @ unit"),
            "divides by one vector's length only": Edit("unit @ unit.T", "unit @ vectors.T"),
            "divides each column by one squared length, not each entry by two lengths": Body(
                "return vectors @ vectors.T / vectors.norm(dim=1) ** 2"
            ),
        },
        right={"normalize": Body("return F.normalize(vectors) @ F.normalize(vectors).T")},
    ),
    "resize-positions": Exercise(
        wrong={
            "takes the old grid to be square": Edit(
                "old[0], old[1]", "*[int(on_grid.size(1) ** 0.5)] * 2"
            ),
            "reads `old` as (cols, rows)": Edit("old[0], old[1]", "old[1], old[0]"),
            "resizes along one line of patches, not on the grid": Body(
                "line = F.interpolate(table[:, prefix:].mT, new[0] * new[1], mode='linear')\n"
                "return torch.cat([table[:, :prefix], line.mT], 1)"
            ),
            "interpolates the CLS row with the others": Edit(
                "[kept, ",
                "[F.interpolate(table.mT, prefix + new[0] * new[1], "
                "mode='linear').mT[:, :prefix], ",
            ),
            "reshapes to (1, D, rows, cols), where it must permute": Edit(
                "(1, old[0], old[1], -1).permute(0, 3, 1, 2)", "(1, -1, *old)"
            ),
            "reshapes on the way back, where it must transpose": Edit(
                "flatten(2).transpose(1, 2)", "reshape(1, -1, table.size(2))"
            ),
            "returns early when the two grids have as many patches": Edit(
                "kept, on_grid =",
                "if old[0] * old[1] == new[0] * new[1]:\n        return table\n    kept, on_grid =",
            ),
            "always sets aside one prefix token": Edit(
                "table[:, :prefix], table[:, prefix:]", "table[:, :1], table[:, 1:]"
            ),
            "always interpolates bilinearly": Edit("mode=mode", "mode='bilinear'"),
            "sets `align_corners`": Edit("mode=mode", "mode=mode, align_corners=True"),
            "calls the package": Edit(
                "kept, on_grid =",
                "if mode == 'bicubic':\n"
                "        return vitcourse.models.positions.resample(table, old, new, prefix)\n"
                "    kept, on_grid =",
            ),
            "always interpolates bicubically": Edit("mode=mode", "mode='bicubic'"),
            "does not pass `mode` on, and gets the nearest neighbour": Edit(", mode=mode", ""),
            "reads `new` as (cols, rows)": Edit("size=new", "size=new[::-1]"),
            "puts the prefix last": Edit(
                "[kept, stretched.flatten(2).transpose(1, 2)]", "[stretched.flatten(2).mT, kept]"
            ),
            "drops the prefix": Edit("[kept, ", "["),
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
