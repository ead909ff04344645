"""A file as people save it gives the same table as a clean one, or a message."""

import gzip
import io
import json
import pickle
import zipfile

import numpy as np
import pandas as pd
import pytest

from algos import BadInput
from stepmine.data.classic import classic_file
from stepmine.data.files import File, read
from stepmine.data.matrices import counts, dissimilarities
from stepmine.data.notes import Ambiguous
from tests.data.reading import table

NAMES = ["size", "price", "kind"]
ROWS = [
    [1.5, 1234.5, "red"],
    [-2.25, 20.0, "blue"],
    [3.0, 7.75, "red"],
    [4.5, 2000.0, "blue"],
    [0.125, 3.0, "red"],
    [6.0, 8.0, "red"],
]


def written(separator=",", number=str, names=NAMES):
    lines = [names] * bool(names) + [[number(a), number(b), c] for a, b, c in ROWS]
    return "".join(separator.join(line) + "\n" for line in lines)


def german(x):
    return f"{x:,}".translate(str.maketrans(",.", ".,"))


CLEAN = written()
HEAD, *BODY = CLEAN.splitlines(keepends=True)
BODY = "".join(BODY)
ARFF = (
    "% note\n@RELATION r\n@attribute size numeric\n@attribute 'price' REAL\n@attribute kind "
    "{red,blue}\n@data\n"
)
RECORDS = [dict(zip(NAMES, row, strict=True)) for row in ROWS]
SAME = {
    "semicolons and decimal commas": written(";", german),
    "tabs": written("\t"),
    "bars": written("|"),
    "runs of spaces": written("   ", lambda x: f"{x:9}"),
    "runs of tabs": written("\t\t"),
    "spaces and decimal commas": written(" ", german),
    "space after the comma": written(", "),
    "quoted thousands": written(",", lambda x: f'"{x:,}"'),
    "quoted decimal commas": written(",", lambda x: f'"{german(x)}"'),
    "thousands with spaces": written(";", lambda x: german(x).replace(".", "\u202f")),
    "currency": written("\t", lambda x: f"${x:,}"),
    "units": written(",", lambda x: f"{x} mm"),
    "brackets for minus": written(",", lambda x: f"({-x})" if x < 0 else str(x)),
    "exponents": written(",", "{:E}".format),
    "full-width digits": CLEAN.replace("1.5", "１．５"),
    "letter case": CLEAN.replace("7.75,red", "7.75, RED "),
    "a full stop": CLEAN.replace("7.75,red", "7.75,red."),
    "Windows": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "UTF-16": written("\t").encode("utf-16"),
    "title": "Survey 2024\n\n" + CLEAN,
    "padded title": "Survey,,\nBy: me,,\n,,\n" + CLEAN,
    "title with a comma": "Survey, spring\n" + CLEAN,
    "separator hint": "sep=;\n" + written(";"),
    "comments": "# made, by, us, today\n" + HEAD + "# note\n" + BODY,
    "empty rows": "\n" + HEAD + "\n,,\n" + BODY + "  \n\n",
    "trailing columns": CLEAN.replace("\n", ",,\n"),
    "trailing separator on rows only": HEAD + BODY.replace("\n", ",\n"),
    "units row": HEAD + "cm,$,\n" + BODY,
    "dashes under the header": HEAD + "-,-,\n" + BODY,
    "total and source": CLEAN + "Total,3273.25,\n\nSource: our own survey\n",
    "repeated header": CLEAN.replace("3.0,7.75", HEAD + "3.0,7.75"),
    "ARFF": ARFF + BODY,
    "sparse ARFF": ARFF
    + "".join(f"{{0 {a}, 1 {b}{', 2 blue' * (c == 'blue')}}}\n" for a, b, c in ROWS),
    "Orange": "size\tprice\tkind\nc\tcontinuous\tred blue\n\t\tclass\n" + BODY.replace(",", "\t"),
    "JSON": json.dumps(RECORDS),
    "JSON under a key": json.dumps({"version": 1, "data": RECORDS}, indent=2),
    "JSON by column": pd.DataFrame(RECORDS).to_json(),
    "JSON split": pd.DataFrame(RECORDS).to_json(orient="split"),
    "JSON in a code fence": f"```json\n{json.dumps(RECORDS)}\n```\n",
    "code fence": f"```csv\n{CLEAN}```\n",
    "Markdown": "".join(
        f"|{x}|\n" for x in written("|").replace("d\n", "d\n:--|--:|---\n", 1).split()
    ),
    "boxed": "+--+\n" + "".join(f"| {x} |\n" for x in written("|").split()) + "+--+\n",
    "survey export": HEAD + '{"id":1},{"id":2},{"id":3}\n' + BODY,
    "unlabelled total": CLEAN + ",3273.25,\n",
    "JSON lines": "\n".join(map(json.dumps, RECORDS)),
}


