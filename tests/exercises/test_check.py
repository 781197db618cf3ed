import contextlib
import sys

import pytest
import torch
from torch.nn.functional import scaled_dot_product_attention as renamed

from vitcourse.exercises import check
from vitcourse.models import layers


def test_a_failure_says_what_was_expected_what_came_and_why():
    got, want = torch.tensor([1.0, 5.0]), torch.tensor([1.0, 2.0])
    with pytest.raises(check.CheckFailed, match=r"expected \[1, 2\], got \[1, 5\]\. General"):
        check.close(got, want, "x", "General", {"Other": -got})
    with pytest.raises(check.CheckFailed, match="Exact"):
        check.close(got, want, "x", "General", {"Exact": got})


@pytest.mark.parametrize("got", [None, [1, 1], torch.ones(1), torch.tensor([1, torch.nan])])
def test_nothing_passes_by_broadcasting_or_by_nan(got):
    with pytest.raises(check.CheckFailed):
        check.close(got, [1, 1], "x")


def test_a_ban_holds_under_another_name_and_inside_try():
    x = torch.ones(1, 2, 4)
    with (
        pytest.raises(check.CheckFailed, match="scaled_dot_product_attention"),
        check.by_hand("scaled_dot_product_attention"),
        contextlib.suppress(Exception),
    ):
        renamed(x, x, x)
    assert sys.getprofile() is None


def test_an_allowed_class_may_call_what_is_banned():
    block, x = layers.Block(4, 2), torch.ones(1, 2, 4)
    with check.by_hand("scaled_dot_product_attention", allow=["Block"]):
        block(x)
    with pytest.raises(check.CheckFailed, match="`Block`"), check.by_hand(allow=["Attention"]):
        block(x)


def test_stand_ins_are_taken_away_after_a_failure():
    namespace = {"mine": 1}
    with pytest.raises(KeyError), check.given(namespace, mine=2, missing=3):
        raise KeyError
    assert namespace == {"mine": 1}


def test_near_takes_any_kind_of_number_and_nothing_else():
    for got in (0.50001, torch.tensor(0.5)):
        check.near(got, 0.5, "x")
    for got, message in [
        (0.501, "got 0.501"),
        (float("nan"), "got nan"),
        (None, "return"),
        ([0.5], "a number"),
    ]:
        with pytest.raises(check.CheckFailed, match=message):
            check.near(got, 0.5, "x")


def test_a_missing_parameter_is_told_from_a_shared_one_and_from_a_plain_tensor():
    model = torch.nn.Sequential(*[torch.nn.Linear(1, 1)] * 2)
    model.table = torch.nn.Parameter(torch.ones(1)) * 0.02
    for name, cause in [("1.bias", "two places"), ("table", "plain tensor"), ("x", "parts are: 0")]:
        with pytest.raises(check.CheckFailed, match=cause):
            check.parameters(model, {name: (1,)})


def test_a_fair_input_that_is_refused_is_named():
    with pytest.raises(check.CheckFailed, match=r"Case: .*Why"), check.accepts("Case", "Why"):
        int("x")
