import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import rel_entr

from algos import BadInput
from algos.parts.evaluation.metrics import adjusted_rand
from stepmine.data.files import File, read
from stepmine.data.options import Options
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.run import Run
from stepmine.runs.download import labelled_csv
from stepmine.worksheets.sheets import drawn, solved
from tests.algos.test_coclustering import dense_q
from tests.helpers import run
from tests.screens import fitted_numbers
from viz.scene import Line
from viz.text import unmarked

CASES = Path(__file__).parents[1] / "cases"
PROSE = """Cats purr, and cats chase mice.
Mice fear cats.

Shares fell as the bank raised rates, again.
The bank says that rates lift shares!
Nothing in common here.
"""


def preset(name, more=""):
    return run(f"lesson=coclustering&preset={name}{more}")


def groups(done, side):
    names, labels = done.lesson.counted.names[side], done.lesson.recording.result.labels[side]
    return {frozenset(np.array(names)[labels == j].tolist()) for j in set(labels.tolist())}


def test_baskets_and_products_are_found_and_weekend_baskets_draw_on_two_groups():
    done = preset("works")
    assert done.outcome.metrics["adjusted_rand"] == 1
    products = ("milk oats coffee jam", "beer buns steak coal", "flour sugar eggs butter")
    assert groups(done, 1) == {frozenset(group.split()) for group in products}
    table = done.lesson.recording.result.table
    assert (table > 0.3 * table.sum(axis=1, keepdims=True)).sum(axis=1)[done.outcome.labels[3]] == 2


def test_the_textbook_run_and_its_rebuilt_table():
    lesson = preset("textbook").lesson
    losses = [round(step.state.loss, 3) for step in lesson.recording.steps]
    assert (losses[0], losses[3], losses[-1]) == (0.656, 0.096, 0.096)
    cells = next(m for m in list(lesson.frames())[-1].marks if m.get("uid") == "cellsq")["text"]
    assert cells[:6] == [".054", ".054", ".042", "0", "0", "0"]
    assert cells[-6:] == [".036", ".036", ".028", ".028", ".036", ".036"]


def test_a_restart_mends_a_bad_start():
    steps = preset("stuck").lesson.recording.steps
    first = next(step.state.loss for step in steps if step.label == "converged")
    assert first > 5 * steps[-1].state.loss


def test_documents_find_their_topics_but_most_seeds_do_worse():
    done = preset("documents")
    assert done.outcome.metrics["precision"] == 38 / 40
    for words in ("goal match", "orbit planet", "soil roots", "oven butter"):
        assert sum(set(words.split()) <= group for group in groups(done, 1)) == 1
    others = [preset("documents", f"&seed={seed}").outcome.metrics for seed in range(5)]
    assert np.median([metrics["precision"] for metrics in others]) < 38 / 40


def test_one_way_hardly_moves_from_the_same_starts():
    done, both = preset("one-way"), preset("documents")
    steps = done.lesson.recording.steps
    starts = [
        [s.state.labels[0].tolist() for s in each.lesson.recording.steps if s.label == "start"]
        for each in (done, both)
    ]
    assert starts[0] == starts[1]
    assert max((s.state.was != s.state.labels[0]).sum() for s in steps if s.label == "rows") <= 4
    assert done.outcome.metrics["precision"] < 0.5


def test_the_sweep_peaks_at_a_few_word_clusters():
    lesson = preset("sweep").lesson
    scores = {s.state.table.shape[1]: lesson.precision(s.state) for s in lesson.recording.steps}
    assert list(scores) == [1, 2, 4, 8, 16, 32, 64, 98]
    assert max(scores, key=scores.get) == 4
    assert scores[98] < scores[4] - 0.3


def test_the_followed_item_joins_the_least_divergence_shown():
    done = preset("works")
    for item, label in ((4, "rows"), (23, "columns")):
        for step, working in zip(done.lesson.recording.steps, done.workings(item), strict=True):
            if step.label == label:
                least = min((x for x in working.lines if x.result), key=lambda x: float(x.result))
                assert least.strong


@pytest.mark.parametrize(
    ("text", "link"),
    [
        (PROSE, ""),
        ("text\n" + PROSE, ""),
        (PROSE.replace(".", "").replace("!", ""), "&data.layout=documents"),
        (pd.DataFrame({"stars": 3, "said": filter(None, PROSE.splitlines())}).to_csv(), ""),
    ],
)
def test_documents_by_line_or_in_a_column(text, link):
    done = run(f"lesson=coclustering&k=2&column_clusters=2{link}", text)
    assert groups(done, 1) == {frozenset({"cats", "mice"}), frozenset({"bank", "rates", "shares"})}
    assert done.summary()["labels"] in ([0, 0, 1, 1, -1], [1, 1, 0, 0, -1])
    assert "No cluster for 1 row without any counts." in done.summary()["notes"]


