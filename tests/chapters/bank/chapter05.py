"""Wrong and right answers to chapter 05."""

from tests.chapters.answers import Body, Edit, Exercise

BANK = {
    "attention": Exercise(
        wrong={
            "does not divide the scores by √d": Edit(" / math.sqrt(queries.size(-1))", ""),
            "takes d from the width of all heads together": Edit(
                "queries.size(-1)", "queries[0].numel() / queries.size(-2)"
            ),
            "divides the scores by d, not by √d": Edit("math.sqrt(", "("),
            "takes d from the values": Edit("queries.size(-1)", "values.size(-1)"),
            "takes the softmax over the queries, not the keys": Edit("dim=-1", "dim=-2"),
            "takes the softmax over axis 1, not the last": Edit("dim=-1", "dim=1"),
            "overflows in `exp`, which `softmax` does not": Edit(
                "scores.softmax(dim=-1)", "scores.exp() / scores.exp().sum(-1, keepdim=True)"
            ),
            "calls the torch function": Body(
                "return F.scaled_dot_product_attention(queries, keys, values)"
            ),
            "calls the package": Body("return layers.attention_weights(queries, keys) @ values"),
            "multiplies the scores by √d": Edit("/ math.sqrt", "* math.sqrt"),
            "takes d from the number of keys": Edit("queries.size(-1)", "keys.size(-2)"),
            "takes d from axis 1, not the last": Edit("queries.size(-1)", "queries.size(1)"),
            "divides by √d after the softmax": Body(
                "return (queries @ keys.mT).softmax(-1) @ values / queries.size(-1) ** 0.5"
            ),
            "has no softmax": Edit(".softmax(dim=-1)", ""),
            "returns the weights, not the mixed values": Edit(" @ values", ""),
            "transposes axes counted from the front": Edit("transpose(-2, -1)", "transpose(0, 1)"),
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
            "merges the heads without transposing them back": Edit(
                "attention(q, k, v).transpose(1, 2)", "attention(q, k, v)"
            ),
            "reshapes straight to (B, h, T, d), where it must transpose": Edit(
                "length, self.head_count, -1).transpose(1, 2)", "self.head_count, length, -1)"
            ),
            "uses view": Edit(".reshape(batch, length, width)", ".view(tokens.shape)"),
            "scales by √D, not by √d": Edit(
                "attention(q, k, v)", "attention(q / self.head_count**0.5, k, v)"
            ),
            "lets the images of a batch attend to each other": Edit(
                "part.reshape(batch, length,", "part.reshape(1, batch * length,"
            ),
            "splits into heads first, and into Q, K and V second": Body(
                None,
                "x = rearrange(self.qkv(tokens), 'b t (h n d) -> n b h t d', "
                "n=3, h=self.head_count)\n"
                "return self.proj(rearrange(attention(*x), 'b h t d -> b t (h d)'))",
            ),
            "leaves out `proj`": Edit("self.proj(merged)", "merged"),
            "calls the torch function": Edit("= attention(q", "= F.scaled_dot_product_attention(q"),
            "calls the torch layer": Body(
                None,
                "m = nn.MultiheadAttention(tokens.size(2), self.head_count, batch_first=True)\n"
                "m.in_proj_weight, m.in_proj_bias, m.out_proj = *self.qkv.parameters(), self.proj\n"
                "return m(tokens, tokens, tokens)[0]",
            ),
            "calls the package": Body(
                None,
                "m = layers.Attention(tokens.size(2), self.head_count)\n"
                "m.qkv, m.proj = self.qkv, self.proj\nreturn m(tokens)",
            ),
            "does not split into heads": Edit("self.head_count, -1", "1, -1"),
            "attends across the heads, as it never swaps them with the tokens": Edit(
                ".transpose(1, 2)", ""
            ),
            "deals the values out to the heads in turn, not in runs of d": Body(
                None,
                "x = rearrange(self.qkv(tokens), 'b t (n d h) -> n b h t d', "
                "n=3, h=self.head_count)\n"
                "return self.proj(rearrange(attention(*x), 'b h t d -> b t (d h)'))",
            ),
            "swaps the queries and the keys": Edit("attention(q, k, v)", "attention(k, q, v)"),
            "adds a skip connection, which is the block's job": Edit(
                "return self", "return tokens + self"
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
            "uses ReLU for GELU": Edit("F.gelu", "F.relu"),
            "applies a second GELU at the end": Body(
                None, "return F.gelu(self.fc2(F.gelu(self.fc1(tokens))))"
            ),
            "adds a skip connection, which is the block's job": Edit(
                "return self", "return tokens + self"
            ),
            "calls the package": Body(
                None, "m = layers.MLP(1, 1)\nm.fc1, m.fc2 = self.fc1, self.fc2\nreturn m(tokens)"
            ),
            "has no activation": Edit("F.gelu", ""),
            "applies GELU after `fc2`, not before it": Body(
                None, "return F.gelu(self.fc2(self.fc1(tokens)))"
            ),
            "applies GELU before `fc1`": Body(None, "return self.fc2(self.fc1(F.gelu(tokens)))"),
            "uses the tanh approximation of GELU": Edit(
                "(tokens))", "(tokens), approximate='tanh')"
            ),
            "ignores `hidden`": Edit(
                "(width, hidden)", "(width, 4 * width)", "(hidden, width)", "(4 * width, width)"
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
            "starts the first skip connection after the norm": Edit(
                "mixed = tokens +", "mixed = self.norm1(tokens) +"
            ),
            "adds the MLP's result to the block's input, not to the attention's sum": Edit(
                "return mixed +", "return tokens +"
            ),
            "normalises after each sum (post-norm), not before each half": Body(
                None,
                "x = self.norm1(tokens + self.attn(tokens))\nreturn self.norm2(x + self.mlp(x))",
            ),
            "shares one norm": Edit(
                "self.norm2 = nn.LayerNorm(width, eps=eps)", "self.norm2 = self.norm1"
            ),
            "applies `norm1` in both halves": Edit("self.norm2(mixed)", "self.norm1(mixed)"),
            "puts a GELU after the MLP": Edit(
                "self.mlp(self.norm2(mixed))", "F.gelu(self.mlp(self.norm2(mixed)))"
            ),
            "does not pass `eps` to the norms": Edit(", eps=eps", ""),
            "ignores the ratio": Edit("width * mlp_ratio", "width * 4"),
            "calls the package": Body(None, "return layers.Block.forward(self, tokens)"),
            "overwrites the tokens with their normalised copy": Body(
                None,
                "x = self.norm1(tokens)\nx = self.norm2(x + self.attn(x))\nreturn x + self.mlp(x)",
            ),
            "has no skip connections": Edit("tokens + self", "self", "mixed + self", "self"),
            "has no skip connection around the MLP": Edit("mixed + self", "self"),
            "feeds the MLP the block's input": Edit("norm2(mixed)", "norm2(tokens)"),
            "works in place": Edit("mixed = tokens +", "mixed = tokens; mixed +="),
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
            "leaves out the final norm": Edit("self.norm(z[:, 0])", "z[:, 0]"),
            "repeats one block": Edit(
                "[Block(*sizes) for _ in range(config.depth)]", "[Block(*sizes)] * config.depth"
            ),
            "adds no positions": Edit(" + self.positions((rows, cols))", ""),
            "takes the grid from the config, not from the images": Edit(
                "(rows, cols))", "self.config.grid)"
            ),
            "asks for the positions of (cols, rows)": Edit("(rows, cols))", "(cols, rows))"),
            "gives the head the mean of all tokens, not CLS": Edit("z[:, 0]", "z.mean(1)"),
            "puts CLS last, and reads the first patch": Edit("dim=1)", "dim=1).roll(-1, 1)"),
            "starts CLS as noise": Edit("torch.zeros", "torch.randn"),
            "has no parameter for CLS": Edit("nn.Parameter(", "("),
            "does not pass `eps` to the final norm": Edit(", eps=config.eps", ""),
            "calls the package": Body(
                None,
                "return self.head(self.norm(self.blocks(vitcourse.ViT.embed(self, images))[:, 0]))",
            ),
            "passes no `eps` to the blocks": Edit(", config.eps)\n", ")\n"),
            "takes the images to be square": Edit("(rows, cols))", "(rows, rows))"),
            "gives the head the last token": Edit("z[:, 0]", "z[:, -1]"),
            "gives the head every token": Edit("z[:, 0]", "z"),
            "adds no position to CLS": Edit(
                "self.positions((rows, cols))",
                "F.pad(self.positions((rows, cols))[:, 1:], (0, 0, 1, 0))",
            ),
            "ends in a softmax": Edit("(z[:, 0]))", "(z[:, 0])).softmax(1)"),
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
            "is 4D short in each block, as without the attention's biases or the norms": Edit(
                "4 * width**2 + 4 * width", "4 * width**2"
            ),
            "is D short, as when CLS or its position is left out": Edit(
                "= width + tokens * width", "= tokens * width"
            ),
            "leaves out the position table": Edit(" + tokens * width", ""),
            "is 2D short, as when the final norm is left out": Edit(" + 2 * width + (", " + ("),
            "multiplies the attention by the heads": Edit("msa = 4 *", "msa = heads * 4 *"),
            "takes the MLP's ratio to be 4": Edit("ratio * width", "4 * width"),
            "takes the image to be square": Edit("size[1]", "size[0]"),
            "calls a layer": Body(
                "with torch.device('meta'):\n    m = nn.Linear(86_567_655, 1)\n"
                "return sum(p.numel() for p in m.parameters())"
            ),
            "calls the package": Body(
                "c = ViTConfig(size, patch, width, depth, heads, ratio, classes)\n"
                "return sum(cost.parameters(c).values())"
            ),
            "is 2D short in each block, as when one LayerNorm is left out": Edit(
                "mlp + 4 * width", "mlp + 2 * width"
            ),
            "leaves out the MLP's biases": Edit(" + ratio * width + width", ""),
            "leaves out the attention's output projection": Edit(
                "4 * width**2 + 4 * width", "3 * width**2 + 3 * width"
            ),
            "leaves out the head's bias": Edit(" + classes)", ")"),
            "gives a patch one channel": Edit("3 * patch", "patch"),
            "gives both of the MLP's layers the wide bias": Edit(
                "ratio * width + width", "2 * ratio * width"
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
            "sends CLS through the patch projection": Edit("stem = patches", "stem = tokens"),
            "counts only one of the two products inside attention": Edit(
                "2 * tokens**2", "tokens**2"
            ),
            "counts D, not d, for each head inside attention": Edit(
                "2 * tokens**2", "heads * 2 * tokens**2"
            ),
            "takes the MLP's ratio to be 4": Edit("(4 + 2 * ratio)", "12"),
            "calls the package": Body(
                "c = ViTConfig(size, patch, width, depth, heads, ratio, classes)\n"
                "return sum(cost.macs(c).values())"
            ),
            "does not count CLS in the blocks": Edit("patches + 1", "patches"),
            "sends every token through the head": Edit(
                "+ width * classes", "+ tokens * width * classes"
            ),
            "leaves out the head": Edit(" + width * classes", ""),
            "counts only one head inside attention": Edit(
                "tokens**2 * width", "tokens**2 * width // heads"
            ),
            "is one D x D layer short in each block": Edit("(4 + 2", "(3 + 2"),
            "counts FLOPs, which are two for each MAC": Edit(
                "return stem", "return 2 * (stem", "* classes", "* classes)"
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
