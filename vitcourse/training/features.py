"""Turning images into a frozen model's representations, for a linear probe."""

from dataclasses import replace

import torch.nn.functional as F
from torch import Tensor

from vitcourse.data.dataset import Dataset, Split
from vitcourse.models.pretrained import Model
from vitcourse.training.loop import predict


def feature_dataset(model: Model, data: Dataset, size: int) -> Dataset:
    """`data` with each image replaced by the model's features for it at `size` px."""

    def features(images: Tensor) -> Tensor:
        return model.features(F.interpolate(images, size, mode="bicubic"))

    train, test = (
        Split(predict(model, split.images, features), split.labels)
        for split in (data.train, data.test)
    )
    return replace(data, train=train, test=test)
