import json

import numpy as np
import pytest

from stepmine.lessons.kit.arithmetic import worked
from stepmine.lessons.tracing import Tracer
from tests.helpers import run
from viz import code, marks, theme
from viz.figure import figure
from viz.message import pack
from viz.plotly_core import plotly_js
from viz.scene import Column, Panel, Row
from viz.table import Cell, table, table_panel
from viz.text import chart_text, letter, num, percent


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0, "0"),
        (-2.5, "−2.5"),
        (123456.7, "123457"),
        (0.00012344, "0.0001234"),
        (1e-7, "1e−7"),
        (-1.25e20, "−1.25e20"),
        (9.99996, "10"),
        (1e100, "1e100"),
    ],
)
def test_numbers(value, text):
    assert num(value) == text


def test_small_texts():
    assert [percent(share) for share in (0, 1e-5, 0.256, 0.99999, 1)] == [
        "0%",
        "under 0.1%",
        "25.6%",
        "over 99.9%",
        "100%",
    ]
    assert [letter(i) for i in (0, 25, 26, 29)] == ["A", "Z", "AA", "AD"]
    assert chart_text("<b>%{x}&") == "&lt;b&gt;&#37;{x}&amp;"


def test_the_sign_says_whether_a_calculator_would_agree():
    assert [worked("", "1 / 3", 1 / 3).sign, worked("", "0.33 × 3", 0.9996).sign] == ["=", "≈"]


def test_thirty_groups_all_look_different():
    assert len({(theme.colour(g), theme.shape(g)) for g in range(50)}) == 50


def test_a_message_holds_each_array_once_and_aligned():
    shared, odd = np.arange(3.0), np.arange(3, dtype=np.uint8)
    message = pack({"a": odd, "b": [shared, shared], "n": np.int64(4)})
    length = int.from_bytes(message[:4], "little")
    header = json.loads(message[4 : 4 + length])
    assert header == {"a": {"$": ["uint8", 0, 3]}, "b": [{"$": ["float64", 8, 3]}] * 2, "n": 4}
    assert (4 + length) % 8 == 0
    assert np.frombuffer(message[4 + length + 8 :]).tolist() == [0, 1, 2]
    with pytest.raises(ValueError, match="Out of range"):
        pack(float("nan"))


def halving(x):
    """Left out of the listing."""
    y = x / 2
    if y < 1:
        yield "small", y
        return
    z = y + 1
    yield "large", z


@pytest.mark.parametrize(
    ("x", "lit"),
    [
        (1, ["y = x / 2", "if y < 1:", 'yield "small", y']),
        (4, ["y = x / 2", "if y < 1:", "z = y + 1", 'yield "large", z']),
    ],
)
def test_a_step_lights_the_lines_that_it_ran(x, lit):
    tracer = Tracer([test_a_step_lights_the_lines_that_it_ran, halving])
    assert len(list(tracer.watched(halving(x)))) == 1
    listed = code.listing([None, halving], tracer.steps)
    lines = ["".join(text for _, text in line["pieces"]).strip() for line in listed["lines"]]
    assert lines[:2] == ["def halving(x):", "y = x / 2"]
    assert [lines[row] for row in listed["lit"][0]["rows"]] == lit
    assert lines[listed["lit"][0]["last"]] == lit[-1]


def test_many_small_pictures_and_edges_make_one_figure():
    tile = np.arange(16).reshape(4, 4)
    tiles = [marks.field(tile, (i, i + 0.8), (0, 1), theme.shades()) for i in range(24)]
    edges = marks.segments(np.array([[0, 0, 1, 1], [1, 0, 2, 1]]), [0, 1], width=np.array([1.0, 3]))
    assert [trace.type for trace in figure(Panel((0, 24), (0, 1)), [*tiles, edges]).data] == [
        "heatmap"
    ] * 24 + ["scatter"] * 2


def test_any_step_is_a_plotly_figure():
    done = run("lesson=kmeans&preset=works")
    centroids = done.figure(3).data[-1]
    assert np.array_equal(centroids.x, done.lesson.recording.steps[2].state.centroids[:, 0])


def test_the_browser_is_sent_plotly_s_core_alone_with_its_licence():
    script = plotly_js()
    assert len(script) < 1_500_000
    assert b'name:"scatter"' in script
    assert b'name:"choropleth"' not in script
    assert b"Licensed under the MIT license" in script


def test_a_figure_has_its_panels_in_order_and_its_tables():
    panels = Row(
        Panel((0, 1), (0, 1), name="left"), Column(Panel((2, 3), (0, 1)), table_panel("t"))
    )
    rows = [["<b>", Cell("0.5", bar=0.5)], [Cell("both", span=2)]]
    drawn = figure(panels, [marks.line([0], [0], panel="left"), table(["a", "b"], rows, panel="t")])
    line, listed = drawn.data
    assert (line.xaxis, drawn.layout.xaxis.range) == ("x2", (2, 3))
    assert drawn.layout.xaxis2.domain[1] < 0.5 < drawn.layout.xaxis.domain[0]
    assert listed.domain.y[1] < 0.5 < drawn.layout.yaxis.domain[0]
    assert [list(column) for column in listed.cells.values] == [["&lt;b&gt;", "both"], ["0.5", ""]]