@pytest.mark.parametrize("form", SAME)
def test_same_table_however_it_was_saved(form):
    got = table(SAME[form])
    assert got.kinds == {"size": "number", "price": "number", "kind": "category"}
    assert got.frame.to_numpy().tolist() == ROWS


@pytest.mark.parametrize(
    "form",
    [
        "title",
        "comments",
        "empty rows",
        "units row",
        "total and source",
        "repeated header",
        "letter case",
        "units",
    ],
)
def test_nothing_is_skipped_or_changed_silently(form):
    assert table(SAME[form]).notes
    assert not table(CLEAN).notes


def workbook(kind, sheets, reference):
    out = io.BytesIO()
    if kind == "xls":
        book = reference("xlwt").Workbook()
        for name, rows in sheets.items():
            sheet = book.add_sheet(name)
            for (r, c), value in (
                ((r, c), v) for r, row in enumerate(rows) for c, v in enumerate(row)
            ):
                sheet.write(r, c, value)
        book.save(out)
        return out.getvalue()
    engine = {"xlsx": "openpyxl", "ods": "odf"}[kind]
    reference(engine)
    with pd.ExcelWriter(out, engine=engine) as writer:
        for name, rows in sheets.items():
            pd.DataFrame([dict(enumerate(row)) for row in rows]).to_excel(
                writer, sheet_name=name, header=False, index=False
            )
    return out.getvalue()


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_workbooks_with_a_choice_of_sheet(kind, reference):
    sheets = {
        "Read me": [["Our survey"]],
        "Data": [["Title"], [], NAMES, *ROWS],
        "More": [["v"], [1.234], [2.345]],
    }
    data = workbook(kind, sheets, reference)
    assert table(data).frame.to_numpy().tolist() == ROWS
    assert table(data).sheets == tuple(sheets)
    assert table(data, sheet="more").frame["v"].tolist() == [1.234, 2.345]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("gbk", ["身高", "体重", "性别"]),
        ("big5", ["身高", "體重", "性別"]),
        ("cp1252", ["Größe", "Gebühr", "Färbung"]),
        ("cp1251", ["размер", "цена", "цвет"]),
        ("utf-8", [">50K", "<b>x</b>", "=1+1"]),
    ],
)
def test_names_come_through_as_typed(encoding, names):
    assert list(table(written(names=names).encode(encoding)).kinds) == names


def test_headers_missing_short_repeated_or_numeric():
    assert list(table(BODY).kinds) == ["column_1", "column_2", "column_3"]
    assert len(table(BODY)) == 6
    assert len(table("low,2,no\nlow,3,no\nhigh,more,yes\nhigh,2,no\n")) == 4
    assert list(table("a,a,a_2\n1,2,3\n").kinds) == ["a", "a_3", "a_2"]
    assert list(table("land,2019,2020\nA,5,7\nB,1,3\n").kinds) == ["land", "2019", "2020"]
    assert list(table(",0,1\n0,0.5,1.5\n1,2.5,0.1\n").kinds) == ["column_1", "0", "1"]
    assert len(table("0,1\n1,0\n1,1\n0,0\n")) == 4
    for header in ('"","x","y"\n', '"x","y"\n'):
        got = table(header + '"1",5,6\n"2",7,9\n')
        assert got.kinds == {"column_1": "id", "x": "number", "y": "number"}
        assert got.frame["y"].tolist() == [6, 9]


