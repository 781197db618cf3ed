import base64
import io
import json

import ipywidgets
import matplotlib
import numpy as np
import pytest
import torch
from PIL import Image

from vitcourse import CourseError, figures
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
