import re

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from algos import BadInput
from stepmine.lessons.run import Run
from stepmine.worksheets.sheets import drawn
from tests.helpers import check_line, classic, run
from tests.lessons.clusterings import as_file
from viz.layout import named
from viz.text import unmarked

LINKAGES = ("single", "complete", "average", "ward")


def preset(name, more=""):
    return run(f"lesson=agglomerative&preset={name}&{more}")


def rand(name, more=""):
    return preset(name, more).outcome.metrics["adjusted_rand"]


def merges(name, more=""):
    return preset(name, more).lesson.recording.result.merges


def test_two_high_merges_join_three_blobs():
    assert rand("works") == 1
    assert merges("works")[-2, 2] > 2 * merges("works")[-3, 2]


def test_the_linkages_part_ways_at_the_third_merge():
    first = np.array([merges("six", f"linkage={linkage}")[:3, 2] for linkage in LINKAGES])
    assert [len(set(heights.round(4))) for heights in first.T] == [1, 1, 4]


def test_only_single_linkage_parts_the_rings():
    assert rand("rings") == 1
    assert max(rand("rings", f"linkage={linkage}") for linkage in LINKAGES[1:]) < 0.2


def test_single_linkage_chains_where_complete_does_not():
    assert np.bincount(preset("chaining").outcome.labels)[0] > 145
    assert rand("chaining", "linkage=complete") > 0.8


def test_complete_linkage_breaks_the_large_cluster():
    done = preset("breaking")
    labels, y = done.outcome.labels, done.lesson.data.y
    (small,) = set(labels[y == 1])
    assert 0.25 < np.mean(labels[y == 0] == small) < 0.75
    assert rand("breaking", "linkage=average") > 0.9


def test_distances_and_similarities_give_the_same_tree():
    given = preset("matrix")
    assert given.outcome.labels.tolist() == [1, 1, 0, 0, 0]
    text = "\n".join(["a,b,c,d,e", *(",".join(map(str, 10 - row)) for row in given.lesson.D)])
    similar = run("lesson=agglomerative&linkage=complete", text).lesson.recording.result
    assert similar.merges[:, 2].tolist() == merges("matrix")[:, 2].tolist() == [2, 3, 5, 10]


@pytest.mark.parametrize("linkage", LINKAGES)
@pytest.mark.parametrize("name", ["works", "matrix"])
def test_the_arithmetic_gives_the_height_of_every_merge(name, linkage):
    lesson = preset(name, f"linkage={linkage}").lesson
    for link, height in enumerate(lesson.view.tree.heights[:, 0]):
        assert lesson.gap(link).value == pytest.approx(height)
        for line in lesson.ruler.written(*lesson.view.tree.branches(link), lesson.gap(link)):
            check_line(line)


@pytest.mark.parametrize(("height", "k"), [(-1, 6), (0.12, 5), (0.15, 3), (9, 1)])
def test_the_cut_can_be_dragged(height, k):
    moved = Run.of(preset("six").after_drag(7, "↕", np.array([3, height])))
    assert moved.summary()["labels"] == preset("six", f"k={k}").summary()["labels"]
    assert run(moved.experiment.query).summary() == moved.summary()
    assert moved.experiment.settings["k"] == k
    assert moved.described["story"] == preset("six").described["story"]  # so the step is kept
    assert "Your cut" in moved.described["frames"][-1]["sentence"]


@pytest.mark.parametrize("edits", ["3:↕:0.1", "7:A:0.1", "7:↕:1,2", "7:↕:-1"])
def test_other_edits_are_refused(edits):
    with pytest.raises(BadInput, match="edits can only move"):
        preset("six", f"edits={edits}")


def test_a_cut_among_tied_merges_is_said():
    assert "equal height" in run("lesson=agglomerative&k=3", "x\n1\n2\n5\n6").summary()["notes"][-1]


def test_worksheets_have_scipys_heights():
    for experiment, sheet in drawn("agglomerative", 0, 6):
        D = np.array([row[1:] for row in sheet.given[1][1:]], dtype=float)
        theirs = hierarchy.linkage(squareform(D), experiment.settings["linkage"])
        said = [unmarked(part.blocks[0]) for part in sheet.solution[:-1]]
        heights = [float(re.search(r"height (.*)\.", text)[1]) for text in said]
        assert heights == pytest.approx(theirs[:, 2], rel=1e-3)
        labels, names = hierarchy.fcluster(theirs, 2, "maxclust"), np.array(list("abcdef"))
        assert "{" + ", ".join(names[labels == 1]) + "}" in sheet.solution[-1].blocks[-1]


def test_the_leaves_names_lie_inside_the_trees_panel():
    lesson = run("lesson=agglomerative&preset=six").lesson
    low, _ = named(lesson.panels())["tree"].y
    names = lesson.view.names[-1]
    assert low <= min(names["y"]) - names["meta"]["room"][1] < 0


def test_a_merge_is_looped_and_captioned_above_all_the_points():
    lesson = run("lesson=agglomerative").lesson
    *_, loop, _, caption = list(lesson.frames())[1].marks
    rows = [int(row) - 1 for row in re.findall(r"\d+", caption["text"][0])]
    assert sorted(rows) == sorted(lesson.recording.result.merges[0, :2])
    for axis, values in zip("xy", lesson.data.X[rows].T, strict=True):
        assert loop[axis].min() < values.min() <= values.max() < loop[axis].max()
    assert lesson.plane.y.max() < caption["y"][0] < named(lesson.panels())["main"].y[1]


@pytest.mark.parametrize("linkage", LINKAGES)
def test_the_distance_asked_for_is_scipys_last_height(linkage):
    done = preset("six", f"linkage={linkage}")
    (asked,) = (q for q in done.questions if q and q.kind == "choice")
    last = hierarchy.linkage(done.lesson.data.X, linkage)[-1, 2]
    assert float(asked.options[asked.answer[0]]) == pytest.approx(last, abs=5e-4)


def test_a_file_gets_wards_linkage_unless_it_is_small_or_a_matrix(reference):
    X, _ = classic("wine")
    done = run("lesson=agglomerative", as_file(X))
    theirs = reference("sklearn.cluster").AgglomerativeClustering(3).fit(done.lesson.data.X)
    assert len(set(zip(done.outcome.labels, theirs.labels_, strict=True))) == 3
    matrix = as_file(np.abs(X[:40, :1] - X[:40, 0]).round(2))
    for text in (as_file(X[:30]), matrix):
        assert run("lesson=agglomerative", text).lesson.linkage == "average"
