"""Wrong and right answers to chapter 02."""

from tests.chapters.answers import Body, Edit, Exercise

BANK = {
    "patch-projection": Exercise(
        wrong={
            "reshape for transpose": Edit(
                "transpose(1, 2)", "reshape(len(images), -1, columns.size(1))"
            ),
            "no bias": Edit("patch, width)", "patch, width, bias=False)"),
            "an activation": Edit("transpose(1, 2))", "transpose(1, 2)).relu()"),
            "overlapping": Edit(", stride=self.patch", ""),
            "a convolution": Body(
                None,
                "p = self.patch\nw = self.linear.weight.unflatten(1, (-1, p, p))\n"
                "return F.conv2d(images, w, self.linear.bias, stride=p).flatten(2).mT",
            ),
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
            "no transpose": Edit("matrix.T", "matrix"),
            "colours together": Body(
                "return matrix.reshape(patch, patch, channels, -1).permute(3, 2, 0, 1)"
            ),
            "filters transposed": Edit("patch, patch)", "patch, patch).mT"),
        },
        right={
            "a loop": Body(
                "return torch.stack([c.view(channels, patch, patch) for c in matrix.unbind(1)])"
            )
        },
    ),
    "principal-filters": Exercise(
        wrong={
            "not centred": Edit(" - points.mean(dim=0)", ""),
            "centred along the wrong axis": Edit("mean(dim=0)", "mean(dim=1, keepdim=True)"),
            "overwrites its input": Edit(
                "points - points.mean", "points.sub_(points.mean(0)) - points.mean"
            ),
            "columns of Vh": Edit(").Vh", ").Vh.T"),
            "smallest first": Edit("directions[:count]", "directions.flip(0)[:count]"),
            "the first filters": Body("return filters[:count]"),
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
            "reshape for transpose": Edit(
                "flatten(2).transpose(1, 2)", "reshape(len(features), -1, len(matrix))"
            ),
            "column-major": Edit("features.flatten", "features.mT.flatten"),
            "no bias": Edit(" + bias", ""),
            "a convolution": Body(
                "return F.conv2d(features, matrix.T[..., None, None], bias).flatten(2).mT"
            ),
        },
        right={
            "einsum": Body(
                "return torch.einsum('bcij,cd->bijd', features, matrix).flatten(1, 2) + bias"
            )
        },
    ),
}
