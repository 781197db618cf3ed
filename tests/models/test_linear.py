import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.testing import assert_close

from vitcourse.models.linear import Linear


@given(st.lists(st.integers(0, 4), max_size=3), st.booleans())
def test_inference_gives_what_training_does(lead, bias):
    layer, strided = Linear(5, 7, bias), torch.randn(*lead, 10)[..., ::2]
    want = layer(strided)
    with torch.no_grad():
        assert_close(layer(strided), want)
