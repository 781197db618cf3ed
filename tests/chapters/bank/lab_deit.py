"""Wrong and right answers to the DeiT lab."""

from tests.chapters.answers import Body, Edit, Exercise

JOINED = "[tokens[:, :1], extra, tokens[:, 1:]]"

BANK = {
    "distilled-vit": Exercise(
        wrong={
            "has no parameter for its token": Edit("nn.Parameter(", "("),
            "gives both tokens CLS's head": Edit("self.dist_head(tokens", "self.vit.head(tokens"),
            "gives both heads the CLS token": Edit("tokens[:, 1])", "tokens[:, 0])"),
            "overwrites the first patch with the new token": Edit(
                "tokens[:, 1:]]", "tokens[:, 2:]]"
            ),
            "reads the first patch, as the new token is not at place 1": Edit(
                JOINED, "[tokens, extra]"
            ),
            "leaves out the final norm": Edit("self.vit.norm(", "("),
            "detaches the token": Edit("dist_token.expand", "dist_token.detach().expand"),
            "puts the new token before CLS": Edit(JOINED, "[extra, tokens]"),
            "normalises CLS but not the new token": Edit(
                "self.vit.norm(", "(", "head(tokens[:, 0])", "head(self.vit.norm(tokens[:, 0]))"
            ),
            "returns the new token's logits first": Edit(
                "return self.vit.head(tokens[:, 0]), self.dist_head(tokens[:, 1])",
                "return self.dist_head(tokens[:, 1]), self.vit.head(tokens[:, 0])",
            ),
        },
        right={
            "appended and read last": Edit(JOINED, "[tokens, extra]", "[:, 1])", "[:, -1])"),
            "repeat": Edit("expand(len(tokens), -1, -1)", "repeat(len(images), 1, 1)"),
        },
    ),
    "hard-loss": Exercise(
        wrong={
            "adds the two losses, where their mean is asked for": Edit(" / 2", ""),
            "uses the teacher's probabilities, not its best guess": Edit(
                "argmax(dim=1)", "softmax(dim=1)"
            ),
            "gives the new token the label, not the teacher's guess": Edit(
                "teacher.argmax(dim=1)", "labels"
            ),
            "sums CLS's loss over the batch": Edit(
                "cls_logits, labels)", "cls_logits, labels, reduction='sum')"
            ),
            "cuts a gradient": Edit(" / 2", ".item() / 2"),
            "gives CLS the teacher's guess, and the new token the label": Edit(
                "from_label = ", "cls_logits, dist_logits = dist_logits, cls_logits; from_label = "
            ),
            "takes both losses from CLS": Edit("(dist_logits, teacher", "(cls_logits, teacher"),
            "passes the teacher's raw logits as targets": Edit("teacher.argmax(dim=1)", "teacher"),
            "halves only the second loss": Edit("(from_label + F", "from_label + (F"),
        },
        right={
            "one call": Body(
                "both = torch.cat([labels, teacher.argmax(-1)])\n"
                "return F.cross_entropy(torch.cat([cls_logits, dist_logits]), both)"
            )
        },
    ),
    "soft-loss": Exercise(
        wrong={
            "leaves out the factor τ²": Edit("temperature**2 * ", ""),
            "weights by the student's probabilities, not the teacher's": Edit(
                "log_p.exp() * (log_p - log_q)", "log_q.exp() * (log_q - log_p)"
            ),
            "leaves out ln p, and so gives the cross-entropy": Edit("(log_p - log_q)", "-log_q"),
            "averages over the classes, where it should sum": Edit(".sum(dim=1)", ""),
            "does not divide the student's logits by τ": Edit("(student / temperature)", "student"),
            "takes the logarithm of a softmax, which overflows": Edit(
                "log_softmax(dim=1)", "softmax(dim=1).log()"
            ),
            "trains the teacher": Edit(".detach()", ""),
            "multiplies by τ, not by τ²": Edit("temperature**2", "temperature"),
            "sums over the batch": Edit(".mean()", ".sum()"),
            "does not divide the teacher's logits by τ": Edit(
                "(teacher.detach() / temperature)", "teacher.detach()"
            ),
            "has the sign reversed": Edit("log_p - log_q", "log_q - log_p"),
        },
        right={
            "kl_div": Body(
                "q, p = student / temperature, teacher.detach() / temperature\n"
                "kl = F.kl_div(q.log_softmax(1), p.softmax(1), reduction='batchmean')\n"
                "return kl * temperature * temperature"
            )
        },
    ),
}
