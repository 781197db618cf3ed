"""Wrong and right answers to chapter 01."""

from tests.chapters.answers import Body, Edit, Exercise

BANK = {
    "patchify": Exercise(
        wrong={
            "no permute": Edit("permute(0, 2, 4, 1, 3, 5)", "contiguous()"),
            "column-major grid": Edit("0, 2, 4, 1, 3, 5", "0, 4, 2, 1, 3, 5"),
            "height and width swapped": Edit(
                "channels, height, width =", "channels, width, height ="
            ),
            "colours together": Edit("0, 2, 4, 1, 3, 5", "0, 2, 4, 3, 5, 1"),
            "drops the remainder": Body("return F.unfold(images, patch, stride=patch).mT"),
            "tests one side": Body(
                "if images.size(3) % patch:\n    raise ValueError\n"
                "return F.unfold(images, patch, stride=patch).mT"
            ),
            "the package": Edit(
                "height // patch, width // patch", "ViTConfig((height, width), patch).grid"
            ),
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
            "no permute": Edit("permute(0, 3, 1, 4, 2, 5)", "contiguous()"),
            "the forward permutation": Edit("0, 3, 1, 4, 2, 5", "0, 2, 4, 1, 3, 5"),
            "grid swapped": Edit(
                "height // patch, width // patch", "width // patch, height // patch"
            ),
            "colours together": Edit("-1, patch, patch)", "patch, patch, -1).movedim(5, 3)"),
        },
        right={"fold": Body("return F.fold(patches.mT, (height, width), patch, stride=patch)")},
    ),
    "patch-position": Exercise(
        wrong={
            "by the height": Edit("width // patch", "height // patch"),
            "column first": Edit("width // patch)", "width // patch)[::-1]"),
            "in pixels": Edit("width // patch", "width"),
        },
        right={
            "tensors": Body(
                "return torch.unravel_index(torch.tensor(index), (height // patch, width // patch))"
            )
        },
    ),
    "pad-to-fit": Exercise(
        wrong={
            "pads a side that fits": Edit(
                "-images.size(2) % patch", "patch - images.size(2) % patch"
            ),
            "axes swapped": Edit("(0, right, 0, below)", "(0, below, 0, right)"),
            "top and left": Edit("(0, right, 0, below)", "(right, 0, below, 0)"),
            "pads by the remainder": Edit("-images", "images"),
        },
        right={
            "a canvas": Body(
                "b, c, h, w = images.shape\n"
                "out = torch.zeros(b, c, h + -h % patch, w + -w % patch)\n"
                "out[..., :h, :w] = images\nreturn out"
            )
        },
    ),
}
