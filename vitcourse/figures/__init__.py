"""Figures for the chapters. A figure is a row of views, shown by `still` or `live`."""

from vitcourse.figures.attention import AttentionMap
from vitcourse.figures.charts import Dots, Lines
from vitcourse.figures.diagrams import Flow, Pipeline
from vitcourse.figures.monitor import Monitor
from vitcourse.figures.regions import Regions
from vitcourse.figures.stills import still
from vitcourse.figures.views import Bars, Heatmap, Picture, Readout, mosaic
from vitcourse.figures.widgets import buttons, live, slider

__all__ = [
    "AttentionMap",
    "Bars",
    "Dots",
    "Flow",
    "Heatmap",
    "Lines",
    "Monitor",
    "Picture",
    "Pipeline",
    "Readout",
    "Regions",
    "buttons",
    "live",
    "mosaic",
    "slider",
    "still",
]
