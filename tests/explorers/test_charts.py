"""Charts, and what matplotlib makes of them."""

import subprocess
import sys

import matplotlib.pyplot as plt
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from imvlib.charts import Chart, plot_panels
from imvlib.charts.drawing import frame_of
from imvlib.charts.painter import chart_picture

X = np.arange(4)


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def test_the_browsers_modules_load_no_notebook_packages():
    code = "import sys, web.browser.explorers; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"matplotlib", "ipywidgets", "IPython", "PIL"} & set(loaded)


def test_series_differ_in_colour_and_dash_and_namesakes_share_a_key():
    chart = Chart().lines(X, np.ones((4, 7)), list("abcdefg")).points(X, X, "c")
    *lines, points = chart.marks
    assert len({line.color for line in lines}) == len({line.dash for line in lines}) == 7
    assert points.color == lines[2].color
    assert [len(swatches) for _, swatches in frame_of(chart).legend] == [1, 1, 2, 1, 1, 1, 1]


def test_areas_stack_and_bars_and_intervals_stand_side_by_side():
    _, top = Chart().areas([0, 1], [[1, 2], [3, 4]]).marks
    assert (top.low.tolist(), top.high.tolist()) == ([1, 3], [3, 7])
    left, right = Chart().bars(["a", "b"], [[1, 2], [3, 4]]).marks
    np.testing.assert_allclose([left.low, left.high, right.high], [[-0.4, 0.6], [0, 1], [0.4, 1.4]])
    first, second = Chart().intervals(["a", "b"], 1, 0, 2).intervals(["b"], 1, 0, 2).marks
    assert -0.5 > first.y[1] > -1 > second.y[0] > -1.5


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"y": np.ones((3, 4))}, r"shape \(3, 4\)"),
        ({"y": X, "labels": ["a", "b"]}, "1 series but 2"),
        ({"y": X, "color": "mauve"}, "'mauve'"),
    ],
)
def test_mistakes_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        Chart().lines(X, **options)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.floats(-1e30, 1e30) | st.sampled_from([np.nan, np.inf]), max_size=5))
def test_the_axes_hold_every_finite_value(values):
    frame = frame_of(Chart().points(values, values))
    for low, high in (frame.x.limits, frame.y.limits):
        assert low < high
        assert all(low <= value <= high for value in values if np.isfinite(value))


@pytest.mark.parametrize("values", [[0, 3, 14], [0.01, 0.2, 30], [0, 0, 0]])
def test_an_axis_of_values_that_are_never_negative_starts_at_zero(values):
    assert frame_of(Chart().lines([0, 1, 2], values)).y.limits[0] == 0
    assert frame_of(Chart().lines([0, 1, 2], np.subtract(values, 1))).y.limits[0] < -0.99


def test_handles_name_their_sliders_and_leave_the_axes_alone():
    plain = frame_of(Chart().lines(X, X))
    chart = Chart().lines(X, X).handles("b", [1, 9], labels="b{}")
    assert [(mark.text, mark.moves) for mark in chart.marks[1:]] == [
        ("b1", ("b", 0)),
        ("b2", ("b", 1)),
    ]
    assert frame_of(chart) == plain
    assert [text.get_text() for text in chart.plot().texts] == ["b1"]


def test_labels_stay_text():
    word = r"_$\broken{$"
    ax = Chart(word, word, word).bars([word], [1], word).plot()
    ax.figure.canvas.draw()
    assert [text.get_text() for text in ax.get_legend().get_texts()] == [word]


def test_a_long_legend_stays_off_the_data_and_on_the_page():
    chart = Chart(title="Many").lines(X, np.ones((4, 13)), [f"Category {k}" for k in range(13)])
    figure = plot_panels([chart] * 3)
    figure.canvas.draw()
    for ax in figure.axes:
        legend = ax.get_legend().get_window_extent()
        assert legend.y0 >= ax.bbox.y1 and legend.x1 <= figure.bbox.x1


def test_a_reused_frame_keeps_nothing_of_the_last_chart():
    rising, falling = (Chart(ylim=(0, 3)).lines(X, y) for y in (X, X[::-1]))
    first, second, again = (chart_picture(c, 360).tobytes() for c in (rising, falling, rising))
    assert first == again != second


def test_a_second_chart_on_the_same_axes_keeps_the_first_in_view():
    ax = Chart().lines([0, 10], [0, 10]).plot()
    Chart().lines([20, 30], [1, 2]).plot(ax)
    assert ax.get_xlim() == (0, 30) and ax.get_ylim()[1] >= 10
