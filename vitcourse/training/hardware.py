"""Which device to train on, and in what precision."""

import ctypes
import os
import platform
from pathlib import Path

import torch


def best_device() -> torch.device:
    """CUDA, Apple's MPS or the CPU, whichever comes first."""
    if torch.cuda.is_available():
        return torch.device("cuda")
    return torch.device("mps" if torch.backends.mps.is_available() else "cpu")


def has_gpu() -> bool:
    return best_device().type != "cpu"


def has_bf16(device: torch.device) -> bool:
    """Whether bfloat16 runs natively. Emulated, it is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    capped = os.environ.get("ONEDNN_MAX_CPU_ISA") == "AVX2"
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported() and not capped


def mixed_precision(device: torch.device, wanted: bool = True) -> torch.autocast:
    """A context in which matrix products use bfloat16, if that is the faster choice."""
    return torch.autocast(device.type, torch.bfloat16, enabled=wanted and has_bf16(device))


def reuse_freed_memory() -> None:
    """Stop Linux's allocator from returning each step's activations, only to ask for them again."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold = -1, -3  # the numbers that malloc.h gives these options
        ctypes.CDLL(None).mallopt(trim_threshold, 2**30)
        ctypes.CDLL(None).mallopt(mmap_threshold, 2**25)  # its largest value


def describe(device: torch.device, bf16: bool) -> dict[str, str | int]:
    """What a record needs to say for its timing to mean something."""
    name = platform.processor() or platform.machine()
    if device.type == "cuda":
        name = torch.cuda.get_device_name(device)
    elif (cpuinfo := Path("/proc/cpuinfo")).exists():
        lines = cpuinfo.read_text().splitlines()
        name = next((line.split(": ")[1] for line in lines if "model name" in line), name)
    precision = "bf16" if bf16 and has_bf16(device) else "fp32"
    threads = torch.get_num_threads()
    return {"device": device.type, "name": name, "threads": threads, "precision": precision}
