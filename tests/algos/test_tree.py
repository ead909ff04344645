from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from algos import BadInput, fit, record
from algos.parts.evaluation.folds import deal
from algos.parts.trees.growing import Sapling, grow
from algos.parts.trees.levels import Level, Ranking
from algos.parts.trees.splits import searching
from algos.tree import decision_tree
from stepmine.data.classic import classic_file
from stepmine.data.files import read
from tests.helpers import classic, clumps


def weather():
    """Outlook, temperature, humidity, windy and a row id as codes; categories alphabetically."""
    frame = read(classic_file("weather")).frame
    *codes, y = (np.unique(frame[name].astype(str), return_inverse=True)[1] for name in frame)
    return np.column_stack([*codes, np.arange(14)]).astype(float), y


def single(X):
    """As scikit-learn's trees see numbers."""
    return X.astype(np.float32).astype(float)


def plain_impurity(y, w, criterion):
    if criterion == "variance":
        return w @ (y - np.average(y, weights=w)) ** 2
    shares = np.array([w[y == c].sum() for c in set(y)]) / w.sum()
    return w.sum() * (1 - shares @ shares if criterion == "gini" else -shares @ np.log2(shares))


def costs_at_root(search):
    return next(Sapling(search, 1).frontiers()).splits().costs[:, 0]


def left_by(side, y, w, criterion):
    return sum(plain_impurity(y[part], w[part], criterion) for part in (side, ~side))


@pytest.mark.parametrize(
    ("feature", "gain", "ratio", "gini"),
    [
        (0, 0.246750, 0.156428, 0.357143),
        (1, 0.029223, 0.018773, 0.442857),
        (2, 0.151836, 0.151836, 0.367347),
        (3, 0.048127, 0.048849, 0.428571),
        (4, 0.940286, 0.246966, None),
    ],
)
def test_the_weather_table_s_scores(feature, gain, ratio, gini):
    X, y = weather()
    costs = {
        by: costs_at_root(searching(X.T, y, np.ones(14), by, range(5)))[feature]
        for by in ("gain", "ratio", "gini")
    }
    assert (0.940286 - costs["gain"], -costs["ratio"]) == pytest.approx((gain, ratio), abs=1e-6)
    # Any grouping is allowed, so the days can be sorted by their class.
    assert costs["gini"] == pytest.approx(gini or 0, abs=1e-6)


def test_a_row_id_as_0_1_features_can_only_part_off_one_day():
    costs = costs_at_root(searching(np.eye(14), weather()[1], np.ones(14)))
    assert costs.min() == pytest.approx(0.395604, abs=1e-6)


@pytest.mark.parametrize("criterion", ["gain", "ratio"])
def test_the_weather_tree(criterion, rng):
    X, y = weather()
    tree = fit(decision_tree(X[:, :4], y, rng, range(4), criterion=criterion))
    assert [(node.feature, node.mass) for node in tree.nodes[:4]] == [
        (0, (5, 9)),
        (-1, (0, 4)),
        (3, (2, 3)),
        (2, (3, 2)),
    ]
    assert tree.predict(X).tolist() == y.tolist()


def test_an_unseen_category_stops_at_its_node(rng):
    X, y = weather()
    tree = fit(decision_tree(X[:, :4], y, rng, range(4), criterion="gain"))
    cases = np.array([[3.0, 0, 0, 0], [2, 0, 9, 0], [2, 9, 0, 9]])
    assert tree.probabilities(cases)[:, 1] == pytest.approx([9 / 14, 2 / 5, 0])


def test_kyphosis(rng):
    X, y = classic("kyphosis")
    tree = fit(decision_tree(X, y, rng, min_split=20, min_leaf=7, max_depth=30))
    tests = [(node.feature, node.threshold) for node in tree.nodes if node.children]
    assert tests == [(2, 8.5), (2, 14.5), (0, 55), (0, 111)]
    leaves = [node.mass for node in tree.nodes if not node.children]
    assert leaves == [(8, 11), (29, 0), (12, 0), (3, 4), (12, 2)]


