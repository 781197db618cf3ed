"""Wrong and right answers to chapter 02."""

from tests.chapters.answers import Body, Edit, Exercise

BANK = {
    "patch-projection": Exercise(
        wrong={
            "reshapes where it must transpose": Edit(
                "transpose(1, 2)", "reshape(len(images), -1, columns.size(1))"
            ),
            "has no bias": Edit("patch, width)", "patch, width, bias=False)"),
            "puts a ReLU after the layer": Edit("transpose(1, 2))", "transpose(1, 2)).relu()"),
            "gives `F.unfold` no stride, so the patches overlap": Edit(", stride=self.patch", ""),
            "calls a convolution": Body(
                None,
                "p = self.patch\nw = self.linear.weight.unflatten(1, (-1, p, p))\n"
                "return F.conv2d(images, w, self.linear.bias, stride=p).flatten(2).mT",
            ),
            "works only for three channels": Edit("channels * patch", "3 * patch"),
            "forgets the channels": Edit("channels * patch", "patch"),
            "returns (B, D, N)": Edit("(1, 2))", "(1, 2)).mT"),
        },
        right={
            "einops": Body(
                None,
                "from einops import rearrange\np = self.patch\n"
                "return self.linear(rearrange(images, 'b c (h p) (w q) -> b "
                "(h w) (c p q)', p=p, q=p))",
            )
        },
    ),
    "to-filters": Exercise(
        wrong={
            "reshapes without transposing first": Edit("matrix.T", "matrix"),
            "reads the colours of each pixel as lying together": Body(
                "return matrix.reshape(patch, patch, channels, -1).permute(3, 2, 0, 1)"
            ),
            "swaps the rows and the columns of each filter": Edit(
                "patch, patch)", "patch, patch).mT"
            ),
            "leaves D as the last axis": Body("return matrix.reshape(channels, patch, patch, -1)"),
            "puts the channels last": Edit(
                "-1, channels, patch, patch", "-1, patch, patch, channels"
            ),
            "works only for three channels": Edit("-1, channels,", "matrix.size(1), 3,"),
            "uses view": Edit(
                "reshape(-1, channels, patch, patch)", "view(-1).view(-1, channels, patch, patch)"
            ),
            "swaps D with the channels, where it must move D to the front": Body(
                "return matrix.reshape(channels, patch, patch, -1).transpose(0, 3)"
            ),
        },
        right={
            "a loop": Body(
                "return torch.stack([c.view(channels, patch, patch) for c in matrix.unbind(1)])"
            )
        },
    ),
    "principal-filters": Exercise(
        wrong={
            "does not subtract the mean filter": Edit(" - points.mean(dim=0)", ""),
            "subtracts each filter's own mean, not the mean filter": Edit(
                "mean(dim=0)", "mean(dim=1, keepdim=True)"
            ),
            "overwrites its input": Edit(
                "points - points.mean", "points.sub_(points.mean(0)) - points.mean"
            ),
            "takes the columns of Vh, not its rows": Edit(").Vh", ").Vh.T"),
            "takes the directions of least spread": Edit(
                "directions[:count]", "directions.flip(0)[:count]"
            ),
            "returns the first filters themselves": Body("return filters[:count]"),
            "subtracts one number from everything, not the mean filter": Edit(
                "mean(dim=0)", "mean()"
            ),
            "scales the components by their singular values": Edit(
                "directions[:count]",
                "(torch.linalg.svdvals(points - points.mean(0))[:, None] * directions)[:count]",
            ),
            "leaves the components flat": Edit(".reshape(count, *filters.shape[1:])", ""),
        },
        right={
            "eigenvectors": Body(
                "vectors = torch.linalg.eigh(filters.flatten(1).T.cov()).eigenvectors\n"
                "return -vectors.flip(1).T[:count].unflatten(1, filters.shape[1:])"
            )
        },
    ),
    "feature-tokens": Exercise(
        wrong={
            "reshapes where it must move the channels to the end": Edit(
                "flatten(2).transpose(1, 2)", "reshape(len(features), -1, len(matrix))"
            ),
            "numbers the places down the columns": Edit("features.flatten", "features.mT.flatten"),
            "leaves out the bias": Edit(" + bias", ""),
            "calls a convolution": Body(
                "return F.conv2d(features, matrix.T[..., None, None], bias).flatten(2).mT"
            ),
            "multiplies by the matrix's transpose": Edit("@ matrix", "@ matrix.T"),
            "adds the bias before the product": Body(
                "return (features.flatten(2).mT + bias) @ matrix"
            ),
            "leaves the rows and the columns as two axes": Edit(
                "flatten(2).transpose(1, 2)", "movedim(1, 3)"
            ),
        },
        right={
            "einsum": Body(
                "return torch.einsum('bcij,cd->bijd', features, matrix).flatten(1, 2) + bias"
            )
        },
    ),
}
