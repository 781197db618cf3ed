"""Sharing a run between the processes that `torchrun` starts. Alone, a process is rank 0 of 1."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import Tensor, distributed, nn

from vitcourse.errors import CourseError


def rank() -> int:
    return distributed.get_rank() if distributed.is_initialized() else 0


def count() -> int:
    return distributed.get_world_size() if distributed.is_initialized() else 1


@contextmanager
def joined() -> Iterator[None]:
    """Meet the other processes, if torchrun started this one."""
    if "TORCHELASTIC_RUN_ID" not in os.environ:
        yield
        return
    if torch.cuda.is_available():
        torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
    distributed.init_process_group("nccl" if torch.cuda.is_available() else "gloo")
    try:
        yield
    finally:
        distributed.destroy_process_group()


def own_share(rows: Tensor) -> Tensor:
    """This process's part of a batch. Parts are equal, so the mean gradient is the batch's."""
    if len(rows) % count():
        raise CourseError(
            f"{count()} processes cannot share a batch of {len(rows)} evenly: start a number "
            "that divides it."
        )
    return rows[rank() :: count()]


def synchronised(model: nn.Module) -> nn.Module:
    """The model, wrapped if need be so that its gradients are averaged over the processes."""
    return nn.parallel.DistributedDataParallel(model) if count() > 1 else model
