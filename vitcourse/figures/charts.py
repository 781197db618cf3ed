"""Charts with axes. `Lines` can be part of a live figure too."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import EngFormatter, MaxNLocator

from vitcourse.figures.assets import Assets
from vitcourse.figures.style import GREY, SERIES, colour_of

DASHES = ((), (4, 2), (1, 2))  # lengths of dash and gap, in line widths
MOST_MARKERS = 13  # a longer series is a plain line


@dataclass(frozen=True)
class _Axis:
    low: float
    high: float
    log: bool
    ticks: dict[float, str]

    @classmethod
    def around(cls, values: Sequence[float], log: bool) -> "_Axis":
        low, high = min(values), max(values)
        if log:
            margin = (high / low) ** 0.05 if high > low else 2
            low, high = low / margin, high * margin
            powers = range(math.ceil(math.log10(low)), math.floor(math.log10(high)) + 1)
            ticks = set(values) if len(set(values)) <= 6 else {10.0**power for power in powers}
        else:
            margin = 0.05 * (high - low) or 1
            low, high = low - margin, high + margin
            ticks = set(MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(low, high))
        short = EngFormatter(sep="")  # 14M for 14,000,000
        labels = {
            t: short(t) if t >= 1e4 and t % 1000 == 0 else f"{t:,g}"
            for t in sorted(ticks)
            if low <= t <= high
        }
        return cls(low, high, log, labels)

    def place(self, value: float) -> float:
        """From 0 at one end to 1 at the other."""
        scale = math.log if self.log else float
        return round((scale(value) - scale(self.low)) / (scale(self.high) - scale(self.low)), 4)


@dataclass(frozen=True)
class Lines:
    """Each series maps x to y, or to several ys (one a seed): their mean, and a bar for the range.

    `cursor` marks one x. Series whose names are in `unjoined` get a point for every y instead.
    """

    title: str
    series: Mapping[str, Mapping[float, float | Sequence[float]]]
    x: str
    y: str
    log_x: bool = False
    log_y: bool = False
    cursor: float | None = None
    unjoined: Sequence[str] = ()
    key_below: bool = False  # for a chart with no empty corner
    share: float = 1.7

    def _curves(self) -> Iterator[tuple[str, str, tuple[int, ...], np.ndarray]]:
        """Name, colour, dashes, and one row a point: x, then the mean, least and greatest y."""
        taken: list[str] = []
        for (name, points), spare in zip(self.series.items(), itertools.cycle(SERIES)):
            colour = colour_of(name, spare)
            groups: list[tuple[float, Any]] = list(points.items())
            if name in self.unjoined:
                groups = [(x, y) for x, ys in groups for y in np.atleast_1d(ys)]
            rows = [(x, np.mean(y), np.min(y), np.max(y)) for x, y in groups]
            yield name, colour, DASHES[taken.count(colour) % len(DASHES)], np.array(rows, float)
            taken.append(colour)

    def _axes(self) -> tuple[_Axis, _Axis]:
        rows = np.concatenate([rows for *_, rows in self._curves()])
        xs, ys = rows[:, 0].tolist(), rows[:, 2:].ravel().tolist()
        return _Axis.around(xs, self.log_x), _Axis.around(ys, self.log_y)

    def _marked(self, name: str) -> bool:
        return name in self.unjoined or len(self.series[name]) <= MOST_MARKERS

    def draw(self, axes: Axes) -> None:
        for (name, colour, dashes, rows), marker in zip(self._curves(), itertools.cycle("os^Dv")):
            xs, means, least, most = rows.T
            line = "none" if name in self.unjoined else (0, dashes)
            marker = marker if self._marked(name) else ""
            axes.plot(xs, means, linestyle=line, marker=marker, label=name, color=colour, ms=4)
            if (most > least).any():
                half = (most - least) / 2
                axes.errorbar(xs, least + half, half, fmt="none", color=colour, capsize=4, lw=1)
        if self.cursor is not None:
            axes.axvline(self.cursor, color=GREY, lw=1.5)
        across, up = self._axes()
        axes.set(xscale="log" if self.log_x else "linear", yscale="log" if self.log_y else "linear")
        axes.set_xticks(list(across.ticks), list(across.ticks.values()))
        axes.set_yticks(list(up.ticks), list(up.ticks.values()))
        axes.minorticks_off()
        axes.set(xlim=(across.low, across.high), ylim=(up.low, up.high))
        axes.set(title=self.title, xlabel=self.x, ylabel=self.y)
        axes.grid()
        if self.key_below:
            axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.25))
        else:
            axes.legend()

    def describe(self, assets: Assets) -> dict[str, Any]:
        across, up = self._axes()
        curves = [
            {
                "name": name,
                "colour": colour,
                "dashes": dashes,
                "joined": name not in self.unjoined,
                "marked": self._marked(name),
                "points": [[across.place(x), *map(up.place, ys)] for x, *ys in rows],
            }
            for name, colour, dashes, rows in self._curves()
        ]
        return {
            "kind": "lines",
            "curves": curves,
            "labels": [self.x, self.y],
            "ticks": [[(a.place(t), text) for t, text in a.ticks.items()] for a in (across, up)],
            "cursor": None if self.cursor is None else across.place(self.cursor),
        }


@dataclass(frozen=True)
class Dots:
    """One row a condition and one dot a run, with the mean written beside them."""

    title: str
    rows: Mapping[str, Sequence[float]]
    x: str
    chance: float | None = None
    share: float = 1.5

    def draw(self, axes: Axes) -> None:
        for place, (label, values) in enumerate(self.rows.items()):
            axes.plot(values, [place] * len(values), "o", color=colour_of(label), alpha=0.6)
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
