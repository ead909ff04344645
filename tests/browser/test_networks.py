import pytest

from tests.helpers import run


def pointed_at(tab, x, y, panel):
    tab.mouse.move(*tab.pixel(x, y, panel))
    tip = tab.locator(".sm-tip").first
    return tip.inner_text().replace("−", "-") if tip.is_visible() else None


def test_hovering_reads_a_weight_a_bias_and_a_unit_s_name(tab):
    lesson = run("lesson=mlp").lesson
    diagram, network = lesson.diagram, lesson.recording.steps[19].state.model.network
    tab.open("networks?lesson=mlp&step=20")
    x0, y0, x1, y1 = diagram.ends[2]  # from the first input to the third unit
    for place, name, value in (
        ((0.2 * x0 + 0.8 * x1, 0.2 * y0 + 0.8 * y1), "weight", network.weights[0][0, 2]),
        (diagram.corners[1, :2], "bias", network.biases[0][1]),
    ):
        word, number = pointed_at(tab, *place, "network").split()
        assert (word, float(number)) == (name, pytest.approx(value, rel=1e-3))
    assert (
        pointed_at(tab, diagram.graph.x[4], diagram.graph.y[4], "network")
        == "unit 3 of hidden layer 1"
    )
    assert pointed_at(tab, 10, 10, "network") is None


def test_an_edge_reads_as_its_gradient_while_that_is_shown(tab):
    tab.open("networks?lesson=backprop&step=10")
    assert pointed_at(tab, 0.6, 0.783, "main") == "gradient 0.008725"
    assert pointed_at(tab, 1.5, 0.625, "main") == "weight -0.3"