@pytest.mark.parametrize("criterion", ["gini", "entropy", "variance"])
@pytest.mark.parametrize(("min_split", "min_leaf"), [(2, 1), (40, 1), (2, 15)])
def test_weighted_trees_agree_with_scikit_learn(criterion, min_split, min_leaf, reference, rng):
    X, y = clumps(1, n=600, d=4)
    X, w = single(X + rng.normal(0, 2, X.shape)), rng.uniform(0.2, 3, len(y))
    trees = reference("sklearn.tree")
    limits = {"max_depth": 4, "min_samples_split": min_split, "min_samples_leaf": min_leaf}
    if criterion == "variance":
        y, theirs = y + rng.normal(size=len(y)), trees.DecisionTreeRegressor(**limits)
    else:
        theirs = trees.DecisionTreeClassifier(criterion=criterion, **limits)
    theirs.fit(X, y, w)
    tree = fit(grow(searching(X.T.copy(), y, w, criterion, (), min_leaf), 4, min_split))
    assert len(tree.nodes) == theirs.tree_.node_count
    if criterion == "variance":
        assert tree.predict(X) == pytest.approx(theirs.predict(X))
    else:
        assert tree.probabilities(X) == pytest.approx(theirs.predict_proba(X))


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
@pytest.mark.parametrize(("depth", "min_leaf"), [(4, 1), (8, 5), (100, 1)])
def test_spambase_is_within_a_point(criterion, depth, min_leaf, reference, outside_data, rng):
    table = pd.read_csv(outside_data / "spambase.csv")
    test = pd.read_csv(outside_data / "spambase_esl_test_flag.csv")["test"].to_numpy() == 1
    X, y = table.iloc[:, :-1].to_numpy(float), pd.factorize(table.iloc[:, -1], sort=True)[0]
    # Their tree breaks ties at random, so it is averaged over a few seeds.
    theirs = [
        reference("sklearn.tree")
        .DecisionTreeClassifier(
            criterion=criterion, max_depth=depth, min_samples_leaf=min_leaf, random_state=seed
        )
        .fit(X[~test], y[~test])
        .score(X[test], y[test])
        for seed in range(5)
    ]
    options = {"criterion": criterion, "max_depth": depth, "min_leaf": min_leaf}
    tree = fit(decision_tree(X[~test], y[~test], rng, **options))
    assert np.mean(tree.predict(X[test]) == y[test]) == pytest.approx(np.mean(theirs), abs=0.01)


def test_nested_spheres(rng):
    X = rng.normal(size=(12_000, 10))
    y = ((X**2).sum(axis=1) > 9.34).astype(int)
    tree = fit(decision_tree(X[:2000], y[:2000], rng, max_depth=100))
    assert tree.predict(X[:2000]).tolist() == y[:2000].tolist()
    assert 0.235 < np.mean(tree.predict(X[2000:]) != y[2000:]) < 0.28


@pytest.mark.parametrize(
    ("criterion", "classes", "levels", "min_leaf"),
    [("gini", 4, 6, 1), ("entropy", 3, 5, 25), ("gini", 2, 11, 1), ("variance", 0, 11, 1)],
)
def test_two_groups_of_categories_are_the_best_of_all(criterion, classes, levels, min_leaf, rng):
    x, w = rng.permutation(80) % levels, rng.uniform(0.5, 2, 80)
    y = rng.integers(classes, size=80) if classes else rng.normal(size=80)
    search = searching(x[None].astype(float), y, w, criterion, {0}, min_leaf)
    root = fit(grow(search, 1)).nodes[0]
    sides = (np.isin(x, some) for size in range(1, 6) for some in combinations(range(levels), size))
    best = min(left_by(s, y, w, criterion) for s in sides if min_leaf <= s.sum() <= 80 - min_leaf)
    assert left_by(np.isin(x, root.groups[0]), y, w, criterion) == pytest.approx(best)


