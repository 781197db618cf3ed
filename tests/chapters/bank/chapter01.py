"""Wrong and right answers to chapter 01."""

from tests.chapters.answers import Body, Edit, Exercise

BANK = {
    "patchify": Exercise(
        wrong={
            "reshapes without permuting, so each patch is a run of memory": Edit(
                "permute(0, 2, 4, 1, 3, 5)", "contiguous()"
            ),
            "numbers the patches down the columns": Edit("0, 2, 4, 1, 3, 5", "0, 4, 2, 1, 3, 5"),
            "swaps the height and the width": Edit(
                "channels, height, width =", "channels, width, height ="
            ),
            "keeps the colours of each pixel together": Edit(
                "0, 2, 4, 1, 3, 5", "0, 2, 4, 3, 5, 1"
            ),
            "drops the remainder": Body("return F.unfold(images, patch, stride=patch).mT"),
            "tests one side": Body(
                "if images.size(3) % patch:\n    raise ValueError\n"
                "return F.unfold(images, patch, stride=patch).mT"
            ),
            "calls the package": Edit(
                "height // patch, width // patch", "ViTConfig((height, width), patch).grid"
            ),
            "leaves the channel axis in front of the grid": Edit(
                "0, 2, 4, 1, 3, 5", "0, 1, 2, 4, 3, 5"
            ),
            "reads each patch column by column": Edit("0, 2, 4, 1, 3, 5", "0, 2, 4, 1, 5, 3"),
            "splits each side as (P, patches), not (patches, P)": Edit(
                "rows, patch, cols, patch)",
                "patch, rows, patch, cols)",
                "0, 2, 4, 1, 3, 5",
                "0, 3, 5, 1, 2, 4",
            ),
            "leaves the patches on the last axis, as `F.unfold` does": Edit(
                "* patch * patch)", "* patch * patch).mT"
            ),
            "works only for three channels": Edit("batch, channels, rows", "batch, 3, rows"),
            "uses view": Edit("blocks.reshape", "blocks.view"),
        },
        right={
            "unfold": Body(
                "if any(side % patch for side in images.shape[2:]):\n    raise ValueError\n"
                "return F.unfold(images, patch, stride=patch).mT"
            ),
            "einops, with a warning": Body(
                "import warnings, einops\nwarnings.warn('hm')\n"
                "if images.size(2) % patch + images.size(3) % patch:\n    raise ValueError\n"
                "return einops.rearrange(images, 'b c (h p) (w q) -> b (h w) "
                "(c p q)', p=patch, q=patch)"
            ),
            "loops": Body(
                "if images.size(2) % patch + images.size(3) % patch:\n    raise ValueError\n"
                "strips = images.split(patch, 2)\n"
                "return torch.stack([p.flatten(1) for s in strips for p in s.split(patch, 3)], 1)"
            ),
        },
    ),
    "unpatchify": Exercise(
        wrong={
            "reshapes without permuting": Edit("permute(0, 3, 1, 4, 2, 5)", "contiguous()"),
            "repeats `patchify`'s permutation, which does not undo it": Edit(
                "0, 3, 1, 4, 2, 5", "0, 2, 4, 1, 3, 5"
            ),
            "swaps the rows and the columns of the grid": Edit(
                "height // patch, width // patch", "width // patch, height // patch"
            ),
            "reads the colours of each pixel as lying together": Edit(
                "-1, patch, patch)", "patch, patch, -1).movedim(5, 3)"
            ),
            "does not interleave the grid's axes with the patch's": Edit(
                "0, 3, 1, 4, 2, 5", "0, 3, 1, 2, 4, 5"
            ),
            "puts the place inside a patch before the place of the patch": Edit(
                "0, 3, 1, 4, 2, 5", "0, 3, 4, 1, 5, 2"
            ),
            "fills each patch column by column": Edit("0, 3, 1, 4, 2, 5", "0, 3, 1, 5, 2, 4"),
            "works only for three channels": Edit("-1, patch, patch", "3, patch, patch"),
        },
        right={"fold": Body("return F.fold(patches.mT, (height, width), patch, stride=patch)")},
    ),
    "patch-position": Exercise(
        wrong={
            "takes the length of a row from the height": Edit("width // patch", "height // patch"),
            "gives the column first": Edit("width // patch)", "width // patch)[::-1]"),
            "divides by the width in pixels, not in patches": Edit("width // patch", "width"),
            "divides by the side of a patch, not by the patches in a row": Edit(
                "width // patch", "patch"
            ),
            "gives the place in pixels": Body(
                "return tuple(patch * n for n in divmod(index, width // patch))"
            ),
            "counts from 1": Body("return tuple(1 + n for n in divmod(index, width // patch))"),
            "takes the row from the height": Body(
                "return index // (height // patch), index % (width // patch)"
            ),
        },
        right={
            "tensors": Body(
                "return torch.unravel_index(torch.tensor(index), (height // patch, width // patch))"
            )
        },
    ),
    "pad-to-fit": Exercise(
        wrong={
            "adds a whole patch to a side that already fits": Edit(
                "-images.size(2) % patch", "patch - images.size(2) % patch"
            ),
            "gives `F.pad` the height's amount first, where the last axis comes first": Edit(
                "(0, right, 0, below)", "(0, below, 0, right)"
            ),
            "pads above and on the left": Edit("(0, right, 0, below)", "(right, 0, below, 0)"),
            "pads by what is left over, not by what is missing": Edit("-images", "images"),
            "loses the dtype": Edit("below))", "below)).float()"),
            "pads the width by what is left over, not by what is missing": Edit(
                "-images.size(3)", "images.size(3)"
            ),
            "gives `F.pad` one amount for each axis, where it wants two": Edit(
                "(0, right, 0, below)", "(right, below)"
            ),
            "repeats the edge, where zeros are asked for": Edit("below))", "below), 'replicate')"),
        },
        right={
            "a canvas": Body(
                "b, c, h, w = images.shape\n"
                "out = images.new_zeros(b, c, h + -h % patch, w + -w % patch)\n"
                "out[..., :h, :w] = images\nreturn out"
            )
        },
    ),
}