@pytest.mark.parametrize(
    ("name", "cells", "kind"),
    [
        ("CustomerID", "7|3|9|12", "id"),
        ("x", "1|2|3|4|5|6|7|8|9|10", "number"),
        ("humid", "70|71|90|65", "number"),
        ("name", "Ann|Bo|Cy|Di", "id"),
        ("zip", "01234|90210|01234|01234", "category"),
        ("when", "2024-01-05|2024-02-29", "date"),
        ("when", "5.1.2024|29.02.2024", "date"),
        ("when", "5 Jan 2024|Feb 29 2024", "date"),
        (
            "remark",
            "it was all very good|not at all what I wanted|would buy it once more|so so "
            "I would say",
            "text",
        ),
        ("doors", "2|3|4|5more|2|5more|3|4", "category"),
        ("sign", "+|-|+|-", "category"),
        ("length", "1 m|20 cm|1 m|20 cm", "category"),
        ("genes", "AA|Aa|aa|Aa", "category"),
    ],
)
def test_kinds(name, cells, kind):
    got = table(f"v,{name}\n" + "".join(f"0.5,{cell}\n" for cell in cells.split("|")))
    assert got.kinds[name] == kind
    assert got.frame[name].nunique() == len(set(cells.split("|")))


def test_gaps_and_a_typo():
    text = "a,b\n1,x\n?,NA\nNA,\n,None\n-999,x\n2,x\n3,x\n4,x\n1O,x\n"
    got = table(text, missing=("-999",))
    assert got.frame.isna().sum().tolist() == [5, 2]
    assert "line 10: “1O”" in got.notes[0]
    assert table(text).frame["a"].min() == -999


def test_one_column():
    assert table("weight\n1,5\n2,25\n3\n").frame["weight"].tolist() == [1.5, 2.25, 3]
    assert table("Title\nx,y\n1,5\n2,25\n").frame.shape == (2, 2)


@pytest.mark.parametrize("text", ["a\tb\n1,234\t1\n2,500\t2\n", "a;b\n1.234;1\n2.500;2\n"])
def test_an_ambiguous_mark_is_asked_about(text):
    with pytest.raises(Ambiguous, match=r"“1.234” in column “a”") as asked:
        table(text)
    sent = pickle.loads(pickle.dumps(asked.value))
    assert [changes["data.decimal"] for _, changes in sent.choices] == ["point", "comma"]
    assert "--set data.decimal=point or --set data.decimal=comma" in sent.for_command_line()
    assert {table(text, decimal=mark).frame["a"][0] for mark in ("point", "comma")} == {1.234, 1234}


def test_every_guess_can_be_overridden():
    assert len(table(CLEAN, header="none")) == 7
    assert list(table("a,b\nc,d\n1,2\n", header="1").kinds) == ["a", "b"]
    assert list(table("a;b,c\n1;2,3\n", separator="comma").kinds) == ["a;b", "c"]
    assert list(table("é,b\n1,2\n".encode("mac_roman"), encoding="mac_roman").kinds) == ["é", "b"]
    assert table(CLEAN, kinds=(("SIZE", "category"),)).frame["size"].cat.categories[0] == "-2.25"
    assert table(SAME["letter case"], case="keep").frame["kind"].nunique() == 3
    assert len(table(CLEAN + "Total,1,\n", totals="keep")) == 7


def test_formats_that_declare_a_target():
    assert [table(SAME[form]).target for form in ("ARFF", "Orange", "JSON")] == [
        "kind",
        "kind",
        None,
    ]
    got = table(
        "@relation r\n@attribute 'a b' string\n@attribute c {'x, y',é}\n@data\n'it\\'s','x, "
        "y'\n?,é % note\n"
    )
    assert got.frame.fillna({"a b": "gap"}).to_numpy().tolist() == [["it's", "x, y"], ["gap", "é"]]


def test_counts_dense_or_as_triplets():
    dense = counts(table("doc,cat,dog\np,2,0\nq,1,3\nr,0,4\ns,1,1\n", layout="counts"))
    triplets = counts(
        table("doc,term,count\np,cat,2\nq,dog,3\nq,cat,1\nr,dog,4\ns,cat,1\ns,dog,1\n")
    )
    for found in (dense, triplets):
        assert found.matrix.toarray().tolist() == [[2, 0], [1, 3], [0, 4], [1, 1]]
        assert (found.rows, found.columns) == (list("pqrs"), ["cat", "dog"])


