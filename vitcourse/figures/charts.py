"""Charts with axes, for still figures."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes

from vitcourse.figures.style import GREY, SERIES, VIT


@dataclass(frozen=True)
class Lines:
    """Each series maps x to y, or to several ys (one a seed): their mean, with their range."""

    title: str
    series: Mapping[str, Mapping[float, float | Sequence[float]]]
    x: str
    y: str
    log_x: bool = False
    share: float = 1.7

    def draw(self, axes: Axes) -> None:
        styles = zip(
            itertools.cycle(SERIES), itertools.cycle("os^Dv"), itertools.cycle(["-", "--"])
        )
        for (name, points), (colour, marker, dash) in zip(
            self.series.items(), styles, strict=False
        ):
            ys = np.array([np.atleast_1d(y) for y in points.values()])
            form = dash + (marker if len(points) <= 13 else "")
            axes.plot(list(points), ys.mean(1), form, label=name, color=colour, ms=4)
            if ys.shape[1] > 1:
                axes.fill_between(list(points), ys.min(1), ys.max(1), color=colour, alpha=0.2, lw=0)
        if self.log_x:
            axes.set_xscale("log")
            ticks = sorted({x for points in self.series.values() for x in points})
            axes.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
            axes.set_xticks([], minor=True)
        axes.set(title=self.title, xlabel=self.x, ylabel=self.y)
        axes.grid()
        axes.legend()


@dataclass(frozen=True)
class Dots:
    """One row a condition and one dot a run, with the mean written beside them."""

    title: str
    rows: Mapping[str, Sequence[float]]
    x: str
    chance: float | None = None
    share: float = 1.5

    def draw(self, axes: Axes) -> None:
        for place, values in enumerate(self.rows.values()):
            axes.plot(values, [place] * len(values), "o", color=VIT, alpha=0.6)
            text = f"{np.mean(values):.1f}"
            axes.annotate(
                text, (max(values), place), (7, 0), textcoords="offset points", va="center"
            )
        if self.chance is not None:
            axes.axvline(self.chance, color=GREY, ls=":")
            axes.text(self.chance, -0.35, " chance", color=GREY, size=9)
        axes.set_yticks(range(len(self.rows)), list(self.rows))
        axes.margins(x=0.2)
        axes.set(title=self.title, xlabel=self.x, ylim=(len(self.rows) - 0.5, -0.6))
        axes.grid(axis="x")
