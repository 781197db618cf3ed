"""Residual networks: the convolutional baseline, and the stem of a hybrid ViT."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn


@dataclass(frozen=True)
class ResNetConfig:
    """The defaults are ResNet-18."""

    widths: tuple[int, ...] = (64, 128, 256, 512)  # one a stage; each later stage halves the image
    blocks: int = 2  # in each stage
    classes: int = 1000
    small_images: bool = False  # True skips the opening 4x reduction, which 32 px cannot afford


class BasicBlock(nn.Module):
    """Two 3 x 3 convolutions beside a skip connection."""

    def __init__(self, inputs: int, outputs: int, stride: int) -> None:
        super().__init__()
        self.conv1 = nn.Conv2d(inputs, outputs, 3, stride, padding=1, bias=False)
        self.bn1 = nn.BatchNorm2d(outputs)
        self.conv2 = nn.Conv2d(outputs, outputs, 3, padding=1, bias=False)
        self.bn2 = nn.BatchNorm2d(outputs)
        self.downsample = nn.Sequential()
        if stride != 1 or inputs != outputs:
            self.downsample.append(nn.Conv2d(inputs, outputs, 1, bias=False))
            self.downsample.append(nn.BatchNorm2d(outputs))

    def forward(self, features: Tensor) -> Tensor:
        change = self.bn2(self.conv2(self.bn1(self.conv1(features)).relu()))
        # Slicing stands in for the 1 x 1 convolution's stride. With a stride and few channels,
        # its backward pass corrupts memory on AVX2 processors (torch 2.13, channels last).
        down, across = self.conv1.stride
        return (self.downsample(features[..., ::down, ::across]) + change).relu()


class Trunk(nn.Module):
    """Images (B, 3, H, W) to a feature map."""

    def __init__(self, config: ResNetConfig) -> None:
        super().__init__()
        inputs = config.widths[0]
        kernel, stride = (3, 1) if config.small_images else (7, 2)
        self.conv1 = nn.Conv2d(3, inputs, kernel, stride, padding=kernel // 2, bias=False)
        self.bn1 = nn.BatchNorm2d(inputs)
        self.maxpool = nn.Identity() if config.small_images else nn.MaxPool2d(3, 2, padding=1)
        self.stages = nn.Sequential()
        for index, width in enumerate(config.widths):
            rest = (BasicBlock(width, width, 1) for _ in range(config.blocks - 1))
            self.stages.append(nn.Sequential(BasicBlock(inputs, width, 2 if index else 1), *rest))
            inputs = width

    def forward(self, images: Tensor) -> Tensor:
        images = images.contiguous(memory_format=torch.channels_last)  # the kernels' own layout
        return self.stages(self.maxpool(self.bn1(self.conv1(images)).relu()))


class ResNet(nn.Module):
    """A trunk, an average over the feature map and a linear head."""

    def __init__(self, config: ResNetConfig) -> None:
        super().__init__()
        self.config = config
        self.trunk = Trunk(config)
        self.head = nn.Linear(config.widths[-1], config.classes)

    def features(self, images: Tensor) -> Tensor:
        return self.trunk(images).mean(dim=(2, 3))

    def forward(self, images: Tensor) -> Tensor:
        return self.head(self.features(images))