@pytest.mark.parametrize(
    "text",
    [
        "outlook heat wind play\nsunny hot calm no\nrainy mild strong yes\nsunny cool calm yes",
        "name,home town\nAda King Lovelace,London town\nAlan Mathison Turing,Maida Vale",
        "good\tI liked this film a lot.\nbad\tIt was far too long for me.",
    ],
)
def test_a_table_of_words_is_still_a_table(text):
    table = read(File("words", text.encode()))
    assert table.guesses["layout"] == "rows"
    assert len(table.kinds) > 1


def test_other_lessons_say_that_documents_are_not_rows():
    with pytest.raises(BadInput, match="read as: documents"):
        run("lesson=em", PROSE)
    with pytest.raises(BadInput, match="column of text"):
        read(File("numbers", b"a,b\n1,2\n3,4"), Options(layout="documents"))


def test_triplets_get_a_label_per_matrix_row_and_both_clusters_in_the_download():
    cells = [(r, c, 2 + (r + c) % 3) for r in range(6) for c in range(4) if r % 2 == c % 2]
    text = pd.DataFrame(cells, columns=["doc", "term", "count"]).to_csv(index=False)
    done = run("lesson=coclustering&k=2&column_clusters=2", text)
    assert done.summary()["rows"] == 6
    assert done.summary()["labels"] in ([0, 1] * 3, [1, 0] * 3)
    assert done.outcome.metrics["silhouette"] > 0.8
    saved = pd.read_csv(io.BytesIO(labelled_csv(done.lesson.data, done.outcome)))
    assert saved["cluster"].tolist() == ["AB"[done.outcome.labels[r]] for r, _, _ in cells]
    assert saved.groupby(saved["term"] % 2)["column_cluster"].nunique().tolist() == [1, 1]


def test_a_symmetric_table_is_taken_as_counts_and_negative_numbers_are_refused():
    done = run("lesson=coclustering&k=2&column_clusters=2", "a,b,c\n5,5,0\n5,5,0\n0,0,5")
    assert done.outcome.metrics["loss"] == 0
    with pytest.raises(BadInput, match="“b” holds negative numbers"):
        run("lesson=coclustering&k=2", "a,b\n1,2\n3,-4\n5,6")


def test_a_run_that_is_cut_short_says_so():
    done = preset("works", "&max_rounds=1")
    assert not done.outcome.converged
    assert "Not converged" in done.summary()["notes"][-1]


def test_a_large_table_is_pooled_for_drawing_without_losing_mass():
    lesson = run("lesson=coclustering&data=blocks&rows=1000&column_clusters=3").lesson
    blocks, result = lesson.blocks, lesson.recording.result
    for grid in blocks.pooled(result, *blocks.axes(result, result)):
        assert grid.shape == (100, 12)
        assert 10 * grid.sum() == pytest.approx(1)
    assert "10 × 1" in lesson.notes()[0]


def test_newsgroup_words_read_as_topics(outside_data):
    folder = outside_data / "news20_w100"
    done = run("lesson=coclustering&k=4", (folder / "matrix.csv").read_bytes(), max_steps=2)
    words = pd.read_csv(folder / "terms.csv")["word"]
    cluster = dict(zip(words, done.lesson.recording.result.labels[1].tolist(), strict=True))
    topics = ("hockey baseball season", "jesus bible christian", "dos graphics windows")
    found = [{cluster[word] for word in topic.split()} for topic in topics]
    assert [len(one) for one in found] == [1, 1, 1]
    assert len(set.union(*found)) == 3


def test_worksheet_answers_match_the_dense_definition():
    for experiment, sheet in drawn("coclustering", 1, 4):
        counts = pd.read_csv(io.StringIO(experiment.settings["data.table"]), index_col=0).to_numpy()
        p = counts / 20
        labels = [np.ravel(experiment.settings[key]) - 1 for key in ("row_start", "column_start")]
        for side, part in zip((None, 0, 1), sheet.solution, strict=False):
            if side is not None:
                *_, costs = (b for b in part.blocks if isinstance(b, list) and "KL" in b[0][0])
                names = [unmarked(name) for name in costs[-1][1:]]
                labels[side] = np.array([("AB", "12")[side].index(name) for name in names])
            loss = next(b for b in part.blocks if isinstance(b, Line) and b.name == "loss")
            expected = rel_entr(p, dense_q(p, *labels)).sum() / np.log(2)
            assert float(loss.result) == pytest.approx(expected, rel=1e-3, abs=1e-12)


