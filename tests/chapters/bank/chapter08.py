"""Wrong and right answers to chapter 08."""

from tests.chapters.answers import Body, Edit, Exercise

MASKED = "torch.where(shift_mask(rows, cols, m, s)[:, None], bias, -torch.inf)"
ORDER = "[(0, 0), (1, 0), (0, 1), (1, 1)]"

BANK = {
    "partition-reverse": Exercise(
        wrong={
            "reshapes without swapping axes, and so cuts strips": Edit(".transpose(2, 3)", ""),
            "numbers the windows down the columns": Edit(
                "split.transpose(2, 3).reshape(-1, window *",
                "split.permute(0, 3, 1, 2, 4, 5).reshape(-1, window *",
            ),
            "swaps the grid's rows and columns in `reverse`": Edit(
                "-1, rows // window, cols // window", "-1, cols // window, rows // window"
            ),
            "calls the package": Body("return windows.partition(grid, window)", None),
            "swaps no axes in `reverse`": Edit(
                ".transpose(2, 3).reshape(-1, rows", ".reshape(-1, rows"
            ),
            "splits the axes in `reverse` in the order that `partition` does": Edit(
                "cols // window, window, window, width)", "window, cols // window, window, width)"
            ),
            "reads each window column by column": Edit(
                "transpose(2, 3).reshape(-1, window *",
                "permute(0, 1, 3, 4, 2, 5).reshape(-1, window *",
            ),
            "leaves the windows on an axis of their own": Edit(
                "(-1, window * window", "(batch, -1, window * window"
            ),
            "uses view": Edit("3).reshape", "3).view"),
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
            "gives each token 2M keys, not M²": Edit("window**2", "2 * window"),
            "counts the scoring but not the mixing": Edit("2 * scores", "scores"),
            "does not square the width": Edit("width**2", "width"),
            "counts one of the MLP's two layers": Edit("8 * tokens", "4 * tokens"),
            "gives each token M keys, not M²": Edit("window**2", "window"),
            "takes `side` for the number of tokens": Edit("side**2", "side"),
            "counts the scores of one window only": Edit(
                "tokens * (tokens if window is None else window**2)", "(window or side) ** 4"
            ),
            "leaves the attention out of the block's total": Edit("attention + 8", "8"),
            "reports one window's scores, though its MACs are right": Edit(
                "return scores", "return (window or side) ** 4"
            ),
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
            "is True where a pair is forbidden": Edit("] == kind", "] != kind"),
            "takes the first rows and columns to have wrapped, not the last": Edit(
                ">= rows - shift", "< shift", ">= cols - shift", "< shift"
            ),
            "does not tell wrapping from the top from wrapping from the left": Edit(
                "2 * from_top", "1 * from_top"
            ),
            "always shifts by half a window": Edit("- shift", "- window // 2"),
            "takes `window - shift` rows and columns to have wrapped": Edit(
                "- shift", "- (window - shift)"
            ),
            "returns floats": Edit(
                "return kind[:, :, None] == kind[:, None, :]",
                "return 1.0 * (kind[:, :, None] == kind[:, None])",
            ),
            "calls the package": Body("return windows.shift_mask(rows, cols, window, shift)"),
            "tells only whether a token has wrapped, not which way": Edit(
                "2 * from_top[:, None] + from_left", "from_top[:, None] | from_left"
            ),
            "looks only at the rows": Edit("+ from_left", "+ 0 * from_left"),
            "reshapes the kinds into strips, where they must be partitioned": Edit(
                "partition(kind[None, :, :, None], window)[:, :, 0]", "kind.reshape(-1, window**2)"
            ),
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
            "takes the key minus the query": Edit("return (dy", "dy, dx = -dy, -dx; return (dy"),
            "swaps the rows and the columns": Edit("ys, xs =", "xs, ys ="),
            "multiplies the rows by M + 1, not by 2M - 1": Edit("(2 * window - 1)", "(window + 1)"),
            "returns floats": Edit("(window * window)", "(window * window).float()"),
            "calls the package": Body("return windows.bias_index(window)"),
            "multiplies the rows by M, not by 2M - 1": Edit("(2 * window - 1)", "window"),
            "does not add M - 1 to the offsets": Edit(
                "dy + window - 1", "dy", "dx + window - 1", "dx"
            ),
            "does not add M - 1 to the columns' offset": Edit("dx + window - 1", "dx"),
            "adds the two offsets, and so confuses them": Edit(" * (2 * window - 1)", ""),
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
            "rolls down and right first, not up and left": Edit(
                "(-s, -s)", "(+s, +s)", "((s, s)", "((-s, -s)"
            ),
            "never rolls back": Edit(".roll((s, s), dims=(1, 2))", ""),
            "applies no mask": Edit("-torch.inf", "bias"),
            "gives a forbidden pair a bias of 0, not minus infinity": Edit("-torch.inf", "0.0"),
            "swaps the bias's queries and keys": Edit("permute(2, 0, 1)", "permute(2, 1, 0)"),
            "repeats each mask in turn, where the whole set repeats for each image": Edit(
                "repeat(batch, 1, 1, 1)", "repeat_interleave(batch, 0)"
            ),
            "starts the skip connection after the norm": Edit(
                "grid = grid +", "grid = self.norm1(grid) +"
            ),
            "detaches the bias": Edit("self.bias_table[", "self.bias_table.data["),
            "always shifts by half a window": Edit(
                "self.window, self.shift\n", "self.window, self.shift and self.window // 2\n"
            ),
            "rolls the same way twice": Edit("((s, s)", "((-s, -s)"),
            "forbids the pairs that the mask allows": Edit("bias, -torch.inf", "-1e9, bias"),
            "reshapes the bias, where it must permute": Edit(
                ".permute(2, 0, 1)", ".reshape(-1, m * m, m * m)"
            ),
            "adds the attention's result to the rolled grid": Edit(
                "grid = grid +", "grid = grid.roll((-s, -s), (1, 2)) +"
            ),
            "leaves out the MLP's half": Edit(" + self.mlp(self.norm2(grid))", ""),
            "leaves out `norm1`": Edit("self.norm1(grid)", "grid"),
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
            "joins each group row by row": Edit(ORDER, "[(0, 0), (0, 1), (1, 0), (1, 1)]"),
            "goes round each group, not column by column": Edit(
                ORDER, "[(0, 0), (1, 0), (1, 1), (0, 1)]"
            ),
            "leaves out the norm": Edit("self.norm(torch", "(torch"),
            "interleaves the four tokens' values": Edit(
                "torch.cat(corners, dim=-1)", "torch.stack(corners, -1).flatten(3)"
            ),
            "takes the four quarters of the grid, not groups of neighbours": Edit(
                "grid[:, y::2, x::2]", "grid.chunk(2, 1)[y].chunk(2, 2)[x]"
            ),
            "leaves out the projection": Edit("self.reduction(self", "(self"),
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
