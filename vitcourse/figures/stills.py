"""Drawing views into one PNG with its alt text."""

import io
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image

from vitcourse.figures.style import MATPLOTLIB

PAGE_INCHES, DPI = 7.8, 150


class Drawable(Protocol):
    @property
    def share(self) -> float:
        """Width wanted, where a photo takes 1."""

    def draw(self, axes: Axes) -> None: ...


@dataclass(frozen=True)
class Still:
    png: bytes = field(repr=False)
    alt: str
    width: int  # on the screen, in CSS pixels

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        about = {"alt": self.alt, "width": self.width}
        return {"image/png": self.png, "text/plain": self.alt}, {"image/png": about}


def still(
    views: Sequence[Drawable], alt: str, columns: int | None = None, height: float = 3.0
) -> Still:
    """The views side by side, or in rows of `columns`. `height` is a row's, in inches."""
    columns = columns or len(views)
    rows = math.ceil(len(views) / columns)
    shares = [view.share for view in views[:columns]]
    inches = min(PAGE_INCHES, 3.4 * sum(shares))
    with matplotlib.rc_context(MATPLOTLIB):
        figure = Figure((inches, rows * height), layout="constrained")
        grid = figure.add_gridspec(rows, columns, width_ratios=shares)
        for index, view in enumerate(views):
            view.draw(figure.add_subplot(grid[index]))
        png = io.BytesIO()
        figure.savefig(png, format="png", dpi=DPI, facecolor="white", bbox_inches="tight")
    return Still(png.getvalue(), alt, round(Image.open(png).width * 96 / DPI))
