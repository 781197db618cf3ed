"""Wrong and right answers to chapter 00."""

from tests.chapters.answers import Body, Edit, Exercise

BANK = {
    "sequence-length": Exercise(
        wrong={
            "no CLS": Edit(" + 1", ""),
            "assumes a square": Body("return (height // patch) ** 2 + 1"),
            "divides by P once": Body("return height * width // patch + 1"),
            "the package": Body("return ViTConfig((height, width), patch).tokens"),
        },
        right={"by area, as a float": Body("print('hello')\nreturn 1 + height * width / patch**2")},
    ),
    "attention-bill": Exercise(
        wrong={
            "one head": Edit("layers * heads * ", "layers * "),
            "unordered pairs": Edit("tokens * tokens", "tokens * (tokens + 1) // 2"),
            "always float32": Edit("scores * bytes_each", "scores * 4"),
            "heads for layers": Edit("layers * heads", "heads * heads"),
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
            "strides first": Edit("(kernel - 1) * distance", "(kernel - 1) * distance * stride"),
            "goes past a tie": Edit("field < side", "field <= side"),
            "always kernel 3": Edit("(kernel - 1)", "2"),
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
            "tests one side": Edit(" and width % patch == 0", ""),
            "no CLS": Edit(
                "sequence_length(height, width, patch) **", "(height * width // patch**2) **"
            ),
            "budget of tokens": Edit(" ** 2 <=", " <="),
            "strict": Edit("<= budget", "< budget"),
            "returns None": Edit("raise ValueError", "str"),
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