def test_the_textbook_example_is_solved_on_paper_but_documents_are_too_large():
    assert "0.0957" in solved(Experiment.of("lesson=coclustering&preset=textbook"))
    with pytest.raises(BadInput, match="at most 12 rows"):
        solved(Experiment.of("lesson=coclustering&preset=works"))


def test_tables_that_are_not_counts_or_share_nothing_are_called_out():
    def notes(query, data=None):
        return " ".join(run(f"lesson=coclustering&{query}", data).summary()["notes"])

    assert "read as counts" in notes("data=iris")
    alike = notes("k=2", "a,b\n2,4\n1,2\n5,10\n3,6\n7,14")
    assert "arbitrary" in alike
    assert "read as counts" not in alike
    assert "arbitrary" not in notes("data=baskets")


def brought(text, seed=0):
    """As a viewer does it: from the first preset, with no other settings."""
    first, file = Experiment.of("lesson=coclustering"), File("mine.txt", text.encode())
    return Run.of(first.changed({"data": "upload"}, file).changed({"seed": str(seed)}), max_steps=2)


@pytest.mark.parametrize("seed", range(3))
def test_three_plain_topics_are_found_unaided(seed):
    labels = brought((CASES / "reviews.txt").read_text("utf-8"), seed).outcome.labels
    assert adjusted_rand(labels, np.array([0, 0, 0, 1, 1, 1, 2, 2])) == 1


@pytest.mark.parametrize("seed", range(3))
def test_a_shops_tick_boxes_are_co_clustered(seed):
    products = np.array(["tea", "cake", "jam", "beer", "buns", "coal", "flour", "eggs", "milk"])
    rng, kind = np.random.default_rng(seed), np.arange(90) % 3
    ticked = rng.random((90, 9)) < np.where(kind[:, None] == np.arange(9) // 3, 0.85, 0.03)
    ticked[np.arange(90), 3 * kind] = True
    done = brought(pd.DataFrame(np.where(ticked, "x", ""), columns=products).to_csv(index=False))
    assert adjusted_rand(done.outcome.labels, kind) > 0.9
    assert done.lesson.recording.result.table.shape[1] < 9


def test_the_smallest_tick_box_table_is_clustered_both_ways_and_its_data_left_alone():
    done = brought((CASES / "ticks.csv").read_text("utf-8"))
    assert done.lesson.recording.result.table.shape == (3, 2)
    assert "No cluster for 2 rows without any counts." in done.remarks
    assert not set(done.remarks) & set(done.lesson.data.notes)


def test_moving_one_sides_count_drops_only_that_sides_typed_start():
    first = Experiment.of("lesson=coclustering&preset=textbook")
    rows, columns = (first.changed({key: "4"}).settings for key in ("k", "column_clusters"))
    assert (rows["row_start"], rows["column_start"]) == (None, first.settings["column_start"])
    assert (columns["row_start"], columns["column_start"]) == (first.settings["row_start"], None)


def test_the_listed_model_gives_each_steps_loss_and_predicts_answers():
    done = preset("works")
    p = done.lesson.counted.matrix.toarray() / done.lesson.counted.matrix.sum()
    for at, step in enumerate(done.lesson.recording.steps[:-1]):
        *_, columns, rows = done.lesson.fitted(step)
        x, y = ["ABCD".index(r[1]) for r in rows[1:]], [int(c[1]) - 1 for c in columns[1:]]
        px, py = (np.array([float(row[2]) for row in table[1:]]) for table in (rows, columns))
        table = fitted_numbers(done, "Compressed", at)
        lift = table / np.outer(table.sum(axis=1), table.sum(axis=0))
        q = lift[x][:, y] * np.outer(px, py)
        assert rel_entr(p, q).sum() / np.log(2) == pytest.approx(step.state.loss, abs=2e-3)
        if (asked := done.questions[at + 1]) and "to row" in unmarked(asked.prompt):
            i = [row[0] for row in rows[1:]].index(asked.prompt.split("“")[1].split("”")[0])
            assert asked.answer == [rel_entr(p[i] / px[i], lift[:, y] * py).sum(axis=1).argmin()]
