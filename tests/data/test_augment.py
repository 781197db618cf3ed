import itertools

import torch
import torch.nn.functional as F

from vitcourse.data.augment import random_flip, random_shift

IMAGES = torch.rand(200, 3, 5, 7, generator=torch.Generator().manual_seed(0))


def equal_each(first, second):
    return (first == second).flatten(1).all(1)


def test_each_image_is_mirrored_or_not_on_its_own():
    got = random_flip(IMAGES)
    mirrored = equal_each(got, IMAGES.flip(3))
    assert (mirrored ^ equal_each(got, IMAGES)).all()
    assert 70 < mirrored.sum() < 130


def test_each_image_takes_one_shift_and_all_shifts_occur():
    got, padded = random_shift(IMAGES, 1), F.pad(IMAGES, (1, 1, 1, 1), "reflect")
    corners = itertools.product(range(3), repeat=2)
    took = torch.stack([equal_each(got, padded[..., i : i + 5, j : j + 7]) for i, j in corners])
    assert (took.sum(0) == 1).all() and took.any(1).all()
