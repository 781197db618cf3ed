"""Wrong and right answers to chapter 04."""

from tests.chapters.answers import Body, Edit, Exercise

BANK = {
    "prepend-cls": Exercise(
        wrong={
            "a batch dimension": Edit("zeros(1, 1, width)", "zeros(2, 1, width)"),
            "not a parameter": Edit("nn.Parameter(", "("),
            "appended last": Edit("[in_front, patches]", "[patches, in_front]"),
            "fresh zeros": Body(
                None, "return torch.cat([torch.zeros_like(patches[:, :1]), patches], 1)"
            ),
            "detached": Edit("self.token.expand", "self.token.data.expand"),
        },
        right={"repeat": Edit("expand(patches.size(0), -1, -1)", "repeat(len(patches), 1, 1)")},
    ),
    "pool": Exercise(
        wrong={
            "counts CLS in the mean": Edit("[:, prefix:]", ""),
            "always one prefix token": Edit("[:, prefix:]", "[:, 1:]"),
            "first image": Edit("tokens[:, 0]", "tokens[0]"),
            "last prefix token": Edit("tokens[:, 0]", "tokens[:, prefix - 1]"),
            "CLS without a prefix": Edit(" and prefix > 0", ""),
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
            "GELU": Edit("torch.tanh", "nn.GELU()"),
            "a hard clip": Edit("torch.tanh", "nn.Hardtanh()"),
            "tanh on the logits": Body(None, "return self.out(self.hidden(representation)).tanh()"),
            "a softmax": Edit("(representation)))", "(representation))).softmax(1)"),
            "four times as wide": Edit(
                "(width, width)", "(width, 4 * width)", "(width, classes)", "(4 * width, classes)"
            ),
        },
        right={"a module": Edit("torch.tanh", "nn.Tanh()")},
    ),
    "make-probe": Exercise(
        wrong={
            "freezes the head too": Edit("return model", "return model.requires_grad_(False)"),
            "freezes only the blocks": Edit("model.requires_grad_", "model.blocks.requires_grad_"),
            "eval is not frozen": Edit("requires_grad_(False)", "eval()"),
            "keeps the tanh layer": Edit("model.pre_logits = nn.Identity()", "pass"),
            "random bias": Edit("nn.init.zeros_(model.head.bias)", "pass"),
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
