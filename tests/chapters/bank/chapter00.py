"""Wrong and right answers to chapter 00."""

from tests.chapters.answers import Body, Edit, Exercise

BANK = {
    "sequence-length": Exercise(
        wrong={
            "does not count CLS": Edit(" + 1", ""),
            "takes the image for a square of its height": Body("return (height // patch) ** 2 + 1"),
            "divides the area by P, not by P²": Body("return height * width // patch + 1"),
            "calls the package": Body("return ViTConfig((height, width), patch).tokens"),
            "adds the rows and columns, where they multiply": Edit(") * (", ") + ("),
            "takes the image for a square of its width": Body("return (width // patch) ** 2 + 1"),
            "multiplies by P where it divides: `a // p * b // p` needs brackets": Body(
                "return height * width // patch * patch + 1"
            ),
            "counts two extra tokens": Edit("+ 1", "+ 2"),
        },
        right={"by area, as a float": Body("print('hello')\nreturn 1 + height * width / patch**2")},
    ),
    "attention-bill": Exercise(
        wrong={
            "leaves out the heads": Edit("layers * heads * ", "layers * "),
            "counts each pair once, where order matters": Edit(
                "tokens * tokens", "tokens * (tokens + 1) // 2"
            ),
            "always takes 4 bytes a score": Edit("scores * bytes_each", "scores * 4"),
            "uses `heads` where `layers` belongs": Edit("layers * heads", "heads * heads"),
            "leaves out the layers": Edit("layers * heads * ", "heads * "),
            "counts the scores of one head only": Edit("layers * heads * ", ""),
            "leaves out a token's score for itself": Edit(
                "tokens * tokens", "tokens * (tokens - 1)"
            ),
            "does not square the tokens": Edit("tokens * tokens", "tokens"),
            "returns the memory first": Edit(
                "scores, scores * bytes_each", "scores * bytes_each, scores"
            ),
            "counts bits, not bytes": Edit("* bytes_each", "* bytes_each * 8"),
            "writes `^` for a power, where Python's is `**`": Edit(
                "tokens * tokens", "(tokens ^ 2)"
            ),
        },
        right={
            "a list": Body(
                "n = sum(tokens**2 for _ in range(heads * layers))\nreturn [n, n * bytes_each]"
            )
        },
    ),
    "layers-to-link": Exercise(
        wrong={
            "ignores the stride": Edit("distance *= stride", "pass"),
            "multiplies the distance before it grows the field": Edit(
                "(kernel - 1) * distance", "(kernel - 1) * distance * stride"
            ),
            "goes one layer too far on a tie: the field starts at 1, and may equal `side`": Edit(
                "field < side", "field <= side"
            ),
            "takes every kernel to be 3": Edit("(kernel - 1)", "2"),
            "grows the field by `kernel` times the distance": Edit("(kernel - 1)", "kernel"),
            "counts one layer too many": Edit("= 0, 1, 1", "= 1, 1, 1"),
            "adds the stride to the distance, where it multiplies": Edit("*= stride", "+= stride"),
            "keeps the distance at `stride` after the first layer": Edit("*= stride", "= stride"),
        },
        right={
            "recursive": Body(
                "if side <= 1:\n    return 0\nabove = max(1, -((kernel - side) // stride) + 1)\n"
                "return 1 + layers_to_link(above, kernel, stride)"
            )
        },
    ),
    "finest-patch": Exercise(
        wrong={
            "tests only whether P divides the height": Edit(" and width % patch == 0", ""),
            "does not count CLS": Edit(
                "sequence_length(height, width, patch) **", "(height * width // patch**2) **"
            ),
            "compares tokens with the budget, not scores": Edit(" ** 2 <=", " <="),
            "refuses a budget that is met exactly": Edit("<= budget", "< budget"),
            "returns None when nothing fits": Edit("raise ValueError", "str"),
            "tests only whether P divides the width": Edit("height % patch == 0 and ", ""),
            "accepts a P that divides either side": Edit("== 0 and", "== 0 or"),
            "does not test whether P divides the sides": Edit("divides and ", ""),
            "never tries a P as large as the shorter side": Edit("width) + 1", "width)"),
            "never tries P = 1": Edit("range(1,", "range(2,"),
            "finds the largest P, not the smallest": Edit(
                "1, min(height, width) + 1", "min(height, width), 0, -1"
            ),
        },
        right={
            "counts before it tests the sides": Edit(
                "divides and sequence_length(height, width, patch) ** 2 <= budget",
                "sequence_length(height, width, patch) ** 2 <= budget and divides",
            ),
            "min of a list": Body(
                "sides = [p for p in range(1, width + 1) if not height % p + width % p]\n"
                "return min(p for p in sides if (height * width / p**2 + 1) ** 2 <= budget)"
            ),
        },
    ),
}
