"""Baskets and graphs, however they are written down."""

import io

import pandas as pd
import pytest

from algos import BadInput
from stepmine.data.files import File, read
from stepmine.lessons.experiment import Experiment

BASKETS = [
    ["milk", "rye bread"],
    ["eggs"],
    ["eggs", "jam", "milk"],
    ["jam", "rye bread", "milk", "tea"],
    ["tea", "eggs"],
]
ITEMS = sorted({item for basket in BASKETS for item in basket})
LINKS = [("A", "B"), ("A", "C"), ("B", "C"), ("C", "A"), ("D", "C")]


def lines(rows, mark=",", head="", end="\n"):
    return head + end.join(mark.join(map(str, row)) for row in rows) + end


def workbook(rows):
    pd.DataFrame(map(pd.Series, rows)).to_excel(saved := io.BytesIO(), header=False, index=False)
    return saved.getvalue()


def content(lesson, data):
    file = File("mine", data if isinstance(data, bytes) else data.encode())
    return Experiment.of({"lesson": lesson, "data": "upload"}, file).prepared().data.content


def ticked(yes, no):
    return lines(
        [ITEMS, *([yes if item in basket else no for item in ITEMS] for basket in BASKETS)]
    )


NAMED = [[f"T{i}", *basket] for i, basket in enumerate(BASKETS)]
PAIRS = [[i + 100, item] for i, basket in enumerate(BASKETS) for item in basket]
BASKET_FILES = {
    "commas": lines(BASKETS),
    "spaced": lines(BASKETS, ", ", end="\r\n"),
    "semicolons": lines(BASKETS, ";"),
    "tabs and empty lines": lines(BASKETS, "\t", end="\n\n"),
    "a title": lines(BASKETS, head="Sales of week 3\n\n"),
    "Excel's first line": lines(BASKETS, ";", "sep=;\n"),
    "letter case": lines(BASKETS).replace("jam,rye", "JAM,rye"),
    "spellings": lines(BASKETS).replace("jam,rye bread,milk", "ｊａｍ,rye  bread,milk."),
    "padded": lines([[*b, "", "", ""][:4] for b in BASKETS], head="Item 1,Item 2,Item 3,Item 4\n"),
    "named": lines(NAMED, head="TID,Items\n"),
    "in one cell": lines([[t, f'"{", ".join(b)}"'] for t, *b in NAMED], head="TID,Items\n"),
    "pairs": lines(PAIRS, head="transaction,item\n"),
    "pairs with more": lines([[*p, 2.5] for p in PAIRS], ";", "InvoiceNo;Description;Price\n"),
    "ones": ticked(1, 0),
    "ticks": ticked("x", ""),
    "truths": ticked(True, False),
    "a workbook": workbook(BASKETS),
}
MATRIX = [[int((a, b) in LINKS) for b in "ABCD"] for a in "ABCD"]
GRAPH_FILES = {
    "bare": lines(LINKS),
    "headed": lines(LINKS, ";", "Source;Target\n"),
    "other names": lines(LINKS, head="fan,idol\n"),
    "comments": lines(LINKS, "\t", "# A crawl\n# FromNodeId\tToNodeId\n"),
    "spaces": lines(LINKS, " "),
    "arrows": lines(LINKS, " -> "),
    "a title": lines(LINKS, head="Our pages\n\nfrom,to\n"),
    "repeats": lines(LINKS + LINKS[:2]),
    "weights": lines([(*link, 1) for link in LINKS], head="from,to,weight\n"),
    "a total": lines([*((*link, 1) for link in LINKS), ("Total", "", 5)], head="from,to,weight\n"),
    "a matrix": lines(
        [[a, *row] for a, row in zip("ABCD", MATRIX, strict=True)], head=",A,B,C,D\n"
    ),
    "a matrix named above": lines(MATRIX, head="A,B,C,D\n"),
    "a workbook": workbook(LINKS),
}


@pytest.mark.parametrize("form", BASKET_FILES)
def test_baskets_are_the_same_however_they_are_written(form):
    holds, _, items = content("apriori", BASKET_FILES[form])
    found = [
        {item for item, held in zip(items, row, strict=True) if held} for row in holds.toarray()
    ]
    assert found == list(map(set, BASKETS))


@pytest.mark.parametrize("form", GRAPH_FILES)
def test_a_graph_is_the_same_however_it_is_written(form):
    weights, names = content("pagerank", GRAPH_FILES[form])
    assert (names, weights.toarray().tolist()) == (list("ABCD"), MATRIX)


@pytest.mark.parametrize(
    "head", ["target,source", "to,from,weight", "weight,to,from", "day,Cited,Citing,weight"]
)
def test_a_link_goes_the_way_that_its_columns_are_named(head):
    rows = [
        [{"target": b, "to": b, "Cited": b, "weight": 1, "day": "Mon"}.get(n, a) for n in names]
        for names in [head.split(",")]
        for a, b in LINKS
    ]
    weights, names = content("pagerank", lines(rows, head=head + "\n"))
    assert (names, weights.toarray().tolist()) == (list("ABCD"), MATRIX)


def test_a_node_is_the_same_however_it_is_spelt():
    assert content("pagerank", "from,to\nZoë,Ann\nann.,Zoe\u0308\n").names == ["Zoë", "Ann"]


def test_numbered_items_and_nodes():
    assert content("apriori", "1 2 5\n2 4\n2 3\n1 2 4\n1 10\n").items == [
        "1",
        "2",
        "3",
        "4",
        "5",
        "10",
    ]
    assert content("pagerank", lines(MATRIX, " ")).weights.toarray().tolist() == MATRIX
    assert content("pagerank", "0 1\n1 2\n2 0\n").names == ["0", "1", "2"]


def test_a_table_of_categories_gives_attribute_and_value():
    found = content("apriori", "sky,wind\nsun,low\nrain,low\nsun,high\nrain,high\n")
    assert found.items == ["sky = rain", "sky = sun", "wind = high", "wind = low"]


def test_plain_baskets_are_known_without_a_lesson():
    assert read(File("mine", lines(BASKETS).encode())).layout == "baskets"


@pytest.mark.parametrize(
    ("lesson", "text", "said"),
    [
        ("apriori", "x,y\n1.5,2.5\n2.5,0.5\n", "has no items"),
        ("apriori", "basket,item\n1,\n1,\n2,\n", "is empty"),
        ("pagerank", "from,to,weight\na,b,-1\n", "from 0 up"),
        ("pagerank", "a,b,c,d\n1,2,3,4\n", "needs a graph"),
        ("tfidf", "x,y\n1,2\n3,4\n", "column of text"),
    ],
)
def test_other_data_is_refused_with_what_is_needed(lesson, text, said):
    with pytest.raises(BadInput, match=said):
        content(lesson, text)
