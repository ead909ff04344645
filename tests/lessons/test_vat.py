import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist, squareform

from stepmine.data.matrices import dissimilarities
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.run import Run
from stepmine.worksheets.sheets import drawn
from tests.helpers import run

FIVE = """,A,B,C,D,E
A,0
B,.73,0
C,.19,.59,0
D,.71,.12,.55,0
E,.16,.78,.19,.74,0
"""


def preset(name):
    return run(f"lesson=vat&preset={name}").lesson


def blocks(lesson, count):
    """The classes in each block, when the order is cut at its longest links."""
    result = lesson.recording.result
    return [
        set(part)
        for part in np.split(
            lesson.data.y[result.order], np.sort(result.link.argsort()[1 - count :])
        )
    ]


def shown(lesson, frame):
    field = list(lesson.frames())[frame].marks[0]
    order = field.get("rows", slice(None))
    return field["values"][order][:, order] * field["scale"][1] / 255, field["ids"][order] - 1


def test_blobs_and_iris_part_at_the_longest_links():
    assert sorted(map(sorted, blocks(preset("works"), 3))) == [[0], [1], [2]]
    assert sorted(map(sorted, blocks(preset("iris"), 2))) == [[0], [1, 2]]


def test_without_clear_clusters_no_link_stands_out():
    ratio = {
        n: (link := preset(n).recording.result.link).max() / np.median(link)
        for n in ("works", "uniform")
    }
    assert ratio["uniform"] < 3 < 8 < ratio["works"]
    assert max(map(len, blocks(preset("overlap"), 3))) > 1


def test_rings_are_blocks_only_under_ivat():
    lesson = preset("rings")
    for frame, clean in ((-2, False), (-1, True)):
        values, rows = shown(lesson, frame)
        together = lesson.data.y[rows] == lesson.data.y[rows][:, None]
        assert (values[together].max() < values[~together].min()) == clean


@pytest.mark.parametrize("frame", [0, 20, -1])
def test_the_heat_map_is_the_distances_with_the_taken_rows_first(frame):
    lesson = preset("works")
    values, rows = shown(lesson, frame)
    state = lesson.recording.steps[frame].state
    assert values == pytest.approx(squareform(pdist(lesson.data.X[rows])), abs=values.max() / 500)
    assert rows[: state.taken].tolist() == state.order[: state.taken].tolist()


def test_a_labelled_triangle_of_distances_or_a_matrix_of_similarities():
    done = run("lesson=vat", FIVE)
    assert "".join(map(done.lesson.plane.name, done.lesson.recording.result.order)) == "BDCAE"
    similar = "\n".join(",".join(f"{1 - v:.2f}" for v in row) for row in done.lesson.D)
    assert run("lesson=vat", similar).outcome.metrics == pytest.approx(done.outcome.metrics)


def test_above_its_limit_it_samples_and_says_so():
    summary = run("lesson=vat&data=blobs&rows=6000").summary()
    assert summary["rows"] == 5000
    assert "5,000 of the 6,000 rows" in summary["notes"][0]


def test_worksheets_part_the_items_as_single_linkage_does():
    for experiment, sheet in drawn("vat", 0, 4):
        groups = fcluster(
            linkage(squareform(dissimilarities(experiment.prepared().data.table)), "single"),
            2,
            "maxclust",
        )
        first = sheet.solution[2].blocks[1].split("\x02")[1].split("\x03")[0].split(", ")
        assert set(first) in [
            {name for name, g in zip("abcdef", groups, strict=True) if g == c} for c in (1, 2)
        ]


@pytest.mark.parametrize("seed", range(3))
def test_rings_chosen_from_the_first_preset_part_at_the_longest_link(seed):
    changes = {"data": "rings", "data.seed": str(seed)}
    lesson = Run.of(Experiment.of("lesson=vat").changed(changes), max_steps=2).lesson
    assert sorted(blocks(lesson, 2), key=min) == [{0}, {1}]


def test_each_listed_link_is_the_shortest_from_the_rows_taken():
    done = run("lesson=vat&data=blobs&rows=20")
    D = squareform(pdist(done.lesson.data.X))
    (table,) = done.lesson.fitted(done.lesson.recording.steps[10])
    order = [int(row[1]) - 1 for row in table[1:]]
    assert len(order) == 10
    for place, (_, _, parent, link) in enumerate(table[2:], 1):
        shortest = np.delete(D[order[:place]], order[:place], axis=1).min()
        assert D[order[place], int(parent) - 1] == shortest == pytest.approx(float(link), rel=1e-3)
        if asked := done.questions[place + 1]:
            assert asked.answer == [order[place] + 1]
