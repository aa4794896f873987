"""What a figure shows, in one form for matplotlib's and for the live book's stand-in."""

import numpy as np
from matplotlib.colors import to_hex
from matplotlib.lines import AxLine


def by_matplotlib(ax):
    lines = [line for line in ax.lines if line.get_transform() == ax.transData]
    rules = [line for line in ax.lines if line not in lines]
    return {
        "words": [
            ax.get_title(),
            ax.get_xlabel(),
            ax.get_ylabel(),
            ax.get_xscale(),
            ax.get_yscale(),
        ],
        "lines": [
            [*line.get_xydata().T, name(line), to_hex(line.get_color()), *style(line)]
            for line in lines
        ],
        "bars": [
            [
                bar.get_center()[0].round(9),
                bar.get_height(),
                name(bars),
                to_hex(bar.get_facecolor()),
            ]
            for bars in ax.containers
            for bar in bars
        ],
        "rules": [place_of(rule, ax) for rule in rules],
        "meshes": [
            [mesh.get_coordinates()[0, :, 0], mesh.get_coordinates()[:, 0, 1], colours_of(mesh)]
            for mesh in ax.collections
        ],
    }


def name(artist):
    return "" if artist.get_label().startswith("_") else artist.get_label()


def style(line):
    return [part.replace("None", "") for part in (line.get_marker(), line.get_linestyle())]


def place_of(rule, ax):
    if isinstance(rule, AxLine):
        return [*rule.get_xy1(), rule.get_slope()]
    if rule.get_transform() == ax.get_yaxis_transform():
        return [None, rule.get_ydata()[0], 0]
    return [rule.get_xdata()[0], None, None]


def colours_of(mesh):
    return np.asarray(mesh.to_rgba(mesh.get_array(), bytes=True))


def by_stand_in(panel):
    words = {"title": "", "xlabel": "", "ylabel": "", "xscale": "linear", "yscale": "linear"}
    return {
        "words": [panel.get(word, default) for word, default in words.items()],
        "lines": [
            [*np.array([line["x"], line["y"]], float), line["label"], to_hex(line["color"])]
            + [line["marker"], line["linestyle"]]
            for line in panel["lines"]
        ],
        "bars": [
            [round(x, 9), y, bars["label"], to_hex(bars["color"])]
            for bars in panel["bars"]
            for x, y in zip(bars["x"], bars["y"], strict=True)
        ],
        "rules": [[rule["x"], rule["y"], rule["slope"]] for rule in panel["rules"]],
        "meshes": [[mesh["x"], mesh["y"], painted(mesh)] for mesh in panel["meshes"]],
    }


def painted(mesh):
    palette = [
        list(bytes.fromhex(to_hex(colour, keep_alpha=True)[1:])) for colour in mesh["colors"]
    ]
    return np.array(palette)[[np.repeat(*np.transpose(runs)) for runs in mesh["rows"]]]


def assert_same(ax, panel):
    np.testing.assert_equal(by_stand_in(panel), by_matplotlib(ax))
    for axis in "xy":
        limits = getattr(ax, f"get_{axis}lim")()
        is_set = not getattr(ax, f"get_autoscale{axis}_on")()
        assert f"{axis}lim" in panel or not is_set
        for ours, theirs in zip(panel.get(f"{axis}lim", []), limits, strict=False):
            assert ours in (None, theirs)
    if "xticks" in panel:
        assert panel["xticks"] == list(ax.get_xticks())
    if "xticklabels" in panel:
        assert panel["xticklabels"] == [label.get_text() for label in ax.get_xticklabels()]
