"""ARFF, JSON, encodings, matrices, documents and quoted text, and the download of each."""

import csv
import io
import json

import numpy as np
import pandas as pd
import pytest

from stepmine.data.files import File
from stepmine.data.matrices import dissimilarities
from stepmine.data.notes import Ambiguous
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.run import Run
from stepmine.runs.download import labelled_csv
from tests.data.reading import case, chosen, table, undone


def test_arff_weights_and_comments():
    got = table(case("instance-weights.arff"))
    assert got.frame["y"].tolist() == [2, 3, 1]
    assert "weights of 2 rows are ignored" in got.notes[0]
    assert table(case("sparse-comment.arff")).frame["y"].tolist() == [2, 0, 4]
    head = "@relation r\n@attribute x numeric\n@attribute s string\n@data\n"
    got = table(head + "{0 1,1 '5% {2}'}, {3} % 0 9\n2,'a,{4}'\n")
    assert got.frame.to_numpy().tolist() == [[1, "5% {2}"], [2, "a,{4}"]]


def test_a_legacy_encoding_is_stated_with_another():
    assert table(case("pounds.csv")).frame["price"].tolist() == [12, 15, 17, 19, 29]
    assert undone(case("pounds.csv"), "encoding is a guess").cells["price"][0] == "Ł12"
    polish = "miasto,x\nŁódź,1\nKraków,2\nGdańsk,3\nŁ. Nowak,4\n"
    assert table(polish.encode("cp1250")).cells["miasto"][0] == "Łódź"
    assert not table(polish).notes
    assert not table(polish.encode("cp1250"), encoding="cp1250").notes


FRAME = pd.DataFrame(
    {
        "x": [1.5, 3, 4],
        "kind": ["p", "q", "p"],
        "when": pd.to_datetime(["1965-01-01", "2024-01-05", "2024-02-29"]),
        "seen": pd.to_datetime(["2024-01-05 10:00:07"] * 3),
    },
    index=["a", "b", "c"],
)


@pytest.mark.filterwarnings("ignore:'epoch' date format")
@pytest.mark.parametrize("orient", ["columns", "index", "split"])
def test_json_as_pandas_writes_it(orient):
    text = FRAME.to_json(orient=orient, date_format="epoch")
    got = table(text)
    assert list(got.kinds.values()) == ["id", "number", "category", "date", "date"]
    assert got.cells["column_1"].tolist() == ["a", "b", "c"]
    for name in ("when", "seen"):
        assert pd.to_datetime(got.frame[name]).tolist() == FRAME[name].tolist()
    assert undone(text, "“seen” is read as dates").frame["seen"][0] == 1704448807000


def test_json_that_can_be_read_in_two_ways():
    assert table(case("named-rows.json")).frame["y"].tolist() == [2, 5, 1]
    assert undone(case("named-rows.json"), "per column").frame["b"].tolist() == [3, 5]
    assert table('{"meta": {"v": 1}, "data": {"x": [1, 2, 3]}}').frame["x"].tolist() == [1, 2, 3]
    graph = json.dumps({"nodes": [{"n": 1}, {"n": 2}], "links": [{"to": 1}] * 3})
    assert (len(table(graph)), len(undone(graph, "“links”"))) == (3, 2)


@pytest.mark.parametrize("values", [[1.7e12, 2.1e12, 1.4e12], [1712345678901, 1812345678902, 9e11]])
def test_large_sums_in_json_are_not_dates(values):
    assert table(json.dumps([{"gdp": int(value)} for value in values])).kinds == {"gdp": "number"}


def test_a_slip_in_a_matrix_is_named():
    with pytest.raises(Ambiguous, match="not symmetric between “D” and “E”") as asked:
        table(case("mistyped-matrix.csv"))
    assert chosen(case("mistyped-matrix.csv"), asked.value.choices[0][1]).frame.shape == (5, 6)


@pytest.mark.parametrize("half", [np.tril, np.triu])
def test_a_triangle_of_zeros_is_unused(half):
    D = abs(np.subtract.outer(*[[0, 1, 4, 9]] * 2))
    text = pd.DataFrame(half(D), list("ABCD"), list("ABCD")).to_csv()
    assert np.array_equal(dissimilarities(table(text)), D)
    assert undone(text, "triangle of zeros").guesses["layout"] == "rows"


