"""Wrong and right answers to the CLIP lab."""

from tests.chapters.answers import Body, Edit, Exercise

BANK = {
    "contrastive-loss": Exercise(
        wrong={
            "takes the loss by rows only": Edit("table.T, own", "table, own"),
            "adds the two losses, where their mean is asked for": Edit(" / 2", ""),
            "does not normalise the texts": Edit("F.normalize(texts, dim=1)", "texts"),
            "normalises down the batch, not along each vector": Edit("dim=1", "dim=0"),
            "divides by the scale": Edit("scale *", "1 / scale *"),
            "cuts the scale's gradient": Edit("scale *", "float(scale) *"),
            "normalises nothing": Edit(
                "F.normalize(images, dim=1)", "images", "F.normalize(texts, dim=1)", "texts"
            ),
            "leaves out the scale": Edit("scale * ", ""),
            "gives `cross_entropy` probabilities, where it takes logits": Edit(
                "(table, own", "(table.softmax(1), own", "(table.T, own", "(table.T.softmax(1), own"
            ),
            "returns a plain number": Edit("return (", "return float("),
        },
        right={
            "diagonals": Body(
                "t = scale * F.cosine_similarity(images[:, None], texts[None], dim=-1)\n"
                "return -(t.log_softmax(0) + t.log_softmax(1)).diag().mean() / 2"
            )
        },
    ),
    "zero-shot": Exercise(
        wrong={
            "averages the prompts before it normalises them": Edit(
                "F.normalize(prompts, dim=-1)", "prompts"
            ),
            "does not normalise the prompts' mean": Edit("F.normalize(classes, dim=-1)", "classes"),
            "uses the first prompt only": Edit(".mean(dim=1)", "[:, 0]"),
            "normalises the prompts along axis 1, which is `F.normalize`'s default": Edit(
                "(prompts, dim=-1)", "(prompts)"
            ),
            "does not normalise the images": Edit("F.normalize(images, dim=-1)", "images"),
            "averages over the classes, not the prompts": Edit("mean(dim=1)", "mean(dim=0)"),
        },
        right={"a sum": Edit(".mean(dim=1)", ".sum(1)")},
    ),
    "retrieve": Exercise(
        wrong={
            "ranks by dot product, not by cosine": Edit("F.normalize(gallery, dim=1)", "gallery"),
            "gives the worst matches": Edit("count, dim=1", "count, dim=1, largest=False"),
            "ranks by distance, not by cosine": Body(
                "return torch.cdist(queries, gallery).argsort()[:, :count]"
            ),
            "returns the cosines, not their indices": Edit(".indices", ".values"),
            "gives the best ones, but the best last": Edit(".indices", ".indices.flip(1)"),
            "normalises down the gallery, not along each vector": Edit(
                "gallery, dim=1", "gallery, dim=0"
            ),
        },
        right={"argsort": Body("return (-queries @ F.normalize(gallery).T).argsort()[:, :count]")},
    ),
}