def zipped(name, content):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return out.getvalue()


REFUSED = {
    "empty": lambda: b"",
    "no data rows": lambda: HEAD,
    "Line 4 has more cells": lambda: CLEAN.replace("7.75", "7,75"),
    "opened on line 3": lambda: CLEAN.replace("20.0", '"20.0'),
    "not text or a workbook": lambda: b"\x7fELF" + bytes(range(256)) * 9,
    r"Unterminated string\.$": lambda: '[{"a',
    "compressed": lambda: gzip.compress(CLEAN.encode()),
    "3 names for 2 columns": lambda: "sepal length  kind\n1.5 a\n2.5 b\n",
    "broken on line 1: Expecting value": lambda: "// note\n" + json.dumps(RECORDS, indent=1),
    "2,000,000 records and lists": lambda: '{"a":1}\n' * 2_000_001,
    "web page": lambda: "<!DOCTYPE html><html></html>",
    "JSON is broken on line 1": lambda: '[{"a": 1},',
    "has 2 values for 3": lambda: ARFF + "1,2\n",
    "not a workbook": lambda: zipped("a.txt", "hello"),
    "it is damaged": lambda: zipped("content.xml", "x")[:-6] + b"\xff\xff\0\0\0\0",
    "limit of 50 MB": lambda: b"1" * (50 * 2**20 + 1),
    "limit of 1,000,000 rows": lambda: "a,b,c,d\n" + "1,2,3,4\n" * 1_000_001,
    "limit of 2,000 columns": lambda: "1," * 2000 + "1\n",
    "Unpacked, the workbook": lambda: zipped("xl/worksheets/sheet1.xml", " " * 51 * 2**20),
    "1,000,000 rows": lambda: zipped(
        "content.xml",
        '<table:table-row table:number-rows-repeated="99999999"><table:table-cell '
        'office:value-type="float">',
    ),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_refusals_name_their_cause(cause):
    with pytest.raises(BadInput, match=cause):
        table(REFUSED[cause]())


@pytest.mark.parametrize("seed", range(4))
def test_damaged_files_are_read_or_refused_but_never_crash(seed):
    rng = np.random.default_rng(seed)
    sources = [text.encode() if isinstance(text, str) else text for text in SAME.values()]
    pieces = [
        b"",
        b'"',
        b",",
        b";",
        b"\n",
        b"\t",
        b" ",
        b"#",
        b"-",
        b"{",
        b"'",
        b"\xff",
        b"1e999",
        b"\0",
    ]
    outcomes = []
    for source in sources * 3:
        data = bytearray(source[: rng.integers(1, 2 * len(source))])
        for at in rng.integers(len(data), size=rng.integers(1, 6)):
            data[at : at + rng.integers(8)] = pieces[rng.integers(len(pieces))]
        try:
            outcomes.append(json.dumps(table(bytes(data)).summary(), allow_nan=False))
        except BadInput:
            outcomes.append(None)
    assert outcomes.count(None) < len(outcomes) / 2


@pytest.mark.parametrize(
    ("name", "shape"),
    {
        "iris": (150, 5),
        "faithful": (272, 2),
        "wine": (178, 14),
        "penguins": (344, 8),
        "diabetes": (442, 11),
        "digits": (1797, 65),
        "kyphosis": (81, 4),
        "weather": (14, 5),
        "weather-numeric": (14, 5),
    }.items(),
)
def test_classic_sets_are_whole(name, shape):
    assert read(classic_file(name)).frame.shape == shape


@pytest.mark.parametrize("stain", ["inf", "#DIV/0!", "about 3", "<5"])
@pytest.mark.parametrize("beside", ["79", "red"])
def test_a_bad_cell_in_the_first_row_does_not_make_it_the_header(stain, beside):
    got = table(f"a,b\n{stain},{beside}\n" + "".join(f"{i},{beside}\n" for i in (4, 1, 7, 2, 9)))
    assert (list(got.kinds), len(got)) == (["a", "b"], 6)
    assert f"line 2: “{stain}”" in got.notes[0]


def test_failed_calculations_leave_a_column_numeric():
    got = table("a,b\n1,1\n#DIV/0!,2\n2,3\n-inf,5\n")
    assert got.frame["a"].fillna(0).tolist() == [1, 0, 2, 0]


@pytest.mark.parametrize("names", [["450", "500", "550"], ["2020-01-01", "2020-02-01", "1.3.2020"]])
def test_a_scale_or_dates_as_names(names):
    assert list(table(",".join(names) + "\n0.5,1.5,2.25" * 4).kinds) == names
    assert len(table("450,500,550" + "\n451,520,530" * 4)) == 5


def test_row_numbers_as_pandas_prints_them():
    got = table(str(pd.DataFrame(ROWS, columns=NAMES)))
    assert got.frame[NAMES].to_numpy().tolist() == ROWS


def test_only_a_true_total_is_taken_for_one():
    few, many = "a,b\n1,1\n2,2\n3,3\n4,4\n", "a,b\n" + "1.5,2\n" * 10
    assert "sums up the others (line 12" in table(many + "15,20\n").notes[0]
    assert len(table(many + "15,20\n", totals="keep")) == len(table(many + "15,19\n")) == 11
    assert len(table(few + "10,10\n")) == 5
    assert len(table("k,v\na,1\nb,2\nc,4\nTotal sales,7\n")) == 3
    assert len(table("state,v\nCA,1\nNY,2\nTX,7\nSD,3\n")) == 4
    assert len(table("state,v\nCA,1\nNY,2\nTX,6\nMean,3\nSD,2.6\n")) == 3


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("a b c\n1 2 3\n4   6\n7 8 9\n", "Too few cells in 1 row, from line 3"),
        ("a,b\n7,2,5\n3,4,5\n", "The last column has no name"),
        ("lat;w\n52.123;1,5\n48.345;2,5\n", "“52.123” is read as 52123"),
    ],
)
def test_a_doubtful_reading_is_stated(text, said):
    assert said in " ".join(table(text).notes)


