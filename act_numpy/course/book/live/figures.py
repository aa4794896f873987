"""As much of matplotlib as the chapters use. It only gathers the data, and figure.js draws it."""

import re
from collections.abc import Sequence
from itertools import cycle, groupby
from typing import Any, NoReturn

import numpy as np

COLOURS = "#1f77b4", "#ff7f0e", "#2ca02c", "#d62728", "#9467bd", "#8c564b"  # matplotlib's first
FORMAT = re.compile(r"(?P<marker>[.osxX^]?)(?P<linestyle>--|-|:|)")
SETTINGS = "title xlabel ylabel xscale yscale xlim ylim xticks xticklabels".split()  # noqa: SIM905
# The page has its own look and layout, so these change nothing.
LOOKS = {"figsize", "layout", "sharex", "sharey", "loc", "ncols", "handles", "size", "pad"}
LOOKS |= {"linewidth", "markersize", "zorder", "parse_math", "labelsize", "nbins"}
MOST_POINTS = 20_000  # of one line, or patches of one mesh
ADVICE = (
    "The browser has no matplotlib, only a stand-in for what the chapters use. Write "
    "`from matplotlib.figure import Figure`, `figure = Figure()` and `ax = figure.subplots()`. "
    "Draw with ax.plot, loglog, bar, axhline, axvline, pcolormesh, set and legend. "
    "End the cell with the line `figure`"
)


def refuse(what: str) -> NoReturn:
    raise AttributeError(f"{what} is not available. {ADVICE}.")


def ignore_looks(*_: Any, **options: Any) -> None:
    if unknown := sorted(options.keys() - LOOKS):
        refuse(f"The option {unknown[0]}")


def numbers(values: Any) -> list[float | None]:
    """JSON has no NaN. None leaves a gap in a line."""
    flat = np.ravel(np.asarray(values, float)).tolist()
    if len(flat) > MOST_POINTS:
        raise ValueError(f"The page draws at most {MOST_POINTS:,} points in one call")
    return [value if np.isfinite(value) else None for value in flat]


class StandIn:
    def __getattr__(self, name: str) -> Any:
        refuse(f"{type(self).__name__}.{name}")


class ListedColormap(StandIn):
    def __init__(self, colors: Sequence[str]) -> None:
        self.colors = list(colors)


class Spines(StandIn):
    def __getitem__(self, sides: Any) -> "Spines":
        return self

    set_visible = staticmethod(ignore_looks)


