"""Wrong and right answers to chapter 04."""

from tests.chapters.answers import Body, Edit, Exercise

BANK = {
    "prepend-cls": Exercise(
        wrong={
            "has a batch axis in its token": Edit("zeros(1, 1, width)", "zeros(2, 1, width)"),
            "has no parameter": Edit("nn.Parameter(", "("),
            "puts the token last": Edit("[in_front, patches]", "[patches, in_front]"),
            "puts fresh zeros in front, not `self.token`": Body(
                None, "return torch.cat([torch.zeros_like(patches[:, :1]), patches], 1)"
            ),
            "detaches the token": Edit("self.token.expand", "self.token.data.expand"),
            "starts as noise": Edit("torch.zeros", "torch.randn"),
            "gives the token no batch axis in `forward`": Edit(
                ".expand(patches.size(0), -1, -1)", ""
            ),
            "adds the token to the patches": Edit(
                "torch.cat([in_front, patches], dim=1)", "in_front + patches"
            ),
        },
        right={"repeat": Edit("expand(patches.size(0), -1, -1)", "repeat(len(patches), 1, 1)")},
    ),
    "pool": Exercise(
        wrong={
            "counts the prefix tokens in the mean": Edit("[:, prefix:]", ""),
            "always skips exactly one token": Edit("[:, prefix:]", "[:, 1:]"),
            "takes the first image, not the first token": Edit("tokens[:, 0]", "tokens[0]"),
            "takes the last prefix token for CLS": Edit("tokens[:, 0]", "tokens[:, prefix - 1]"),
            "accepts CLS with no prefix": Edit(" and prefix > 0", ""),
            "averages over the features": Edit("dim=1", "dim=-1"),
            "averages over the batch": Edit("dim=1", "dim=0"),
            "sums the patches": Edit(".mean(", ".sum("),
            "keeps the token axis": Edit("tokens[:, 0]", "tokens[:, :1]"),
            "refuses a prefix of 0 for the mean as well": Edit('"mean":', '"mean" and prefix:'),
        },
        right={
            "a sum": Edit(
                "tokens[:, prefix:].mean(dim=1)",
                "tokens[:, prefix:].sum(1) / (tokens.size(1) - prefix)",
            )
        },
    ),
    "tanh-head": Exercise(
        wrong={
            "uses GELU for tanh": Edit("torch.tanh", "nn.GELU()"),
            "clips at 1 in place of tanh": Edit("torch.tanh", "nn.Hardtanh()"),
            "applies tanh after the last layer, not before it": Body(
                None, "return self.out(self.hidden(representation)).tanh()"
            ),
            "ends in a softmax": Edit("(representation)))", "(representation))).softmax(1)"),
            "is four times as wide": Edit(
                "(width, width)", "(width, 4 * width)", "(width, classes)", "(4 * width, classes)"
            ),
            "uses ReLU for tanh": Edit("torch.tanh", "torch.relu"),
            "has no activation": Edit("torch.tanh", ""),
            "applies a second tanh to the logits": Edit(
                "(representation)))", "(representation))).tanh()"
            ),
            "applies tanh before the hidden layer": Body(
                None, "return self.out(self.hidden(representation.tanh()))"
            ),
        },
        right={"a module": Edit("torch.tanh", "nn.Tanh()")},
    ),
    "make-probe": Exercise(
        wrong={
            "freezes the head too": Edit("return model", "return model.requires_grad_(False)"),
            "freezes only the blocks": Edit("model.requires_grad_", "model.blocks.requires_grad_"),
            "freezes nothing: only a parameter's own `requires_grad` counts": Edit(
                "requires_grad_(False)", "eval()"
            ),
            "keeps the tanh layer": Edit("model.pre_logits = nn.Identity()", "pass"),
            "leaves the bias random": Edit("nn.init.zeros_(model.head.bias)", "pass"),
            "sets `pre_logits` to None": Edit("nn.Identity()", "None"),
            "returns nothing": Edit("return model", "pass"),
        },
        right={
            "by name": Body(
                "model.head = nn.Linear(model.config.width, classes)\n"
                "model.pre_logits = nn.Sequential()\n"
                "for name, p in model.named_parameters():\n"
                "    p.requires_grad = name.startswith('head')\n"
                "    if p.requires_grad:\n        p.data.fill_(0)\nreturn model"
            )
        },
    ),
}
