"""`nn.Linear`, with a faster route for float32 inference on recent x86 processors."""

import torch
from torch import Tensor, nn

# There torch hands float32 products to MKL, which on AMD's cores takes twice as long as oneDNN.
ONEDNN = (
    torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability() == "AVX512"
)


class Linear(nn.Linear):
    def forward(self, input: Tensor) -> Tensor:
        plain = input.is_cpu and input.dtype == torch.float32 == self.weight.dtype
        if ONEDNN and plain and not (torch.is_grad_enabled() or torch.is_autocast_enabled("cpu")):
            # The operator that torch.compile itself picks. It has no backward pass.
            return torch.ops.mkldnn._linear_pointwise(input, self.weight, self.bias, "none", [], "")
        return super().forward(input)
