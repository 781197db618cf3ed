import base64
import io
import json
import re

import ipywidgets
import matplotlib
import numpy as np
import pytest
import torch
from PIL import Image

from vitcourse import CourseError, figures
from vitcourse.figures import attention
from vitcourse.figures.style import RESNET
from vitcourse.figures.views import palette_of
from vitcourse.figures.widgets import HERE


def mount(page, figure, choices):
    page.add_script_tag(path=HERE / "views.js")
    page.add_style_tag(path=HERE / "views.css")
    page.evaluate(
        "([spec, choices]) => vitcourseFigure(document.body, spec)(choices)",
        [json.loads(figure.canvas.spec), choices],
    )


def colours(canvas, rows, cols):
    """The colour in the middle of each cell of a canvas."""
    png = base64.b64decode(canvas.evaluate("(canvas) => canvas.toDataURL()").split(",")[1])
    return np.array(Image.open(io.BytesIO(png)).convert("RGB").resize((cols, rows), Image.NEAREST))


def test_the_browser_paints_the_frame_and_the_cell_that_were_asked_for(page):
    maps, image = torch.rand(2, 3, 2, 4, 3, 5), torch.randint(256, (3, 6, 8), dtype=torch.uint8)

    def draw(first, second):
        return [
            figures.Picture("photo", image, (2, 4), pick=True),
            figures.Picture("zoom", image, (2, 4), zoom=True),
            figures.Heatmap("map", maps[first, second], limits=(0, 1)),
            figures.Readout("<b>text</b>", {"cell": [f"<i>{n}" for n in range(8)]}, (2, 4)),
        ]

    controls = figures.slider("a", range(2)), figures.buttons("b", range(3))
    mount(page, figures.live(draw, *controls, alt="test"), [1, 2])
    photo, zoom, heat, _ = page.locator("canvas").all()
    box = photo.bounding_box()
    photo.click(position={"x": 0.6 * box["width"], "y": 0.8 * box["height"]})
    page.get_by_text("<i>6").wait_for()  # row 1, column 2; and markup stays text
    assert (colours(zoom, 3, 2) == image[:, 3:, 4:6].permute(1, 2, 0).numpy()).all()
    want = matplotlib.colormaps["viridis"](maps[1, 2, 1, 2].numpy(), bytes=True)[..., :3]
    assert abs(colours(heat, 3, 5).astype(int) - want).max() <= 3


def test_what_frames_share_is_stored_once():
    image = torch.rand(3, 8, 8)
    figure = figures.live(
        lambda n: [figures.Picture(f"{n % 2}", image)], figures.slider("n", range(6)), alt="test"
    )
    spec = json.loads(figure.canvas.spec)
    assert (len(spec["frames"]), len(spec["views"]), len(spec["assets"])) == (6, 2, 1)


def test_unknown_controls_and_too_many_settings_are_refused():
    with pytest.raises(CourseError, match="IntSlider would be dead"):
        figures.live(list, ipywidgets.IntSlider(), alt="")
    with pytest.raises(CourseError, match="10,000 settings"):
        figures.live(list, *(figures.slider("n", range(100)) for _ in range(2)), alt="")


@pytest.mark.parametrize("of_cls", [False, True])
@pytest.mark.parametrize("incoming", [False, True])
def test_an_attention_map_shows_the_right_row_or_column(page, of_cls, incoming):
    weights = (torch.randn(13, 13) + 3 * torch.eye(13)[0]).softmax(1)  # mostly on CLS
    view = figures.AttentionMap("map", torch.zeros(3, 6, 8), weights, (3, 4), of_cls, incoming)
    mount(page, figures.live(lambda: [view], alt="test"), [])
    token = 0 if of_cls else 1 + 1 * 4 + 1  # the first pick is in row 1, column 1
    cls, *patches = (100 * (weights[:, token] if incoming else weights[token])).tolist()
    least, on_cls, most = map(float, re.findall(r"[\d.]+", page.locator(".vc-legend").inner_text()))
    assert on_cls == pytest.approx(cls, abs=0.06)
    palette = attention.OPACITY * palette_of(attention.PALETTE)[:, :3]  # laid over black
    seen = colours(page.locator("canvas").first, 3, 4).reshape(12, 1, 3)
    shown = least + (most - least) * abs(seen - palette).sum(2).argmin(1) / 255
    assert shown == pytest.approx(patches, abs=0.04 * most)


def test_regions_take_their_colours_from_the_key(page):
    kinds, key = torch.randint(2, (2, 3, 4, 5)), {"_rest": "#FF0000", "<b>": "#0000FF"}
    mount(page, figures.live(lambda: [figures.Regions("map", kinds, key)], alt="test"), [])
    assert (colours(page.locator("canvas"), 4, 5)[..., 2] == 255 * kinds[0, 1].numpy()).all()
    assert page.locator(".vc-key").inner_text() == "<b>"


def test_a_chart_puts_means_and_its_cursor_against_the_right_ticks(page):
    series = {"ResNet": {10: [0, 40], 100: 60, 1000: 100}}
    chart = figures.Lines("chart", series, "x", "y", log_x=True, cursor=100)
    mount(page, figures.live(lambda: [chart], alt="test"), [])

    def middle(locator, axis):
        box = locator.bounding_box()
        return box[axis] + box["width" if axis == "x" else "height"] / 2

    dots = page.locator("circle").all()
    for dot, x, y in zip(dots, ["10", "100", "1,000"], ["20", "60", "100"], strict=True):
        assert middle(dot, "x") == pytest.approx(
            middle(page.get_by_text(x, exact=True).first, "x"), abs=2
        )
        assert middle(dot, "y") == pytest.approx(
            middle(page.get_by_text(y, exact=True).last, "y"), abs=4
        )
    assert middle(page.locator(".vc-cursor"), "x") == pytest.approx(middle(dots[1], "x"), abs=1)
    assert middle(dots[1], "x") == pytest.approx(
        (middle(dots[0], "x") + middle(dots[2], "x")) / 2, abs=1
    )
    assert dots[0].get_attribute("fill") == RESNET
