"""Wrong and right answers to the MAE lab."""

from tests.chapters.answers import Body, Edit, Exercise

BANK = {
    "choose-patches": Exercise(
        wrong={
            "keeps the largest numbers": Edit("argsort(dim=1)", "argsort(dim=1, descending=True)"),
            "gives each patch's rank, not the indices in order": Edit(
                "argsort(dim=1)", "argsort(dim=1).argsort(dim=1)"
            ),
            "sorts `kept` into reading order": Edit("[:, :keep]", "[:, :keep].sort().values"),
            "makes the first image's choice for all": Edit(
                "noise.argsort", "noise[:1].expand_as(noise).argsort"
            ),
            "is True for the kept patches": Edit("kept, torch.ones", "kept, ~torch.ones"),
            "sorts down the batch": Edit("argsort(dim=1)", "argsort(dim=0)"),
            "hides the same patches in every image, as `hidden[:, kept]` does": Edit(
                ".scatter(1, kept, False)", ".index_fill(1, kept.flatten(), False)"
            ),
            "leaves `hidden` in shuffled order": Edit(
                "1, kept, False", "1, torch.arange(keep).expand_as(kept), False"
            ),
            "returns floats": Edit(", dtype=torch.bool", ""),
            "hides every patch, as when `scatter`'s result is dropped": Edit(
                ".scatter(1, kept, False)", ""
            ),
        },
        right={
            "by a threshold": Body(
                "values, kept = noise.topk(keep, largest=False)\n"
                "return kept, noise > values[:, -1:]"
            )
        },
    ),
    "unshuffle": Exercise(
        wrong={
            "leaves the tokens at the front": Body(
                "rest = mask_token.expand(len(tokens), patches - kept.size(1), -1)\n"
                "return torch.cat([tokens, rest], 1)"
            ),
            "fills the places in increasing order, not in that of `kept`": Edit(
                "kept[..., None]", "kept.sort().values[..., None]"
            ),
            "uses the first image's places": Edit("kept[..., None]", "kept[:1, :, None]"),
            "adds the tokens to the mask token": Edit("scatter(", "scatter_add("),
            "detaches the mask token": Edit("mask_token.expand", "mask_token.data.expand"),
            "fills the gaps with zeros": Edit("mask_token.expand", "(0 * mask_token).expand"),
            "scatters only the first value of each token, as the index is not expanded": Edit(
                ".expand_as(tokens)", ""
            ),
            "writes into an expansion": Edit("scatter(", "scatter_("),
        },
        right={
            "a loop": Body(
                "out = mask_token.repeat(len(tokens), patches, 1)\n"
                "for b in range(len(out)):\n    out[b, kept[b]] = tokens[b]\nreturn out"
            )
        },
    ),
    "masked-loss": Exercise(
        wrong={
            "averages over every patch": Edit("[hidden]", ""),
            "averages over the visible patches": Edit("[hidden]", "[~hidden]"),
            "divides by all the values, not by the hidden ones": Edit(
                "[hidden]", ".mul(hidden[..., None])"
            ),
            "takes the absolute error, not its square": Edit("square", "abs"),
            "sums over each patch's values": Edit(".mean()", ".sum(-1).mean()"),
            "sums over everything": Edit(".mean()", ".sum()"),
            "averages each image first, though they hide different numbers of patches": Body(
                "errors = (guess - target).square().mean(-1) * hidden\n"
                "return (errors.sum(1) / hidden.sum(1)).mean()"
            ),
            "returns a plain number": Edit(".mean()", ".mean().item()"),
        },
        right={
            "weights": Body(
                "return (((guess - target) ** 2).mean(-1) * hidden).sum() / hidden.sum()"
            )
        },
    ),
    "mean-colour": Exercise(
        wrong={
            "reads the colours of each pixel as lying together": Edit(
                "(3, -1)).mean(dim=-1)", "(-1, 3)).mean(dim=-2)"
            ),
            "gives a mean of 1 the level 8": Edit(".clamp(max=7)", ""),
            "rounds 7m to the nearest level, where 8m is rounded down": Edit(
                "(8 * means)", "(7 * means).round()"
            ),
            "gives blue the weight of 64": Edit("red, green, blue =", "blue, green, red ="),
            "takes the first pixel, not the mean": Edit(".mean(dim=-1)", "[..., 0]"),
            "rounds 8m to the nearest level, not down": Edit("(8 * means)", "(8 * means).round()"),
            "multiplies by 7, not by 8": Edit("8 * means", "7 * means"),
            "returns floats": Edit(".long()", ".floor()"),
        },
        right={
            "einops": Body(
                "m = rearrange(patches, 'b n (c v) -> b n c v', c=3).mean(3)\n"
                "return ((m * 8).floor().clip(0, 7) @ torch.tensor([64.0, 8, 1])).long()"
            )
        },
    ),
}
