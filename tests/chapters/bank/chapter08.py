"""Wrong and right answers to chapter 08."""

from tests.chapters.answers import Body, Edit, Exercise

MASKED = "torch.where(shift_mask(rows, cols, m, s)[:, None], bias, -torch.inf)"
ORDER = "[(0, 0), (1, 0), (0, 1), (1, 1)]"

BANK = {
    "partition-reverse": Exercise(
        wrong={
            "strips, both ways": Edit(".transpose(2, 3)", ""),
            "windows column by column": Edit(
                "split.transpose(2, 3).reshape(-1, window *",
                "split.permute(0, 3, 1, 2, 4, 5).reshape(-1, window *",
            ),
            "rows for columns": Edit(
                "-1, rows // window, cols // window", "-1, cols // window, rows // window"
            ),
            "the package": Body("return windows.partition(grid, window)", None),
        },
        right={
            "unfold": Body(
                "cut = grid.unfold(1, window, window).unfold(2, window, window)\n"
                "return cut.flatten(0, 2).flatten(2).mT",
                None,
            )
        },
    ),
    "block-cost": Exercise(
        wrong={
            "M for M squared": Edit("window**2", "2 * window"),
            "scores without mixing": Edit("2 * scores", "scores"),
            "width not squared": Edit("width**2", "width"),
            "half an MLP": Edit("8 * tokens", "4 * tokens"),
        },
        right={
            "by windows": Body(
                "m = window or side\nscores = (side // m) ** 2 * m**4\n"
                "linear = (side * width) ** 2\n"
                "return [scores, 4 * linear + 2 * width * scores, 12 * linear + 2 * width * scores]"
            )
        },
    ),
    "shift-mask": Exercise(
        wrong={
            "true for forbidden": Edit("] == kind", "] != kind"),
            "rolled the other way": Edit(
                ">= rows - shift", "< shift", ">= cols - shift", "< shift"
            ),
            "two kinds confused": Edit("2 * from_top", "1 * from_top"),
            "always half a window": Edit("- shift", "- window // 2"),
            "the other part of the window": Edit("- shift", "- (window - shift)"),
            "floats": Edit(
                "return kind[:, :, None] == kind[:, None, :]",
                "return 1.0 * (kind[:, :, None] == kind[:, None])",
            ),
            "the package": Body("return windows.shift_mask(rows, cols, window, shift)"),
        },
        right={
            "nine regions": Body(
                "kind = torch.zeros(1, rows, cols, 1)\n"
                "for edge in (window, shift):\n"
                "    kind[:, rows - edge :] += 3\n    kind[:, :, cols - edge :] += 1\n"
                "kind = partition(kind, window=window)\nreturn (kind - kind.mT) == 0"
            )
        },
    ),
    "bias-index": Exercise(
        wrong={
            "key minus query": Edit("return (dy", "dy, dx = -dy, -dx; return (dy"),
            "columns as the slow axis": Edit("ys, xs =", "xs, ys ="),
            "a row of M + 1": Edit("(2 * window - 1)", "(window + 1)"),
            "floats": Edit("(window * window)", "(window * window).float()"),
            "the package": Body("return windows.bias_index(window)"),
        },
        right={
            "loops": Body(
                "m, at = window, [divmod(i, window) for i in range(window**2)]\n"
                "rows = [[(y - v + m - 1) * (2 * m - 1) + x - u + m - 1 for v, u in at]"
                " for y, x in at]\nreturn torch.tensor(rows)"
            )
        },
    ),
    "swin-block": Exercise(
        wrong={
            "rolls down and right": Edit("(-s, -s)", "(+s, +s)", "((s, s)", "((-s, -s)"),
            "never rolls back": Edit(".roll((s, s), dims=(1, 2))", ""),
            "no mask": Edit("-torch.inf", "bias"),
            "a masked score of zero": Edit("-torch.inf", "0.0"),
            "a transposed bias": Edit("permute(2, 0, 1)", "permute(2, 1, 0)"),
            "interleaved masks": Edit("repeat(batch, 1, 1, 1)", "repeat_interleave(batch, 0)"),
            "the skip starts after the norm": Edit("grid = grid +", "grid = self.norm1(grid) +"),
            "a frozen bias": Edit("self.bias_table[", "self.bias_table.data["),
            "always shifts by half": Edit(
                "self.window, self.shift\n", "self.window, self.shift and self.window // 2\n"
            ),
        },
        right={
            "minus 100": Edit(MASKED, "bias - 100.0 * ~shift_mask(rows, cols, m, s).unsqueeze(1)"),
            "names its arguments": Edit(
                "partition(rolled, m)",
                "partition(grid=rolled, window=m)",
                "reverse(mixed, m, rows, cols)",
                "reverse(tokens=mixed, window=m, rows=rows, cols=cols)",
            ),
        },
    ),
    "patch-merging": Exercise(
        wrong={
            "row by row": Edit(ORDER, "[(0, 0), (0, 1), (1, 0), (1, 1)]"),
            "round the group": Edit(ORDER, "[(0, 0), (1, 0), (1, 1), (0, 1)]"),
            "no norm": Edit("self.norm(torch", "(torch"),
            "interleaved": Edit(
                "torch.cat(corners, dim=-1)", "torch.stack(corners, -1).flatten(3)"
            ),
        },
        right={
            "reshape": Body(
                "b, rows, cols, d = grid.shape\n"
                "groups = grid.view(b, rows // 2, 2, cols // 2, 2, d).permute(0, 1, 3, 4, 2, 5)\n"
                "return self.reduction(self.norm(groups.flatten(3)))"
            )
        },
    ),
}
