"""The course's colours, from Okabe and Ito's palette for colour-blind readers."""

from typing import Any

VIT = "#0072B2"
RESNET = "#D55E00"
SWIN = "#009E73"
ORANGE = "#E69F00"  # whatever is picked, or is set against the ViT's usual form
PURPLE = "#CC79A7"
SKY = "#56B4E9"
GREY = "#7A7A7A"
SERIES = (VIT, ORANGE, PURPLE, SKY, GREY)
DESIGNS = {"ViT": VIT, "ResNet": RESNET, "Hybrid": PURPLE, "Swin": SWIN}


def colour_of(label: str, otherwise: str = VIT) -> str:
    """A label that starts with the name of a design takes its colour, in every figure."""
    return next((colour for name, colour in DESIGNS.items() if label.startswith(name)), otherwise)


MATPLOTLIB: dict[Any, Any] = {
    "font.size": 10,
    "axes.titlesize": 10.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#E6E6E6",
    "legend.frameon": False,
}