@pytest.mark.parametrize(
    "text",
    [
        ",A,B,C\nA,0,5,9\nB,2,0,4\nC,7,1,0\n",  # flows
        ",A,B,C\nA,50,0,0\nB,0,47,3\nC,0,2,48\n",  # a confusion matrix
        "x,y,z\n1,0,0\n1,1,0\n1,1,1\n",
        "x,y,z\n0,1,1\n1,0,1\n1,0,0\n",
    ],
)
def test_other_square_tables_are_rows(text):
    assert table(text).guesses["layout"] == "rows"


@pytest.mark.parametrize("layout", ["documents", "auto"])
def test_a_comma_in_every_document_is_punctuation(layout):
    got = table(case("reviews.txt"), layout=layout)
    assert got.frame["text"].tolist() == case("reviews.txt").decode().splitlines()


def test_documents_without_a_space_after_the_comma():
    assert table(case("reviews.txt").replace(b", ", b","), layout="documents").frame.shape == (8, 1)


def test_baskets_of_one_size_are_whole():
    assert table("milk,bread\ntea,milk\njam,tea\n", layout="documents").frame.shape == (3, 1)


@pytest.mark.parametrize("head", ["", "who,said\n", "id, review\n"])
@pytest.mark.parametrize("lead", ["7,", "spam, ", "Ann Lee,"])
def test_a_table_with_a_column_of_text_stays_a_table(head, lead):
    text = head + "".join(f"{lead}the {thing} was very good\n" for thing in ("tea", "jam", "ham"))
    assert len(table(text, layout="documents").kinds) == 2


@pytest.mark.parametrize("piece", ["word ", "a, b\n"])
def test_a_very_long_cell(piece):
    long = (piece * 28_000).strip()
    got = table(f'a,note,b\n1,"{long}",2\n3,short,4\n5,brief,7\n')
    assert (got.frame["b"].tolist(), got.cells["note"][0]) == ([2, 4, 7], long)


@pytest.mark.parametrize("mark", ",;\t")
def test_rows_padded_to_a_spreadsheets_width(mark):
    rows = ["a,b", "1,2", "3,", "5,7"]
    got = table("".join(row + "," * 16382 + "\n" for row in rows).replace(",", mark))
    assert got.frame.fillna(0).to_dict("list") == {"a": [1, 3, 5], "b": [2, 0, 7]}
    assert not got.notes


def download(content, separator=","):
    data = content.encode() if isinstance(content, str) else content
    done = Run.of(Experiment.of("lesson=em&k=2&data=upload", File("f", data)))
    text = labelled_csv(done.lesson.data, done.outcome).decode("utf-8-sig")
    return list(csv.reader(io.StringIO(text), delimiter=separator))[1:]


def test_quoted_text_downloads_as_written():
    assert [row[0] for row in download(case("quoted.csv"))] == ['x, "y"', " pad ", "a, ", "z"]
    rows = download('a,b\n" =1+1",1\n" -2",2\n"x", 4\n"y",7\n')
    assert [row[0] for row in rows] == ["' =1+1", " -2", "x", "y"]


@pytest.mark.parametrize(("own", "mark"), [(";", ","), (";", "."), ("\t", ",")])
def test_a_download_keeps_its_files_notation(own, mark):
    values = [f"{x}".replace(".", mark) for x in (1.5, 2.25, 3.5, 4.75, 5.5, 7.25)]
    rows = download(f"x{own}n\n" + "".join(f"{x}{own}1\n" for x in values), ";")
    assert [row[0] for row in rows] == values
    assert {*"".join(row[-1] for row in rows)} & {*",."} == {mark}


@pytest.mark.parametrize("mark", ";\t|")
def test_one_column_of_decimal_commas_among_words_is_no_separator(mark):
    rows = [f"Ann {i};2023-10-0{i + 1};Oslo;Norway;{700 + i},25" for i in range(9)]
    got = table("\n".join(["name;joined;city;land;income", *rows]).replace(";", mark))
    assert (len(got.kinds), got.numbers["income"][0]) == (5, 700.25)


def test_semicolons_within_a_comma_separated_column_stay():
    got = table("tags,price\n" + "".join(f"a;b;c{i % 2},{i}.5\n" for i in range(9)))
    assert list(got.kinds) == ["tags", "price"]
