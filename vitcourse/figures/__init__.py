"""Figures for the chapters. A figure is a row of views, shown by `still` or `live`."""

from vitcourse.figures.charts import Dots, Lines
from vitcourse.figures.diagrams import Flow, Pipeline
from vitcourse.figures.monitor import Monitor
from vitcourse.figures.stills import still
from vitcourse.figures.views import Bars, Heatmap, Picture, Readout, mosaic
from vitcourse.figures.widgets import buttons, live, slider

__all__ = [
    "Bars",
    "Dots",
    "Flow",
    "Heatmap",
    "Lines",
    "Monitor",
    "Picture",
    "Pipeline",
    "Readout",
    "buttons",
    "live",
    "mosaic",
    "slider",
    "still",
]
