import pytest
from matplotlib.backend_bases import MouseEvent
from matplotlib.figure import Figure

from act_numpy.course.worksheets.trace import Problem, trace
from act_numpy.plots.explorer import Explorer


def click(explorer, label, value):
    ax = next(slider.ax for slider in explorer.sliders if slider.label.get_text() == label)
    canvas = explorer.figure.canvas
    for name in "button_press_event", "button_release_event":
        event = MouseEvent(name, canvas, *ax.transData.transform((value, 0.5)), button=1)
        canvas.callbacks.process(name, event)


def heights(ax):
    return [bar.get_height() for bar in ax.containers[0]]


def test_the_sliders_redraw_p_the_ponder_and_the_gradients():
    explorer = Explorer(Figure(figsize=(12, 7)), lambda *a, **k: trace(Problem(*a, **k)))
    assert heights(explorer.p_axes) == pytest.approx([0.1, 0.3, 0.4, 0.2])

    click(explorer, "h³", 0.7)
    assert heights(explorer.p_axes) == pytest.approx([0.1, 0.3, 0.6, 0])
    assert heights(explorer.dh_axes) == pytest.approx([-1.1, -0.6, 0, 0])
    *pieces, dot = explorer.ponder_axes.lines
    assert [piece.get_ydata()[0] for piece in pieces] == pytest.approx([3.6, 4.6])
    assert dot.get_xydata()[0] == pytest.approx([0.7, 3.6])

    click(explorer, "τ", 0.5)
    assert heights(explorer.dh_axes) == pytest.approx([-1.5, -1, 0, 0])

    click(explorer, "h²", 0.5)
    assert explorer.warning.get_text() == ""
    click(explorer, "ε", 0.4)
    assert "N = 2" in explorer.headline.get_text()
    assert "discontinuity" in explorer.warning.get_text()