def test_a_leaf_s_least_size_can_put_the_threshold_inside_a_run_of_one_class(rng):
    tree = fit(decision_tree(np.arange(10)[:, None], [1] + [0] * 9, rng, min_leaf=3))
    assert tree.nodes[0].threshold == 2.5


@pytest.mark.parametrize("criterion", ["gain", "ratio", "gini", "entropy", "variance"])
@pytest.mark.parametrize("seed", range(3))
def test_children_share_out_their_parent_s_rows_within_the_limits(criterion, seed):
    rng = np.random.default_rng(seed)
    X, y = clumps(seed, n=200, d=4)
    X[:, :2] = rng.integers(4, size=(200, 2))
    y = y + X[:, 0] / 3 if criterion == "variance" else y
    limits = {"max_depth": 6, "min_split": 9, "min_leaf": 3, "max_features": 2}
    run = record(decision_tree(X, y, rng, {0, 1}, criterion=criterion, **limits))
    nodes, leaves = run.result.nodes, run.result.leaves(X)
    for index, node in enumerate(nodes):
        if node.children:
            assert np.sum([nodes[i].mass for i in node.children], 0) == pytest.approx(node.mass)
            assert sum(node.mass) >= 9
            assert len(node.children) == 2 or criterion in ("gain", "ratio")
        else:
            own = y[leaves == index]
            assert len(own) == sum(node.mass) >= 3
            assert node.depth <= 6
            expected = own.mean() if criterion == "variance" else np.bincount(own).argmax()
            assert run.result.says[index] == pytest.approx(expected)
    choices = [step.state for step in run.steps if step.label == "split"]
    assert all(nodes[now.node].feature in now.offered for now in choices)
    assert max(len(now.offered) for now in choices) == 2
    assert len({tuple(now.offered) for now in choices}) > 1


@pytest.mark.parametrize("criterion", ["gini", "entropy", "variance"])
@pytest.mark.parametrize("min_leaf", [1, 3])
def test_every_node_of_a_level_takes_its_own_best_split(criterion, min_leaf, rng):
    """Each region's response has a scale of its own, which must not disturb its neighbours'."""
    X, w = rng.normal(size=(120, 3)), rng.uniform(0.5, 2, 120)
    X[:, 1] = X[:, 1].round()
    y = rng.integers(3, size=120)
    if criterion == "variance":
        y = (rng.normal(size=120) + 20) * 10.0 ** (-12 * X[:, 0].round().clip(-1, 1))
    tree = fit(grow(searching(X.T, y, w, criterion, (), min_leaf), 9))
    members = {0: np.arange(120)}
    for index, node in enumerate(tree.nodes):
        rows = members[index]
        if not node.children:
            assert set(tree.leaves(X[rows])) == {index}
            continue
        own = y[rows], w[rows], criterion
        sides = (x <= t for x in X[rows].T for t in np.unique(x))
        allowed = (side for side in sides if min_leaf <= side.sum() <= len(rows) - min_leaf)
        taken = X[rows, node.feature] <= node.threshold
        best = min(left_by(side, *own) for side in allowed)
        assert left_by(taken, *own) <= best + 1e-9 * plain_impurity(*own)
        members.update(zip(node.children, (rows[taken], rows[~taken]), strict=True))
    assert tree.nodes[-1].depth > 5


def test_a_level_of_very_many_nodes_is_lined_up_by_node_and_then_by_value(rng):
    Xt, nodes = rng.normal(size=(1, 2**17)), rng.permutation(2**17) // 4
    level = Level(np.arange(2**17), nodes, 2**15)
    (lines,) = level.lined_up(Ranking.of(Xt), None, 1, None, 1)
    assert np.array_equal(lines.rows, np.lexsort([Xt[0], nodes]))


