"""The course's colours, from Okabe and Ito's palette for colour-blind readers."""

from typing import Any

VIT = "#0072B2"
ORANGE = "#E69F00"  # whatever is picked, or is set against the ViT's usual form
PURPLE = "#CC79A7"
SKY = "#56B4E9"
GREY = "#7A7A7A"
SERIES = (VIT, ORANGE, PURPLE, SKY, GREY)

MATPLOTLIB: dict[Any, Any] = {
    "font.size": 10,
    "axes.titlesize": 10.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#E6E6E6",
    "legend.frameon": False,
}
