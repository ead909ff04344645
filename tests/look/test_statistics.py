"""The Data page's numbers against pandas, SciPy and scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from stepmine.data.files import File, read
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.kit.arithmetic import SPELLINGS, calculate
from stepmine.look import preparation
from stepmine.look.dependence import BINS, MEASURES, dependences
from stepmine.look.pair_figures import dependence_working
from stepmine.look.summary import box, spread, spread_working, summary_table, tally
from stepmine.look.variables import Variable, split_by, variable

SETTINGS = Experiment.of("lesson=kmeans&data=iris").settings
SEEDS = range(6)


def made(seed, n=120):
    """Numbers with ties, categories that go with them, and gaps in each column."""
    rng = np.random.default_rng(seed)
    a = rng.normal(50, 9, n).round(1)
    frame = pd.DataFrame({"a": a, "b": (rng.gamma(2, 9, n) - seed % 3 * a / 4).round()})
    frame["c"] = np.where(a + rng.normal(0, 20, n) > 50, "high", rng.choice(["low", "mid"], n))
    frame["class"] = np.where(frame["b"] + rng.normal(0, 20, n) > 5, "yes", "no")
    frame = frame.mask(rng.random(frame.shape) < 0.06).dropna(how="all")
    return frame, File("made.csv", frame.to_csv(index=False).encode())


def measured(file, names, measure):
    table = read(file)
    return dependences([variable(table, name) for name in names], measure)[0, 1]


def check_arithmetic(lines):
    sums = [line for line in lines if line.result]
    assert sums
    for line in sums:
        printed = float(line.result.translate(SPELLINGS))
        assert calculate(line.expression) == pytest.approx(printed, rel=1e-3, abs=6e-4), line


@pytest.mark.parametrize("n", [1, 2, 3, 4, 7, 50, 501])
def test_the_spread_is_what_pandas_describes(n):
    x = np.sort(np.random.default_rng(n).normal(-3, 40, n).round(2))
    assert [*spread(x)] == pytest.approx([*pd.Series(x).describe().iloc[1:]], nan_ok=True)
    check_arithmetic(spread_working(x))


def test_numbers_close_together_are_written_apart():
    texts = spread(1000 + np.arange(1, 10) / 1e4).written()
    assert (texts["Q1"], texts["Median"], texts["Q3"]) == ("1000.0003", "1000.0005", "1000.0007")


def test_whiskers_end_on_values_and_a_value_on_a_fence_is_within_it():
    found = box(np.array([-9, 0.1, 0.2, 0.2, 0.3, 0.3, 0.4, 0.7, 0.71]))
    assert found.quartiles == (0.2, 0.3, 0.4)
    assert found.whiskers == (0.1, 0.7)
    assert found.outliers.tolist() == [-9, 0.71]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", ["a", "b", "c"])
def test_each_bar_holds_the_rows_that_its_name_says(seed, name):
    frame, file = made(seed)
    table = read(file)
    split = split_by(table, "class", SETTINGS)
    names, counts, _ = tally(variable(table, name), split, 20)
    for bar, row in zip(names, counts, strict=True):
        if name == "c":
            inside = frame[name] == bar
        else:
            low, high = map(float, bar.replace("−", "-").split(" to under "))
            inside = frame[name].between(low, high, "left")
        classes = frame["class"].fillna("(gap)")[inside].value_counts()
        assert row.tolist() == [classes.get(group.name, 0) for group in split.groups]
    assert counts.sum() == frame[name].count()


def test_a_decimal_on_an_edge_starts_its_bar():
    table = read(File("t.csv", b"v\n" + "\n".join(str(i / 10) for i in range(-9, 10)).encode()))
    counts = tally(variable(table, "v"), split_by(table, "", SETTINGS), 20).counts
    assert counts.ravel().tolist() == [1] * 19


@pytest.mark.parametrize("seed", SEEDS)
def test_each_measure_and_its_p_agree_with_scipy(seed):
    frame, file = made(seed)
    numbers, mixed = frame[["a", "b"]].dropna(), frame[["a", "c"]].dropna()
    for measure, test in (("kind", stats.pearsonr), ("rank", stats.spearmanr)):
        ours = measured(file, ["a", "b"], measure)
        assert (ours.value, ours.p) == pytest.approx(tuple(test(numbers["a"], numbers["b"])))
        assert ours.n == len(numbers)

    anova = stats.f_oneway(*(part for _, part in mixed.groupby("c")["a"]))
    eta = mixed.groupby("c")["a"].transform("mean").corr(mixed["a"])
    for pair in (["a", "c"], ["c", "a"]):
        ours = measured(file, pair, "kind")
        assert (ours.value, ours.p) == pytest.approx((eta, anova.pvalue))

    counts, ours = pd.crosstab(frame["c"], frame["class"]), measured(file, ["c", "class"], "kind")
    assert ours.value == pytest.approx(stats.contingency.association(counts.to_numpy()))
    assert ours.p == pytest.approx(stats.chi2_contingency(counts, correction=False).pvalue)


@pytest.mark.parametrize("seed", SEEDS)
def test_symmetric_uncertainty_is_scikit_learn_s_normalised_information(seed, reference):
    score = reference("sklearn.metrics").normalized_mutual_info_score
    rng = np.random.default_rng(seed)
    x = rng.normal(size=200)
    codes = (np.abs(x) + rng.random(200)).clip(0, 2).astype(int)
    columns = [Variable("x", x), Variable("c", codes.astype(float), list("abc"))]
    ours = dependences(columns, "information")[0, 1]
    assert ours.value == pytest.approx(score(pd.qcut(x, BINS, labels=False), codes))


@pytest.mark.parametrize("measure", MEASURES)
def test_a_calculator_agrees_with_every_pair(measure):
    table = read(made(1)[1])
    names = ["a", "b"] if MEASURES[measure].ranked else list(table.kinds)
    found = dependences([variable(table, name) for name in names], measure)
    check_arithmetic([line for pair in found.values() for line in dependence_working(pair)])


@pytest.mark.parametrize(
    ("measure", "link", "metric"),
    [("kind", "", "r"), ("information", f"&count={BINS}&method=frequency", "mutual_information")],
)
def test_the_correlation_lesson_gives_the_same_number(measure, link, metric):
    from stepmine.lessons.run import Run

    file = made(2)[1]
    run = Run.of(Experiment.of("lesson=correlation&data=upload&features=a,b" + link, file))
    ours = measured(file, ["a", "b"], measure)
    value = ours.value if metric == "r" else ours.terms[0] + ours.terms[1] - ours.terms[2]
    assert run.outcome.metrics[metric] == pytest.approx(value)


def test_the_summary_is_a_plain_table():
    table = read(File("t.csv", b"v,c,when\n1,x,2020-01-03\n2,y,2020-01-01\n,x,2020-01-09\n7,x,\n"))
    assert summary_table(table, "c") == [
        ["Column", "Kind", "Gaps", "Mean", "Deviation", "Q1", "Median", "Q3", "Values"],
        ["v", "number", "1", "3.333", "3.215", "1.5", "2", "4.5", "1 to 7"],
        ["c", "category, target", "0", "", "", "", "", "", "“x” and “y” (2 different)"],
        ["when", "date", "1", "", "", "", "", "", "2020-01-01 to 2020-01-09"],
    ]


def test_the_account_of_preparation_has_the_training_rows_numbers(reference):
    frame, file = made(3)
    link = "lesson=knn&data=upload&target=class&scale=standard&bins=b:2&bin_names=b:few|many"
    data = Experiment.of(link, file).prepared().data
    done = {row[0]: row[2:] for row in preparation.preparation_table(read(file), data)}
    used = frame.iloc[data.rows]
    train = used[data.train]
    median = train["a"].median()
    scaler = reference("sklearn.preprocessing").StandardScaler().fit(train[["a"]].fillna(median))
    assert done["a"][0] == (
        f"Filled {used['a'].isna().sum()} gaps with the median, {median:g}. "
        f"Scaled as (x − {scaler.mean_[0]:g}) / {scaler.scale_[0]:g}."
    )
    after = scaler.transform(used[["a"]].fillna(median))[:, 0]
    assert preparation.prepared(data, "a").values == pytest.approx(after)
    check_arithmetic(preparation.scaling_working(data, "a", 3))
    assert done["b"][0].startswith("Cut into 2 bins. Filled")
    assert f"commonest value, “{train['c'].mode()[0]}”" in done["c"][0]
    assert done["class"] == ["The target.", "2 classes: “no” and “yes”"]