def test_only_features_that_vary_in_a_node_are_offered(rng):
    X, y = rng.integers(2, size=(200, 6)).astype(float), rng.integers(2, size=200)
    run = record(decision_tree(X, y, rng, max_depth=10, max_features=3))
    nodes, parents = run.result.nodes, run.result.parents
    assert nodes[-1].depth == 6
    for now in (step.state for step in run.steps if step.label == "split"):
        spent, above = set(), now.node
        while above:
            above = parents[above]
            spent.add(nodes[above].feature)
        assert not spent & set(now.offered)
        assert nodes[now.node].feature in now.offered


def test_a_weight_counts_like_repeated_rows(rng):
    X, y = clumps(2, d=3)
    times = rng.poisson(1, len(y))
    weighted = fit(grow(searching(X.T.copy(), y, times.astype(float)), 20))
    repeated = fit(decision_tree(X.repeat(times, axis=0), y.repeat(times), rng, max_depth=20))
    assert weighted == repeated


def test_a_large_offset_of_the_response_changes_nothing_else(rng):
    X, y = rng.normal(size=(100, 2)), rng.integers(100, size=100).astype(float)
    near, far = (fit(decision_tree(X, y + by, rng, criterion="variance")) for by in (0, 1e12))
    assert far.leaves(X).tolist() == near.leaves(X).tolist()


def test_ties_are_named_and_go_to_the_first_unless_another_is_picked(rng):
    X, y = classic("iris")
    run = record(decision_tree(X, y, rng))
    assert (run.steps[2].state.tied, run.result.nodes[0].feature) == ([2, 3], 2)
    assert fit(decision_tree(X, y, rng, (), ((0, 3),))).nodes[0][2:4] == (3, 0.8)
    assert fit(decision_tree(X, y, rng, (), ((0, 1),))).nodes[0].feature == 2


@pytest.mark.parametrize(
    ("y", "options", "cause"),
    [
        ([1, 1], {}, "one class"),
        ([0.5, np.nan], {"criterion": "variance"}, "gap"),
        ([0.5], {"criterion": "variance"}, "each row"),
        ([0, 1], {"min_leaf": 0}, "min_leaf"),
    ],
)
def test_bad_input_names_its_cause(y, options, cause, rng):
    with pytest.raises(BadInput, match=cause):
        fit(decision_tree([[0], [1]], y, rng, **options))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("criterion", ["gini", "variance"])
def test_depth_0_takes_the_depth_that_refitting_every_fold_finds_best(seed, criterion):
    X, y = clumps(seed, n=90)
    y = y + X[:, 0] / 9 if criterion == "variance" else y
    folds = deal(len(y), 5, np.random.default_rng(seed), None if criterion == "variance" else y)

    def error(depth):
        total = 0
        for held in (folds == fold for fold in range(5)):
            steps = decision_tree(X[~held], y[~held], None, criterion=criterion, max_depth=depth)
            gaps = fit(steps).predict(X[held]) - y[held]
            total += (gaps**2 if criterion == "variance" else gaps != 0).sum()
        return round(total, 9)

    steps = decision_tree(X, y, np.random.default_rng(seed), criterion=criterion, max_depth=0)
    assert next(steps)[1].max_depth == min([100, *range(15, 0, -1)], key=error)


@pytest.mark.parametrize("criterion", ["gain", "ratio", "gini", "variance"])
@pytest.mark.parametrize("room", [1, 40, 10**6])
def test_node_by_node_gives_the_tree_that_whole_levels_do(criterion, room, monkeypatch, rng):
    monkeypatch.setattr("algos.parts.trees.node_by_node.ROOM", room)
    X, y = rng.normal(size=(150, 4)).round(1), rng.integers(3, size=150)
    X[:, 0] = rng.integers(4, size=150)
    y = y + X[:, 1] if criterion == "variance" else y
    options = {"criterion": criterion, "max_depth": 9, "max_features": 3}
    told = fit(decision_tree(X, y, np.random.default_rng(0), {0}, **options))
    search = searching(X.T, y, np.ones(150), criterion, {0})
    whole = fit(Sapling(search, 9, 2, 3, np.random.default_rng(0)).grow())
    assert told == whole
    assert told.says.tolist() == whole.says.tolist()
