import itertools

import torch
import torch.nn.functional as F

from vitcourse.data.augment import random_colour, random_flip, random_shift, random_warp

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


def test_a_warp_keeps_the_centre_and_stretches_each_image_within_its_strength():
    torch.manual_seed(0)
    ramp = torch.arange(-10.0, 11).expand(200, 1, 21, 21)  # each pixel holds its own column
    got = random_warp(ramp, 0.2)[:, 0]
    assert got[:, 10, 10].abs().max() < 1e-4
    for slopes, middle in ((got[:, 10, 15] / 5, 1), (got[:, 15, 10] / 5, 0)):
        assert 0.18 < (slopes - middle).max() < 0.22 and -0.22 < (slopes - middle).min() < -0.18


def test_a_change_of_colour_is_the_same_for_all_of_an_image_and_leaves_grey_grey():
    torch.manual_seed(0)
    grey = random_colour(IMAGES[:, :1].expand(-1, 3, -1, -1), 0.2)
    torch.testing.assert_close(grey[:, 0], grey[:, 2])
    flat = random_colour(IMAGES[:1, :, :1, :1].expand(200, 3, 5, 7), 0.2)
    assert flat.std(dim=(2, 3)).max() < 1e-6 and flat.std(dim=0).min() > 0.1


def test_a_strength_of_zero_changes_nothing():
    torch.testing.assert_close(random_colour(random_warp(IMAGES, 0), 0), IMAGES)
