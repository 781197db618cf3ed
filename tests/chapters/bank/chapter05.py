"""Wrong and right answers to chapter 05."""

from tests.chapters.answers import Body, Edit, Exercise

BANK = {
    "attention": Exercise(
        wrong={
            "not scaled": Edit(" / math.sqrt(queries.size(-1))", ""),
            "scaled by the model width": Edit(
                "queries.size(-1)", "queries[0].numel() / queries.size(-2)"
            ),
            "scaled by d": Edit("math.sqrt(", "("),
            "scaled by the values": Edit("queries.size(-1)", "values.size(-1)"),
            "softmax over queries": Edit("dim=-1", "dim=-2"),
            "softmax over axis 1": Edit("dim=-1", "dim=1"),
            "exp overflows": Edit(
                "scores.softmax(dim=-1)", "scores.exp() / scores.exp().sum(-1, keepdim=True)"
            ),
            "the torch function": Body(
                "return F.scaled_dot_product_attention(queries, keys, values)"
            ),
            "the package": Body("return layers.attention_weights(queries, keys) @ values"),
        },
        right={
            "einsum": Body(
                "s = torch.einsum('...id,...jd->...ij', queries, keys) * keys.shape[-1] ** -0.5\n"
                "return torch.einsum('...ij,...jd->...id', F.softmax(s, -1), values)"
            )
        },
    ),
    "multi-head": Exercise(
        wrong={
            "merged without the transpose": Edit(
                "attention(q, k, v).transpose(1, 2)", "attention(q, k, v)"
            ),
            "split without the transpose": Edit(
                "length, self.head_count, -1).transpose(1, 2)", "self.head_count, length, -1)"
            ),
            "a view of the transpose": Edit(
                ".reshape(batch, length, width)", ".view(tokens.shape)"
            ),
            "scaled by the model width": Edit(
                "attention(q, k, v)", "attention(q / self.head_count**0.5, k, v)"
            ),
            "across the batch": Edit(
                "part.reshape(batch, length,", "part.reshape(1, batch * length,"
            ),
            "heads before q, k and v": Body(
                None,
                "x = rearrange(self.qkv(tokens), 'b t (h n d) -> n b h t d', "
                "n=3, h=self.head_count)\n"
                "return self.proj(rearrange(attention(*x), 'b h t d -> b t (h d)'))",
            ),
            "no projection": Edit("self.proj(merged)", "merged"),
            "the torch function": Edit("= attention(q", "= F.scaled_dot_product_attention(q"),
            "the torch layer": Body(
                None,
                "m = nn.MultiheadAttention(tokens.size(2), self.head_count, batch_first=True)\n"
                "m.in_proj_weight, m.in_proj_bias, m.out_proj = *self.qkv.parameters(), self.proj\n"
                "return m(tokens, tokens, tokens)[0]",
            ),
            "the package": Body(
                None,
                "m = layers.Attention(tokens.size(2), self.head_count)\n"
                "m.qkv, m.proj = self.qkv, self.proj\nreturn m(tokens)",
            ),
        },
        right={
            "einops": Body(
                None,
                "x = rearrange(self.qkv(tokens), 'b t (n h d) -> n b h t d', "
                "n=3, h=self.head_count)\n"
                "return self.proj(rearrange(attention(*x), 'b h t d -> b t (h d)'))",
            ),
            "a loop over heads": Body(
                None,
                "parts = [p.chunk(self.head_count, 2) for p in self.qkv(tokens).chunk(3, 2)]\n"
                "return self.proj(torch.cat([attention(*head) for head in zip(*parts)], 2))",
            ),
        },
    ),
    "mlp": Exercise(
        wrong={
            "ReLU": Edit("F.gelu", "F.relu"),
            "a GELU after the MLP": Body(None, "return F.gelu(self.fc2(F.gelu(self.fc1(tokens))))"),
            "its own skip connection": Edit("return self", "return tokens + self"),
            "the package": Body(
                None, "m = layers.MLP(1, 1)\nm.fc1, m.fc2 = self.fc1, self.fc2\nreturn m(tokens)"
            ),
        },
        right={
            "erf": Body(
                None, "x = self.fc1(tokens)\nreturn self.fc2(x * (1 + torch.erf(x / 2**0.5)) / 2)"
            )
        },
    ),
    "block": Exercise(
        wrong={
            "residual from the normalised tensor": Edit(
                "mixed = tokens +", "mixed = self.norm1(tokens) +"
            ),
            "second residual from the input": Edit("return mixed +", "return tokens +"),
            "post-norm": Body(
                None,
                "x = self.norm1(tokens + self.attn(tokens))\nreturn self.norm2(x + self.mlp(x))",
            ),
            "one norm shared": Edit(
                "self.norm2 = nn.LayerNorm(width, eps=eps)", "self.norm2 = self.norm1"
            ),
            "one norm used twice": Edit("self.norm2(mixed)", "self.norm1(mixed)"),
            "a GELU after the MLP": Edit(
                "self.mlp(self.norm2(mixed))", "F.gelu(self.mlp(self.norm2(mixed)))"
            ),
            "ignores eps": Edit(", eps=eps", ""),
            "ignores the ratio": Edit("width * mlp_ratio", "width * 4"),
            "the package": Body(None, "return layers.Block.forward(self, tokens)"),
        },
        right={
            "a loop": Body(
                None,
                "for norm, half in [(self.norm1, self.attn), (self.norm2, self.mlp)]:\n"
                "    tokens = half(norm(tokens)) + tokens\nreturn tokens",
            )
        },
    ),
    "vit": Exercise(
        wrong={
            "no final norm": Edit("self.norm(z[:, 0])", "z[:, 0]"),
            "one block repeated": Edit(
                "[Block(*sizes) for _ in range(config.depth)]", "[Block(*sizes)] * config.depth"
            ),
            "no positions": Edit(" + self.positions((rows, cols))", ""),
            "grid from the config": Edit("(rows, cols))", "self.config.grid)"),
            "grid swapped": Edit("(rows, cols))", "(cols, rows))"),
            "mean of all tokens": Edit("z[:, 0]", "z.mean(1)"),
            "CLS last": Edit("dim=1)", "dim=1).roll(-1, 1)"),
            "CLS starts as noise": Edit("torch.zeros", "torch.randn"),
            "CLS not a parameter": Edit("nn.Parameter(", "("),
            "ignores eps": Edit(", eps=config.eps", ""),
            "the package": Body(
                None,
                "return self.head(self.norm(self.blocks(vitcourse.ViT.embed(self, images))[:, 0]))",
            ),
        },
        right={
            "a ModuleList, norm before pooling": Edit(
                "nn.Sequential(*",
                "nn.ModuleList(",
                "z = self.blocks(z + self.positions((rows, cols)))",
                "z = z + self.positions((rows, cols))\n        for b in self.blocks:\n"
                "            z = b(z)",
                "self.norm(z[:, 0])",
                "self.norm(z)[:, 0]",
            ),
        },
    ),
    "count-parameters": Exercise(
        wrong={
            "no attention biases": Edit("4 * width**2 + 4 * width", "4 * width**2"),
            "no CLS": Edit("= width + tokens * width", "= tokens * width"),
            "no position table": Edit(" + tokens * width", ""),
            "no position for CLS": Edit(" + 1\n", "\n"),
            "no final norm": Edit(" + 2 * width + (", " + ("),
            "times the heads": Edit("msa = 4 *", "msa = heads * 4 *"),
            "always ratio 4": Edit("ratio * width", "4 * width"),
            "assumes a square": Edit("size[1]", "size[0]"),
            "builds the model": Body(
                "with torch.device('meta'):\n    m = nn.Linear(86_567_655, 1)\n"
                "return sum(p.numel() for p in m.parameters())"
            ),
            "the package": Body(
                "c = ViTConfig(size, patch, width, depth, heads, ratio, classes)\n"
                "return sum(cost.parameters(c).values())"
            ),
        },
        right={
            "factored": Body(
                "rest = 3 * patch**2 + math.prod(size) / patch**2 + 5 + classes\n"
                "return width * (depth * ((4 + 2 * ratio) * width + 9 + ratio) + rest) + classes"
            )
        },
    ),
    "count-macs": Exercise(
        wrong={
            "projects CLS": Edit("stem = patches", "stem = tokens"),
            "only the scores": Edit("2 * tokens**2", "tokens**2"),
            "times the heads": Edit("2 * tokens**2", "heads * 2 * tokens**2"),
            "always ratio 4": Edit("(4 + 2 * ratio)", "12"),
            "the package": Body(
                "c = ViTConfig(size, patch, width, depth, heads, ratio, classes)\n"
                "return sum(cost.macs(c).values())"
            ),
        },
        right={
            "head by head": Edit(
                "2 * tokens**2 * width",
                "sum(2 * tokens * (width // heads) * tokens for _ in range(heads))",
            )
        },
    ),
}