@pytest.mark.parametrize(
    ("late", "value"), [("2,5", 2.5), ("2.5", 2.5), ("1.234,5", 1234.5), ("NA", -1), ("(3)", -3)]
)
def test_a_spelling_that_first_appears_far_down(late, value):
    got = table("a;b\n" + "7;x\n" * 1500 + f"{late};x\n")
    assert got.frame["a"].fillna(-1).tolist() == [7] * 1500 + [value]


def test_an_ambiguous_mark_far_down_is_asked_about():
    with pytest.raises(BadInput, match=r"“1\.234” in column “a”"):
        table("a;b\n" + "7;x\n" * 1500 + "1.234;x\n")


@pytest.mark.parametrize("piece", [".", "\r"])
def test_a_long_run_of_one_character_is_read_in_one_pass(piece):
    """Searching from each of them in turn would take many minutes."""
    assert table("a" + piece * 500_000 + "x\n1\n2\n").frame.iloc[-1, 0] == 2


def test_only_a_line_break_ends_a_row():
    assert table("@attribute a string\n@data\n'x\u2028y'\n").frame["a"].tolist() == ["x\u2028y"]
    assert len(table("the cat\x0c sat on a mat.\nthe dog sat on it.\n")) == 2


@pytest.mark.parametrize("separator", [",", ";", "\t", " "])
@pytest.mark.parametrize("padded", [False, True])
@pytest.mark.parametrize("n", [3, 5, 12, 80])
def test_an_unnamed_lower_triangle_keeps_its_first_point(n, padded, separator):
    places = np.arange(n) ** 2
    D = abs(places[:, None] - places)
    rows = ([*map(str, D[i, : i + 1]), *[""] * (n - 1 - i) * padded] for i in range(n))
    table = read(File("d.csv", "\n".join(map(separator.join, rows)).encode()))
    assert np.array_equal(dissimilarities(table), D)


def test_a_lower_triangle_may_be_named_down_its_side_alone():
    table = read(File("d.csv", b"A,0\nB,1,0\nC,4,2,0\nD,5,6,7,0"))
    assert dissimilarities(table)[0].tolist() == [0, 1, 4, 5]


def test_spellings_of_two_answers_are_not_ids_even_if_all_differ():
    table = read(File("a.csv", b"x,answer\n3,Yes\n1,YES\n4,yes.\n1,No\n5,no\n9,NO"))
    assert table.frame["answer"].nunique() == 2