class Axes(StandIn):
    def __init__(self, figure: "Figure") -> None:
        self.figure = figure
        self.spines = Spines()
        self.settings: dict[str, Any] = {}
        self.lines: list[dict[str, Any]] = []
        self.bars: list[dict[str, Any]] = []
        self.rules: list[dict[str, Any]] = []  # straight lines that cross the whole panel
        self.meshes: list[dict[str, Any]] = []
        self.line_colours = cycle(COLOURS)
        self.bar_colours = cycle(COLOURS)

    def plot(self, *data: Any, label: str = "", color: str = "", **looks: Any) -> None:
        """As plot(y), plot(x, y) or plot(x, y, "o-"). Each column of y is a line."""
        letters = data[-1] if isinstance(data[-1], str) else "-"
        arrays = [np.atleast_1d(part) for part in data if not isinstance(part, str)]
        if len(arrays) > 2 or not (found := FORMAT.fullmatch(letters)):
            refuse(f"A plot of {len(arrays)} arrays with the format {letters!r}")
        style = {name: looks.pop(name, value) for name, value in found.groupdict().items()}
        ignore_looks(**looks)
        y = arrays[-1]
        x = arrays[0] if len(arrays) == 2 else np.arange(len(y))
        if x.size != len(y):
            raise ValueError(f"x and y must be as long, but have shapes {x.shape} and {y.shape}")
        for column in y.reshape(len(y), -1).T:
            line = {"x": numbers(x), "y": numbers(column), "label": str(label)}
            self.lines.append(line | style | {"color": color or next(self.line_colours)})

    def loglog(self, *data: Any, **options: Any) -> None:
        self.plot(*data, **options)
        self.set(xscale="log", yscale="log")

    def bar(
        self,
        x: Any,
        height: Any,
        width: float = 0.8,
        label: str = "",
        color: str = "",
        **looks: Any,
    ) -> None:
        ignore_looks(**looks)
        if np.asarray(x).dtype.kind == "U":
            refuse("A bar at a name, in place of a number with xticklabels,")
        x, height = np.broadcast_arrays(x, height)
        bar = {"x": numbers(x), "y": numbers(height), "width": float(width), "label": str(label)}
        self.bars.append(bar | {"color": color or next(self.bar_colours)})

    def axhline(self, y: float = 0, **options: Any) -> None:
        self.axline((None, y), slope=0, **options)

    def axvline(self, x: float = 0, **options: Any) -> None:
        self.axline((x, None), slope=np.inf, **options)

    def axline(
        self, xy: Any, slope: float, color: str = COLOURS[0], linestyle: str = "-", **looks: Any
    ) -> None:
        ignore_looks(**looks)
        rule = dict(zip(["x", "y", "slope"], numbers([*xy, slope]), strict=True))
        self.rules.append(rule | {"color": color, "linestyle": linestyle})

    def pcolormesh(
        self, *data: Any, cmap: Any = None, vmin: float = 0, vmax: float = 0, **looks: Any
    ) -> None:
        """Each row is given as its runs: a colour's number, and a length."""
        ignore_looks(**looks)
        if not (len(data) == 3 and isinstance(cmap, ListedColormap) and vmin < vmax):
            refuse("A pcolormesh without edges, a ListedColormap, vmin and vmax")
        x, y, values = data
        if np.shape(values) != (len(y) - 1, len(x) - 1):
            raise ValueError(f"{len(y)} by {len(x)} edges do not fit values of {np.shape(values)}")
        shares = (np.asarray(values, float) - vmin) / (vmax - vmin)
        colours = (shares * len(cmap.colors)).astype(int).clip(0, len(cmap.colors) - 1)
        rows = [[(n, len(list(run))) for n, run in groupby(row)] for row in colours.tolist()]
        if sum(map(len, rows)) > MOST_POINTS:
            raise ValueError(f"The page draws at most {MOST_POINTS:,} patches in one call")
        self.meshes.append({"x": numbers(x), "y": numbers(y), "colors": cmap.colors, "rows": rows})
        self.settings = {
            "xlim": numbers([x[0], x[-1]]),
            "ylim": numbers([y[0], y[-1]]),
        } | self.settings

    def set(self, **settings: Any) -> None:
        for name, value in settings.items():
            if name not in SETTINGS:
                refuse(f"The setting {name}")
            elif name in ("xlim", "ylim", "xticks"):
                self.settings[name] = numbers(list(value))
            elif name == "xticklabels":
                self.settings[name] = list(map(str, value))
            else:
                self.settings[name] = str(value)

    def __getattr__(self, name: str) -> Any:
        """set_title("a") is set(title="a"), and so on."""
        if name.removeprefix("set_") not in SETTINGS or name in SETTINGS:
            refuse(f"Axes.{name}")

        def set_one(value: Any, *more: Any, **looks: Any) -> None:
            ignore_looks(**looks)
            self.set(**{name.removeprefix("set_"): (value, *more) if more else value})

        return set_one

    # Whatever has a label is in the legend.
    legend = tick_params = locator_params = staticmethod(ignore_looks)


class Figure(StandIn):
    def __init__(self, **looks: Any) -> None:
        ignore_looks(**looks)
        self.figure = self
        self.axes: list[Axes] = []
        self.columns = 1

    def add_subplot(self, nrows: int = 1, ncols: int = 1, index: int = 1) -> Axes:
        self.columns = ncols
        self.axes.append(Axes(self))
        return self.axes[-1]

    def subplots(self, nrows: int = 1, ncols: int = 1, **looks: Any) -> Any:
        ignore_looks(**looks)
        grid = np.empty((nrows, ncols), object)
        for place in np.ndindex(grid.shape):
            grid[place] = self.add_subplot(nrows, ncols)
        return grid.squeeze()[()]

    legend = staticmethod(ignore_looks)

    def as_data(self) -> dict[str, Any]:
        panels = [
            ax.settings
            | {"lines": ax.lines, "bars": ax.bars, "rules": ax.rules, "meshes": ax.meshes}
            for ax in self.axes
        ]
        return {"columns": self.columns, "panels": panels}
