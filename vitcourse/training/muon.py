"""Muon (Jordan et al., 2024): momentum, with each matrix's update made orthogonal.

A raw gradient is dominated by a few directions. Orthogonalising it gives every direction the same
step, so the rare ones get learned too. This is `torch.optim.Muon`'s rule, with two changes for
speed: matrices of one shape are treated as a batch, and in float32 where bfloat16 is emulated.
A convolution's weights count as a matrix with one filter in each row.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

from vitcourse.training import hardware


def orthogonalise(matrices: Tensor) -> Tensor:
    """Push the singular values of each matrix in a batch towards 1, by Newton-Schulz steps."""
    tall = matrices.size(1) > matrices.size(2)
    x = matrices.mT if tall else matrices  # so that x @ x.mT is the smaller product
    x = x / x.norm(dim=(1, 2), keepdim=True).clamp(min=1e-7)
    x = x.to(torch.bfloat16 if hardware.has_bf16(x.device) else torch.float32).contiguous()
    for _ in range(5):  # the authors' coefficients, chosen to lift small values fast
        gram = x @ x.mT
        x = torch.baddbmm(
            x, torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445
        )
    return x.mT if tall else x


class Muon(torch.optim.Optimizer):
    def __init__(
        self, matrices: Iterable[Tensor], rate: float, decay: float, momentum: float
    ) -> None:
        by_shape = defaultdict(list)
        for matrix in matrices:
            by_shape[matrix.shape].append(matrix)
        groups = [{"params": same} for same in by_shape.values()]
        super().__init__(groups, {"lr": rate, "decay": decay, "momentum": momentum})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            matrices, rate, momentum = group["params"], group["lr"], group["momentum"]
            gradients = torch.stack([m.grad if m.grad is not None else 0 * m for m in matrices])
            gradients = gradients.flatten(2)
            state = self.state[matrices[0]]
            if not state:
                state["average"] = torch.zeros_like(gradients)
            average = state["average"].lerp_(gradients, 1 - momentum)
            updates = orthogonalise(gradients.lerp_(average, momentum))  # Nesterov's look-ahead
            rows, cols = updates.shape[1:]
            for matrix, update in zip(matrices, updates, strict=True):
                matrix.mul_(1 - rate * group["decay"])
                matrix.add_(update.view_as(matrix), alpha=-rate * max(1, rows / cols) ** 0.5)
