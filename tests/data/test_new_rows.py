"""A second file, however small or differently written, means what its rows meant in the first."""

import io

import numpy as np
import pandas as pd
import pytest

from algos import BadInput
from stepmine.data.files import File, read
from stepmine.runs.download import labelled_csv
from stepmine.runs.predicting import new_rows, predicted
from tests.helpers import run

FEATURES = "size,doors,day,member,price,score,town,gene,region,ticked,pool,rate"


def awkward_table(n=90):
    rng = np.random.default_rng(0)

    def drawn(*values):
        return rng.choice(values, n)

    days = pd.Timestamp("2021-01-01") + pd.to_timedelta(rng.integers(0, 400, n), "D")
    columns = {
        "size": [f"{x:.2f}".replace(".", ",") for x in rng.uniform(1, 9, n)],
        "doors": drawn("2", "3", "4", "more"),
        "day": days.strftime("%d/%m/%Y"),
        "member": drawn("yes", "no", "Yes", "no", "yes"),
        "price": drawn("1.250", "2.500", "999,5", "12.000", "7"),
        "score": drawn("1", "2", "3", "4", "5", "6", "-999"),
        "town": drawn("Köln", "Genève", "Rome", "ROME", ""),
        "gene": drawn("AA", "Aa", "aa"),
        "region": drawn("EU", "NA", "APAC"),
        "ticked": drawn("x", ""),
        "pool": drawn("", "", "", "", "", "big", "small"),
        "rate": drawn("44 b", "12", "13", "20*", ":", "7", "9"),
        "bought": drawn("early", "late", "never"),
    }
    return pd.DataFrame(columns)


TABLE = awkward_table()


def as_file(frame, encoding="utf-8", **options):
    return File("new.csv", frame.to_csv(index=False, **{"sep": ";"} | options).encode(encoding))


@pytest.fixture(scope="module")
def done():
    query = f"lesson=logistic&target=bought&features={FEATURES}&scale=standard"
    return run(query, as_file(TABLE, "cp1252").data, traced=False)


def same_raw(done, source, rows):
    return np.array_equal(new_rows(done, source).raw, done.lesson.data.raw[rows], equal_nan=True)


@pytest.mark.parametrize("size", [1, 2, 5, 90])
def test_any_few_rows_in_any_order_of_columns_are_prepared_as_in_the_first_file(done, size):
    rng = np.random.default_rng(size)
    for _ in range(12 if size < 90 else 1):
        rows = rng.choice(len(TABLE), size, replace=False)
        part = TABLE.iloc[rows][rng.permutation(TABLE.columns[:-1])]
        assert same_raw(done, as_file(part, "cp1252"), rows), part


def test_the_rows_may_be_written_as_another_program_would(done):
    rows = [3, 4, 5, 6]
    part = TABLE.iloc[rows].assign(
        size=lambda t: t["size"].str.replace(",", "."),
        price=lambda t: t.price.str.replace(".", "").str.replace(",", "."),
        doors=lambda t: t.doors.replace({"2": "2.0", "3": "3.0", "4": "4.0", "more": "More"}),
        day=lambda t: pd.to_datetime(t.day, dayfirst=True).dt.strftime("%Y-%m-%d"),
        member=lambda t: t.member.str.lower().map({"yes": "TRUE", "no": "FALSE"}),
        town=lambda t: t.town.str.lower().replace("", "N/A"),
    )
    part.columns = part.columns.str.upper()
    assert same_raw(done, as_file(part, sep=","), rows)
    assert same_raw(done, read(as_file(part, sep=",")), rows)
    assert same_raw(done, File("new.json", part.to_json(orient="records").encode()), rows)


def test_a_file_without_names_is_read_as_the_first_was():
    first = "".join(f"{a},{b},{c}\n" for a, b, c in TABLE[["gene", "region", "bought"]].values)
    done = run("lesson=naive-bayes&data.header=none", first)
    assert same_raw(done, File("new", "\n".join(first.split("\n")[:2]).encode()), [0, 1])


def test_a_row_of_units_is_no_case():
    text = "a,b,c\n(cm),(kg),\n" + "".join(f"{i}.5,{i * i % 7},{'xy'[i % 2]}\n" for i in range(9))
    done = run("lesson=lda", text)
    assert same_raw(done, File("new", text.encode()), range(9))


def test_a_gap_code_that_only_the_new_rows_use_is_a_gap(done):
    new = new_rows(done, as_file(TABLE.iloc[:3].assign(size=["-999", "-999", "2,5"])))
    assert np.array_equal(new.raw[:, 0], [np.nan, np.nan, 2.5], equal_nan=True)
    assert any("read as gaps: “-999” in “size”" in note for note in new.notes)


def test_an_unseen_category_is_stated_and_sets_none_of_its_features(done):
    part = TABLE.iloc[:2].assign(town=["Oslo", "Rome"])
    data, new = done.lesson.data, new_rows(done, as_file(part))
    towns = data.encoding.how.apply(new.raw)[:, [name.startswith("town") for name in data.names]]
    assert towns.sum(axis=1).tolist() == [0, 1]
    assert any("“Oslo” in “town”" in note for note in new.notes)


@pytest.mark.parametrize(
    ("part", "named"),
    [
        (TABLE.drop(columns=["gene", "day"]), "needs “day” and “gene”"),
        (TABLE.assign(size=TABLE.town), "“size” cannot be read"),
        (TABLE.assign(size="1e200"), "“size” holds a number beyond"),
        (TABLE.iloc[:0], "no data rows"),
    ],
)
def test_rows_that_cannot_be_used_are_refused_by_name(done, part, named):
    with pytest.raises(BadInput, match=named):
        predicted(done, as_file(part))


def test_numbers_in_another_unit_are_refused():
    done = run("lesson=lda", "w,c\n" + "".join(f"{i} kg,{'xy'[i % 2]}\n" for i in range(9)))
    with pytest.raises(BadInput, match="was in kg, but the new rows have g"):
        predicted(done, File("new", b"w\n500 g\n"))


def test_where_training_dropped_rows_with_gaps_new_ones_get_no_prediction():
    done = run("lesson=lda&data=penguins&gaps=drop&features=bill_length_mm,bill_depth_mm")
    found = predicted(done, File("new", b"bill_depth_mm,bill_length_mm\n18,39\n,50\n14,48\n"))
    assert found.prediction.fillna("none").tolist() == ["Adelie", "none", "Gentoo"]
    assert "1 row got no prediction" in found.attrs["notes"][0]


def test_rows_with_a_blank_target_are_predicted_in_the_download():
    table = pd.concat([TABLE, TABLE.iloc[:4].assign(bought="")])
    done = run("lesson=naive-bayes&target=bought&bins=size:3", as_file(table).data)
    text = labelled_csv(done.lesson.data, done.outcome)
    saved = pd.read_csv(io.BytesIO(text), sep=";", decimal=",")
    results = saved[["prediction", *(f"probability_{c}" for c in ("early", "late", "never"))]]
    assert results.tail(4).to_numpy().tolist() == results.head(4).to_numpy().tolist()
    assert results.notna().all(axis=None)
    assert set(saved.split.tail(4)) == {"new"}
