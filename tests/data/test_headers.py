"""Which rows name the columns, and what a format declares there."""

import pandas as pd
import pytest

from tests.data.reading import case, table, undone

NAMED = {
    "survey-response-row.csv": (6, ["RespondentID", "Do you cycle?", "Do you swim?", "Gender"]),
    "survey-two-headers.csv": (
        6,
        [
            "RespondentID",
            "Do you cycle?",
            "Which do you own?: Bike",
            "Which do you own?: Car",
            "Gender",
        ],
    ),
    "years-with-flags.tsv": (6, ["unit,geo\\time", "2011", "2012", "2013", "2014", "2015"]),
    "r-one-column.csv": (5, ["column_1", "x"]),
}


@pytest.mark.parametrize("name", NAMED)
def test_rows_and_names(name):
    got = table(case(name))
    assert (len(got), list(got.kinds)) == NAMED[name]


@pytest.mark.parametrize(
    ("head", "names"),
    [
        ("id,Age,Score,Rank\n,Response,Open-Ended Response,Response", "id|Age|Score|Rank"),
        ("id,Rate these,,Age\n,Tea,Coffee,Response", "id|Rate these: Tea|Rate these: Coffee|Age"),
        ("Sepal,,Petal,\nlong,wide,long,wide", "Sepal: long|Sepal: wide|Petal: long|Petal: wide"),
        ("A,A,B,B\nx,y,x,y", "A: x|A: y|B: x|B: y"),
        ("id,Size,,Age\nid,long,wide,Age", "id|Size: long|Size: wide|Age"),
        ("Land,Men,,Age\n,2019,2020,", "Land|Men: 2019|Men: 2020|Age"),
        (",v,v,w\n,low,top,low\nk,,,", "k|v: low|v: top|w"),
        ("id,Q1,Q2,Q3\nid,Age?,Height?,Pets?", "id|Age?|Height?|Pets?"),
        ("a,b,c,d\nnumeric,numeric,numeric,numeric", "a|b|c|d"),
        ("a,b,c,d\n,cm,cm,kg", "a|b|c|d"),
        ("Sepal,,Petal,\na,b,c,d", "a|b|c|d"),
        ("Our survey,,,\na,a,b,c", "a|a_2|b|c"),
        ("a,2020,2010,1995", "a|2020|2010|1995"),
    ],
)
def test_names_over_numbers(head, names):
    got = table(head + "\n7,1.5,2,3\n4,2.5,1,8\n9,0.5,6,2\n3,1.5,4,4\n")
    assert (len(got), "|".join(got.kinds)) == (4, names)


@pytest.mark.parametrize(
    "text",
    [
        "id,tea,milk\n,Yes,Yes\n2,Yes,No\n3,No,Yes\n4,No,No\n",
        "id,tea,milk\n1,Maybe,Maybe\n2,Yes,No\n3,No,Yes\n4,No,No\n",
        "name,from,to\n,Oslo,Rome\nBo,Bern,Riga\nCy,Kyiv,Lima\nDi,Doha,Suva\n",
        "1990,1995,2003\n1971,1999,2001\n1980,1985,2011\n1966,1990,1992\n",
        "1850,1900,2010\n1700,2300,1500\n2150,1750,1600\n2400,1650,2250\n",
    ],
)
def test_a_first_row_of_data_stays_data(text):
    assert len(table(text)) == 4


def test_a_survey_whose_ids_were_deleted():
    assert len(table("Tea,Milk\nResponse,Response\nYes,No\nNo,No\nNo,Yes\n")) == 3


def test_one_column_as_pandas_writes_it():
    for name in (None, "x"):
        got = table(pd.Series([2.5, 1.5, 4], name=name).to_csv())
        assert got.frame[name or "0"].tolist() == [2.5, 1.5, 4]
        assert got.kinds["column_1"] == "id"


def test_each_choice_of_header_can_be_undone():
    assert len(undone(case("survey-two-headers.csv"), "taken from lines 1 to 2")) == 7
    assert len(undone("Title\na,b\n1,2\n3,5\n", "above the table")) == 4
    assert len(undone("a,b\ncm,kg\n1,2\n3,5\n", "under the header")) == 3
    assert list(undone("7,2\n1,2\n3,5\n", "No header").kinds) == ["7", "2"]
    assert "C#x" in undone(case("one-row-header.tab"), "Orange").kinds


@pytest.mark.parametrize(
    ("name", "kinds", "target"),
    [
        ("listed-values.tab", "a:category b:category k:category", "k"),
        ("one-row-header.tab", "x:number y:number name:id junk:id kind:category", "kind"),
        ("two-row-header.tab", "x:number y:number k:category", None),
    ],
)
def test_oranges_headers(name, kinds, target):
    got = table(case(name))
    assert (len(got), got.target) == (20, target)
    assert " ".join(map(":".join, got.kinds.items())) == kinds


def test_oranges_second_row_may_give_roles_too():
    got = table("x\tn\tk\nC\tmC\tcD\n1.5\t7\t0\n2.5\t3\t1\n")
    assert (got.kinds, got.target) == ({"x": "number", "n": "id", "k": "category"}, "k")


@pytest.mark.parametrize(
    "text",
    [
        "size\tname\ns\tAnn Lee\nm\tBo Li\nl\tCy Wu\n",
        "q1\tq2\nc\td\na\tb\nb\td\n",
        "q1,q2\nd,d\na,b\nb,a\n",
        "C#\tF#\n1\t2\n3\t5\n4\t1\n",
        "from\tto\nNew York\tSan Diego\nOslo\tRome\nYork\tLima\n",
    ],
)
def test_short_codes_and_phrases_are_not_oranges(text):
    got = table(text)
    assert (len(got), got.notes) == (3, ())


def test_flags_beside_numbers():
    got = table(case("years-with-flags.tsv"))
    assert got.frame["2011"].mean() == pytest.approx(44.6)
    assert got.frame["2013"].tolist() == [44, 61, 23, 80, 55, 38]
    assert got.cells["2013"][0] == "44 b"
    assert undone(case("years-with-flags.tsv"), "“44 b” is 44").kinds["2013"] != "number"
    marked = table("v\tw\n1.5*\t:\n2[1]\t: c\n3 (p)\t:\n4\t7\n").frame
    assert marked.fillna(0).to_numpy().tolist() == [[1.5, 0], [2, 0], [3, 0], [4, 7]]


@pytest.mark.parametrize(
    "cells", ["5 b|5 c|6 b|6 c", "5|5 a|5 b|6 a", "3*|4*|5*|2*", "5 m|7 k|2|9 m"]
)
def test_classes_stars_and_multiples_are_not_flags(cells):
    got = table("x,v\n" + "".join(f"0.5,{cell}\n" for cell in cells.split("|")))
    assert got.frame["v"].tolist() == cells.split("|")


def test_a_listed_value_may_hold_a_space():
    got = table("a\tk\nd\tnot\\ sure Not\\ sure\n\tclass\nx\tnot sure\ny\tNot sure\n")
    assert got.frame["k"].tolist() == ["not sure", "Not sure"]
