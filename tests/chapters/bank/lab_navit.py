"""Wrong and right answers to the NaViT lab."""

from tests.chapters.answers import Body, Edit, Exercise

TIGHTEST = "sorted(rows, key=lambda row: -sum(lengths[i] for i in row))"

BANK = {
    "pack": Exercise(
        wrong={
            "looks only at the last row": Edit("row in rows:", "row in rows[-1:]:"),
            "takes the tightest row, not the first": Edit("row in rows:", f"row in {TIGHTEST}:"),
            "never fills a row exactly": Edit("<= capacity", "< capacity"),
            "takes any length": Edit("length > capacity", "False"),
            "refuses an image that is exactly as long as a row": Edit(
                "length > capacity", "length >= capacity"
            ),
            "packs the longest images first": Edit(
                "enumerate(lengths)", "sorted(enumerate(lengths), key=lambda p: -p[1])"
            ),
            "lists the lengths, not the images' numbers": Edit(
                "return rows", "return [[lengths[i] for i in row] for row in rows]"
            ),
            "sorts its input": Edit("rows = []", "rows = []; lengths.sort()"),
        },
        right={
            "room left": Body(
                "if max(lengths) > capacity:\n    raise ValueError\n"
                "room, rows = [capacity] * len(lengths), [[] for _ in lengths]\n"
                "for i, n in enumerate(lengths):\n"
                "    r = [left >= n for left in room].index(True)\n"
                "    room[r] -= n\n    rows[r].append(i)\nreturn [row for row in rows if row]"
            )
        },
    ),
    "packing-mask": Exercise(
        wrong={
            "returns booleans": Edit("torch.where(together, 0.0, -torch.inf)", "together"),
            "holds 1 and 0, where 0 and minus infinity are asked for": Edit(
                "0.0, -torch.inf", "1.0, 0.0"
            ),
            "lets nothing attend to padding, not even padding": Edit(
                "(together,", "(together & (ids >= 0)[:, None, None],"
            ),
            "gets NaN from 0 times infinity": Edit(
                "torch.where(together, 0.0, -torch.inf)", "~together * -torch.inf"
            ),
            "uses the first row's ids for all": Edit(
                "together =", "ids = ids[:1].expand_as(ids); together ="
            ),
            "forbids the pairs that it should allow": Edit("] == ids", "] != ids"),
            "has no axis for the heads": Edit("-torch.inf)", "-torch.inf)[:, 0]"),
        },
        right={"a large number": Edit("-torch.inf", "-1e9")},
    ),
    "patch-centres": Exercise(
        wrong={
            "gives corners, without the + 0.5": Edit(" + 0.5", ""),
            "gives (across, down)": Edit("(down, across) for", "(down, across).flip(1) for"),
            "goes down the columns": Edit("(down, across) for", "(across, down).flip(1) for"),
            "divides both axes by the longer side": Edit("/ side", "/ max(grid)"),
            "does not divide by the rows and the columns": Edit(" / side", ""),
            "reads each grid as (cols, rows)": Edit("side in grid]", "side in grid[::-1]]"),
            "runs from 0 to 1 inclusive, as `linspace` does": Edit(
                "(torch.arange(side) + 0.5) / side", "torch.linspace(0, 1, side)"
            ),
            "divides both axes by the rows": Edit("/ side", "/ grid[0]"),
        },
        right={
            "loops": Body(
                "return torch.tensor([[(r + 0.5) / h, (c + 0.5) / w]\n"
                "    for h, w in grids for r in range(h) for c in range(w)])"
            )
        },
    ),
    "pool-each": Exercise(
        wrong={
            "sums the tokens": Edit(".mean(", ".sum("),
            "divides by the row's length, not the image's": Edit(
                ".mean(dim=0)", ".sum(0) / ids.size(1)"
            ),
            "gives the padding to the last image, as the index -1 does": Edit(
                "ids == image", "ids % count == image"
            ),
            "takes each image's first token": Edit(".mean(dim=0)", "[0]"),
            "averages the features too": Edit("dim=0", ""),
            "gives the padding to image 0": Edit("ids == image", "ids.clamp(min=0) == image"),
            "pools the padding as one more image": Edit("range(count)", "ids.unique()"),
        },
        right={
            "one product": Body(
                "member = (ids.flatten() == torch.arange(count)[:, None]).float()\n"
                "return member @ tokens.flatten(0, 1) / member.sum(1, keepdim=True)"
            )
        },
    ),
}
