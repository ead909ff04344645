import numpy as np
import pandas as pd
import pytest

from algos import BadInput
from stepmine.data.files import File
from stepmine.lessons.experiment import Experiment

AGES = np.random.default_rng(0).integers(0, 13, 201)
FILE = File("a.csv", ("age,x\n" + "".join(f"{a},{i % 7}.5\n" for i, a in enumerate(AGES))).encode())


def experiment(settings, file=FILE):
    return Experiment.of(f"lesson=kmeans&data=upload&k=2&{settings}", file)


def prepared(settings, file=FILE):
    return experiment(settings, file).prepared().data


@pytest.mark.parametrize("closed", ["right", "left"])
@pytest.mark.parametrize("by", ["width", "frequency"])
def test_rows_and_new_cases_fall_in_the_bins_that_pandas_gives(by, closed):
    data = prepared(f"bins=age:4&bin_by={by}&bin_closed={closed}&bin_names=age:a|b|c|d")
    cuts = [3, 6, 9] if by == "width" else np.quantile(AGES, [0.25, 0.5, 0.75])
    assert np.isin(cuts, AGES).all()
    expected = pd.cut(AGES, [-np.inf, *cuts, np.inf], right=closed == "right", labels=list("abcd"))
    assert data.raw[:, 0].tolist() == expected.codes.tolist()
    cases = (data.encoding.encode([("age", str(age))]) for age in AGES)
    assert [data.encoding.decode(x)["age"] for x in cases] == list(expected)


def test_bins_are_closed_on_the_right_unless_asked_and_their_names_say_which():
    link = "bins=age:3&bin_by=width"
    assert prepared(link).encoding.levels[0] == ["≤ 4", "4 to 8", "> 8"]
    assert prepared(link + "&bin_closed=left").encoding.levels[0] == ["< 4", "4 to under 8", "≥ 8"]
    named = prepared(link + "&bin_names=AGE:low | mid|high")
    assert "“age” is cut into “low” (≤ 4), “mid” (4 to 8), “high” (> 8)." in named.notes


@pytest.mark.parametrize("closed", ["right", "left"])
@pytest.mark.parametrize("start", [0, 1, -3, 7])
def test_a_decimal_on_a_cut_is_on_it_despite_rounding(start, closed):
    file = File("a.csv", ("v\n" + "".join(f"{(start + i) / 10}\n" for i in range(11))).encode())
    found = prepared(f"bins=v:10&bin_by=width&bin_closed={closed}", file).raw[:, 0].tolist()
    assert found == ([0, *range(10)] if closed == "right" else [*range(10), 9])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("bins=age:3&bin_names=age:a|b", "3 bins but has 2 bin names"),
        ("bin_names=age:a|b", "has bin names but no bins"),
        *((f"bins=age:2&bin_names=age:{n}", "differ and are not") for n in ("a|A", "1|2", "a|")),
    ],
)
def test_unfit_names_are_refused(settings, message):
    with pytest.raises(BadInput, match=message):
        prepared(settings)


def test_names_go_with_their_bins():
    named = experiment("bins=age:2,x:2&bin_names=age:a|b,x:c|d")
    assert named.changed({"bins": "x:2"}).link["bin_names"] == "x:c|d"
    assert "bin_names" not in named.changed({"data": "iris"}).link
