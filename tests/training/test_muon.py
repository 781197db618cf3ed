import pytest
import torch
from torch.testing import assert_close

from vitcourse.training import hardware
from vitcourse.training.muon import Muon, orthogonalise

SHAPES = [(24, 8), (8, 20), (24, 8), (8, 8)]


@pytest.mark.parametrize("bf16", [False, True])
def test_it_takes_the_steps_of_torch_s_own(bf16, monkeypatch):
    monkeypatch.setattr(hardware, "has_bf16", lambda device: bf16)
    ours = [torch.randn(shape) for shape in SHAPES]
    theirs = [matrix.clone() for matrix in ours]
    optimisers = Muon(ours, 0.1, 0.5, 0.8), torch.optim.Muon(theirs, 0.1, 0.5, 0.8)
    for _ in range(4):
        for first, second in zip(ours, theirs, strict=True):
            first.grad = torch.randn_like(first)
            second.grad = first.grad.clone()
        for optimiser in optimisers:
            optimiser.step()
    assert_close(ours, theirs, atol=0.01, rtol=0)  # each has moved by about 0.2


def test_singular_values_come_near_one_whatever_the_scale():
    matrices = torch.randn(3, 40, 10) * torch.tensor([1e-3, 1, 1e3])[:, None, None]
    values = torch.linalg.svdvals(orthogonalise(matrices).float())
    assert values.min() > 0.6 and values.max() < 1.25
