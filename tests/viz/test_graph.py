"""Node-link diagrams, and the shapes made of plain marks."""

import numpy as np
import pytest

from viz import shapes
from viz.graph import BATCH, Graph, Text, layer_links, tree_places


def test_leaves_keep_their_order_and_parents_lie_between_their_children():
    across, depth = tree_places([0, 0, 0, 1, 1, 1])
    assert across.tolist() == [2, 1, 3, 0, 1, 2]
    assert depth.tolist() == [0, 1, 1, 2, 2, 2]


def test_a_network_s_links_come_in_the_order_of_its_weights():
    assert layer_links([2, 2, 1]).tolist() == [[0, 2], [0, 3], [1, 2], [1, 3], [2, 4], [3, 4]]


def test_a_link_s_text_lies_along_it():
    graph = Graph.tree([4, 0, 8], [2, 0, 0], [0, 0, 0], "main")
    (mark,) = graph.on_links({2: Text("no")}, 0.25)
    assert (mark["x"].tolist(), mark["y"].tolist(), mark["text"]) == ([5], [1.5], ["no"])


def test_only_the_batch_of_a_changed_node_is_drawn_again():
    graph = Graph(range(3 * BATCH), range(3 * BATCH), [(0, 1)])
    texts = {i: Text(str(i)) for i in range(3 * BATCH)}
    before, after = graph.on_nodes(texts), graph.on_nodes(texts | {BATCH: Text("new")})
    assert [a is b for a, b in zip(before, after, strict=True)] == [True, False, True]


@pytest.mark.parametrize("sideways", [False, True])
def test_bars_run_from_their_start_to_their_ends(sideways):
    mark = shapes.bars([1, 2], [5, -3], [0, 1], start=1, thickness=0.5, sideways=sideways)
    boxes = np.array(mark["polygons"])[..., :: -1 if sideways else 1]
    assert boxes.min(axis=1).tolist() == [[0.75, 1], [1.75, -3]]
    assert boxes.max(axis=1).tolist() == [[1.25, 5], [2.25, 1]]
    assert mark["groups"] == [0, 1]
