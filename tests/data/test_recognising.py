"""Each rule on a column's values, and the ordinary columns that it must leave alone."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from stepmine.data.files import File, read
from stepmine.data.options import Options
from stepmine.data.roles import Needs, choose_target

CASES = Path(__file__).parents[1] / "cases"
RNG = np.random.default_rng(0)
N = 200


def case(name, **options):
    return read(File.at(CASES / name), Options(**options))


def table(text, **options):
    return read(File("f", text.encode()), Options(**options))


def among_others(values, name="v", first=True):
    rng = np.random.default_rng(1)
    others = {other: rng.normal(size=len(values)).round(2) for other in "pq"}
    columns = {name: values} | others if first else others | {name: values}
    return table(pd.DataFrame(columns).to_csv(index=False))


ORDINARY = {
    "years": np.arange(1950, 2020),
    "years from 2001": np.arange(2001, 2025),
    "years of a panel": np.repeat(np.arange(1901, 1961), 3),
    "house prices": RNG.integers(200, 990, N) * 1000,
    "prices in millions": RNG.integers(1000, 9000, N) * 1000,
    "exact prices": RNG.integers(100_000, 999_999, N),
    "prices that end in 9": RNG.choice([49, 99, 149, 199, 299, 999], N),
    "prices with cents": RNG.choice([4.99, 9.99, 19.99, 99.99], N),
    "a price list": RNG.choice([19_990, 19_995, 20_500, 20_499], N),
    "salaries": RNG.integers(20_000, 99_999, N),
    "populations": RNG.lognormal(15, 1.5, N).astype(int),
    "counts": RNG.poisson(3, N),
    "counts with a long tail": np.r_[RNG.geometric(0.1, N), 99, 99],
    "ages": np.r_[RNG.integers(18, 80, N), 99, 99],
    "one of each age": np.arange(18, 80),
    "sorted ages": np.sort(RNG.integers(0, 45, 5 * N)),
    "a true outlier": np.r_[RNG.integers(10, 20, N), 999],
    "a repeated outlier": np.r_[RNG.integers(10, 20, N), 5000, 5000],
    "repeated zeros": np.r_[RNG.integers(60, 90, N), np.zeros(30, int)],
    "a top-coded value": np.minimum(RNG.integers(50_000, 600_000, N), 500_001),
    "a capped long tail": np.r_[np.zeros(N, int), RNG.integers(500, 20_000, 30), 99_999, 99_999],
    "sorted heights": np.sort(RNG.normal(170, 6, N).astype(int)),
    "air pressure": RNG.normal(101_325, 20, N).astype(int),
    "air pressure on a hill": RNG.normal(95_325, 12, N).astype(int),
    "wavelengths": np.arange(400, 700),
    "temperatures": np.r_[RNG.integers(-8, 30, N), -9, -9],
    "a scale from -1": RNG.integers(-1, 6, N),
    "a lost stake or a win": np.where(np.arange(N) % 2, -1, np.arange(N) / 40),
    "signs": RNG.choice([-1, 1], N),
    "losses": np.r_[RNG.integers(-150, 400, N), -200, -200],
    "hand-sized marks": [61, 65, 70, 99, 99, 68],
    "hand-sized populations": [8336817, 3979576, 2693976, 2320268, 1680992, 1584064],
    "hand-sized points": [1, 2, 3, 4, 5, 100, 100],
    "hand-sized steps": [1, 2, 3, 4, 5, 6, 7, 8],
    "a constant with a stray gap": [1] * 50 + [np.nan],
    "a year with gaps": [2020, np.nan] * 20,
}


@pytest.mark.parametrize("first", [True, False])
@pytest.mark.parametrize("name", ORDINARY)
def test_an_ordinary_column_is_left_alone(name, first):
    got = among_others(ORDINARY[name], first=first)
    assert (got.kinds["v"], got.notes) == ("number", ())
    np.testing.assert_array_equal(got.frame["v"], ORDINARY[name])


def test_coordinates_and_a_total_that_follows_its_cause_are_not_ids():
    north, east = RNG.integers(5_300_000, 5_400_000, N), RNG.integers(400_000, 500_000, N)
    area = RNG.integers(100, 400, N)
    for columns in ({"n": north, "e": east}, {"price": area * 9000 + east, "area": area}):
        assert set(table(pd.DataFrame(columns).to_csv(index=False)).kinds.values()) == {"number"}


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("学籍", RNG.permutation(np.arange(20_230_001, 20_230_041))),
        ("Cliente", RNG.integers(10**7, 10**8, N)),
        ("Kundennummer", RNG.integers(10**4, 10**5, 12)),
        ("Öğrenci", np.arange(1001, 1013)),
        ("Paciente", np.repeat(np.arange(101, 121), 3)),
        ("Sujet", np.repeat(np.arange(1, 41), 4)),
        ("Proband", np.repeat([f"P{i:03}" for i in range(20)], 3)),
        ("Fall", RNG.permutation(np.arange(1, 61))),
    ],
)
def test_ids_are_known_by_their_values(name, values):
    assert among_others(values, name).kinds[name] == "id"


@pytest.mark.parametrize("name", ["student-numbers.csv", "unnamed-id.csv", "repeated-id.csv"])
def test_only_the_first_column_is_an_id(name):
    got = case(name)
    assert got.of_kind("id") == list(got.kinds)[:1]


def test_an_id_of_a_few_large_groups_is_a_category():
    assert among_others(RNG.integers(1, 8, N), "store_id").kinds["store_id"] == "category"


def test_postcodes_are_categories_by_value_or_by_name():
    assert case("zip.csv").frame["zip"].cat.categories.tolist() == ["98004", "98052", "98178"]
    assert among_others(case("zip.csv").cells["zip"].tolist()).kinds["v"] == "category"
    assert (
        among_others(RNG.choice([2000, 3141, 6010], N), "Postcode").kinds["Postcode"] == "category"
    )
    assert among_others(RNG.integers(10**4, 10**5, N), "ZIP code").kinds["ZIP code"] == "id"


def test_a_repeated_code_far_outside_is_a_gap():
    got = case("sentinel.csv")
    assert got.frame.isna().sum().tolist() == [2, 2, 2]
    assert got.frame["temp"].mean() == pytest.approx(13.275)


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        (RNG.integers(18, 90, N), [999, 999]),
        (RNG.integers(1, 6, N), [98, 99, 99]),
        (RNG.integers(1, 6, N), [-9, -9, -8]),
        (RNG.integers(18, 90, N), [-1, -1]),
        (RNG.integers(2, 1500, N), [-200, -200]),
        (RNG.integers(0, 2, N), [-9, -9]),
        (RNG.integers(150, 200, N), [-1, -1]),
        (RNG.integers(0, 90_000, N), [-999, -999]),
        (RNG.normal(5, 8, N).round(1), [-99.9, -99.9, 9999, 9999]),
        (RNG.exponential(3, N).round(1), [999.9, 999.9]),
    ],
)
def test_codes_of_other_shapes(values, codes):
    got = among_others(np.r_[values, codes])
    np.testing.assert_array_equal(got.frame["v"], np.r_[values, [np.nan] * len(codes)])


def test_a_code_that_is_plain_in_one_column_is_a_gap_in_the_others():
    rows = [f"{10 + i},{100 * i},{i - 4}" for i in range(9)] + ["-200,-200,1", "-200,5,-200"]
    assert table("a,b,c\n" + "\n".join(rows)).frame.isna().sum().tolist() == [2, 1, 1]


def test_a_matrix_keeps_its_numbers():
    got = table(",a,b,c,d\na,0,1,2,999\nb,1,0,3,999\nc,2,3,0,1\nd,999,999,1,0\n")
    assert (got.guesses["layout"], got.frame["d"].tolist()) == ("distances", [999, 999, 1, 0])


def test_one_value_and_blanks_is_a_tick_box():
    assert case("ticks.csv").frame["tea"].tolist() == ["Tea", "not ticked"] * 5
    assert case("ticks.arff").frame["figs"].tolist() == ["t", "not ticked"] * 3
    assert table("a,b\n1,5\n,6\n1,7\n,8\n").frame["a"].tolist() == [1, 0, 1, 0]


def test_a_lone_remark_and_the_viewers_own_gaps_are_no_ticks():
    assert table("a,b\n1,\n2,late\n3,\n4,\n").frame["b"].count() == 1
    assert table("a,b\n1,0\n2,1\n3,0\n4,1\n", missing=("0",)).frame["b"].count() == 2


def test_na_is_a_value_among_codes():
    assert case("na-region.csv").frame["region"].tolist().count("NA") == 3


@pytest.mark.parametrize(
    "text",
    [
        "a,b\nM,1\nF,2\nNA,3\nM,4\n",
        "a,b\nYES,1\nNO,2\nNA,3\nNO,4\n",
        "a,b\nred,1\nblue,2\nNA,3\nred,4\n",
        "a,b\nCA,1\nNY,NA\nNA,3\nCA,4\n",
    ],
)
def test_na_is_a_gap_among_words_and_where_the_file_uses_it_so(text):
    assert table(text).frame["a"].isna().tolist() == [False, False, True, False]
    assert table(text, present=("NA",)).frame["a"][2] == "NA"


def test_declared_values_are_neither_gaps_nor_merged():
    got = case("declared-values.arff").frame
    assert got["c"].tolist() == ["NA", "EU", "Asia", "NA", "null"]
    assert got["class"].tolist() == ["Good", "good", "bad", "good", "Good"]


def guess(got, task):
    return choose_target(got, Needs(task), "", [], [])


def test_the_guessed_class():
    assert guess(case("target-first.csv"), "classify") == "fruit"
    assert guess(table("sex,w,ill\nf,1.5,0\nf,2.5,1\nm,3.5,0\nm,4.5,1\n"), "classify") == "ill"
    assert guess(table("w,k,site\n1.5,a,x\n2.5,b,x\n3.5,a,x\n4.5,b,x\n"), "classify") == "k"


def test_an_empty_column_is_never_the_target():
    assert guess(case("empty-target.arff"), "regress") == "b"
    unlabelled = "@relation r\n@attribute k {a,b}\n@attribute class {x,y}\n@data\na,?\nb,?\n"
    assert guess(table(unlabelled), "classify") == "k"


@pytest.mark.parametrize(
    ("last", "target"),
    [
        (RNG.binomial(8, 0.6, N), "v"),
        (RNG.integers(2007, 2015, N), "q"),
        (RNG.integers(0, 2, N), "q"),
        (np.arange(N) % 30 + 1, "q"),
    ],
)
def test_a_closing_score_is_regressed_on_but_no_year_flag_or_day(last, target):
    assert guess(among_others(last, first=False), "regress") == target


@pytest.mark.parametrize(
    "text",
    [
        "a\tb\ncontinuous\tcontinuous\n\t\n1\t5\n?\t6\n1\t7\n?\t8\n",
        "@relation r\n@attribute a numeric\n@attribute b numeric\n@data\n1,5\n?,6\n1,7\n?,8\n",
    ],
)
def test_a_declared_number_is_no_tick_box(text):
    np.testing.assert_equal(table(text).numbers["a"], [1, np.nan, 1, np.nan])


@pytest.mark.parametrize(
    ("name", "first", "kind"),
    [
        *((name, 45_100, "date") for name in ("joined", "OrderDate", "created_at", "DOB")),
        *((name, 45_100, "number") for name in ("salary", "update", "spend", "visits per month")),
        ("joined", 1990, "number"),
        ("start", 70_000, "number"),
    ],
)
def test_a_spreadsheet_s_days_under_a_date_like_name_are_dates(name, first, kind):
    text = f"x,{name}\n" + "".join(f"{i % 3}.5,{first + i * 7 % 20}\n" for i in range(8))
    got = table(text)
    assert got.kinds[name] == kind
    assert [note.changes for note in got.notes] == [{"data.kinds": f"{name}:number"}] * (
        kind == "date"
    )
    assert table(text, kinds=((name, "number"),)).numbers[name][0] == first
