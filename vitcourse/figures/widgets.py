"""Figures with sliders that need no kernel.

`live` is `ipywidgets.interact` done ahead of time: it calls the drawing function once for every
setting of the controls. The browser then only picks a frame, in JupyterLab and in the book alike.
"""

import base64
import html
import itertools
import json
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol, TypeAlias

import anywidget
import ipywidgets
import torch
import traitlets
from IPython.display import display

from vitcourse.errors import CourseError
from vitcourse.figures.assets import Assets
from vitcourse.figures.stills import Drawable, Still, still
from vitcourse.figures.views import FIRST_PICK

HERE = Path(__file__).parent
MOST_FRAMES = 5000
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
# What a saved notebook shows once its kernel has gone. The style hides JupyterLab's complaint.
ASLEEP = """<div class="vc-asleep"><img src="data:image/png;base64,{png}" alt="{alt}"
width="{width}"><p><i>To use this figure's controls, run the cells down to this one.</i></p><style>
.jp-OutputArea-child:has(.vc-asleep) + :not(:has(.vc-panels)) {{ display: none }}</style></div>"""
# The controls that the book's loader.js can stand in for
KINDS = {ipywidgets.SelectionSlider: "slider", ipywidgets.ToggleButtons: "buttons"}
Control: TypeAlias = ipywidgets.SelectionSlider | ipywidgets.ToggleButtons
Options = Iterable[Any] | Mapping[str, Any]  # values, or values by label


class View(Drawable, Protocol):
    @property
    def title(self) -> str: ...

    def describe(self, assets: Assets) -> dict[str, Any]:
        """What views.js needs to paint it. Its painter is named by "kind"."""


def _control(kind: type, label: str, options: Options, value: Any, **style: str) -> Control:
    pairs = list(
        options.items() if isinstance(options, Mapping) else ((str(o), o) for o in options)
    )
    start = pairs[0][1] if value is None else value
    style = {"description_width": "9em", **style}
    layout = {"width": "100%", "max_width": "36em"}
    return kind(description=label, options=pairs, value=start, style=style, layout=layout)


def slider(label: str, options: Options, value: Any = None) -> Control:
    return _control(ipywidgets.SelectionSlider, label, options, value)


def buttons(label: str, options: Options, value: Any = None) -> Control:
    return _control(ipywidgets.ToggleButtons, label, options, value, button_width="auto")


class Canvas(anywidget.AnyWidget):
    _esm = "\n".join((HERE / name).read_text("utf-8") for name in ("views.js", "widgets.js"))
    _css = "\n".join((HERE / name).read_text("utf-8") for name in ("views.css", "widgets.css"))
    spec = traitlets.Unicode().tag(sync=True)


class LiveFigure(ipywidgets.VBox):
    """The controls and their canvas, with a still picture for wherever widgets cannot run."""

    def __init__(self, controls: Sequence[Control], spec: dict[str, Any], picture: Still) -> None:
        self.picture = picture
        self.canvas = Canvas(spec=json.dumps(spec, separators=(",", ":")))
        for place, control in enumerate(controls):
            name = f"choice{place}"
            self.canvas.add_traits(**{name: traitlets.Int(control.index).tag(sync=True)})
            ipywidgets.jslink((control, "index"), (self.canvas, name))
        super().__init__([*controls, self.canvas])
        self.add_class("vc-widgets")

    def _ipython_display_(self, **_: Any) -> None:
        """Two outputs. The first is a picture, which the second hides while its widgets live."""
        about = {"alt": self.picture.alt, "width": self.picture.width}
        png = base64.b64encode(self.picture.png).decode()
        markup = ASLEEP.format(png=png, alt=html.escape(self.picture.alt), width=about["width"])
        metadata = {"vitcourse": {"canvas": self.canvas.model_id, **about}}
        display({"text/html": markup, "text/plain": about["alt"]}, metadata=metadata, raw=True)
        view = {"model_id": self.model_id, "version_major": 2, "version_minor": 0}
        display({WIDGET_VIEW: view, "text/plain": ""}, raw=True)


def _describe(control: Control) -> dict[str, Any]:
    if type(control) not in KINDS:
        raise CourseError(
            f"A {type(control).__name__} would be dead in the built book: "
            "use figures.slider or figures.buttons."
        )
    return {
        "kind": KINDS[type(control)],
        "label": control.description,
        "options": list(control._options_labels),
        "index": control.index,
    }


@torch.no_grad()
def live(draw: Callable[..., Sequence[View]], *controls: Control, alt: str) -> LiveFigure:
    """`draw` takes one value from each control, and returns the views to show for them."""
    described = [_describe(control) for control in controls]
    settings = [control._options_values for control in controls]
    if (count := math.prod(map(len, settings))) > MOST_FRAMES:
        raise CourseError(f"The controls have {count:,} settings: offer at most {MOST_FRAMES:,}.")
    assets, frames = Assets(), []
    views: dict[str, int] = {}  # frames share the views that their controls do not change
    for values in itertools.product(*settings):
        texts = (
            json.dumps({"title": view.title, "share": view.share, **view.describe(assets)})
            for view in draw(*values)
        )
        frames.append([views.setdefault(text, len(views)) for text in texts])
    spec = {
        "alt": alt,
        "controls": described,
        "frames": frames,
        "views": [json.loads(text) for text in views],
        "assets": assets.items,
        "pick": FIRST_PICK,
    }
    first = draw(*(control.value for control in controls))
    picture = still(first, alt, columns=2 if len(first) > 3 else None, height=3.2)
    return LiveFigure(controls, spec, picture)
