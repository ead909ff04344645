"""Rows that sum up others are left out; rows that only look like it stay."""

import numpy as np
import pandas as pd
import pytest

from tests.data.reading import case, table, undone


@pytest.mark.parametrize(
    ("name", "rows", "all_rows"), [("total-above.csv", 20, 21), ("subtotals.csv", 15, 19)]
)
def test_totals_are_skipped_until_asked_for(name, rows, all_rows):
    assert len(table(case(name))) == rows
    assert len(undone(case(name), "up ")) == all_rows


def sales(rng):
    shops = [
        (r, f"{r}{t}", f"{r}{t}{s}") for r in "NS" for t in "ab" for s in range(rng.integers(2, 5))
    ]
    frame = pd.DataFrame(shops, columns=["region", "town", "shop"])
    return frame.assign(
        sold=rng.integers(1, 900, len(frame)), net=rng.normal(size=len(frame)).round(2)
    )


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("above", [False, True])
@pytest.mark.parametrize("label", ["{} Total", "Subtotal", "{}"])
def test_subtotals_within_subtotals(label, above, seed):
    frame = sales(np.random.default_rng(seed))

    def summed(part, inner, **labels):
        total = [pd.DataFrame([labels | dict(part[["sold", "net"]].sum().round(2))])]
        return pd.concat(total + inner if above else inner + total).reindex(columns=frame.columns)

    def region(name, part):
        towns = [
            summed(rows, [rows], region=name, town=label.format(t))
            for t, rows in part.groupby("town")
        ]
        return summed(part, towns, region=label.format(name))

    whole = summed(frame, [region(*group) for group in frame.groupby("region")], region="All")
    assert table(whole.to_csv(index=False)).frame["shop"].tolist() == frame["shop"].tolist()


SKIPPED = {
    "under the years": "year,n\n2001,4\n2002,7\n2003,1\n2004,2\nTotal,14\n",
    "beside a rate": "k,n,rate\nTotal,13,0.4\na,4,0.2\nb,6,0.5\nc,1,0.3\nd,2,0.9\n",
    "rounded": "k,n\na,1000\nb,2000\nc,500\nd,700\nTotal,4201\n",
    "for each year": "t,sex,n\n1,Total,9\n1,F,4\n1,M,5\n2,Total,8\n2,F,2\n2,M,6\n",
    "statistics": "k,v\na,1\nb,2\nc,6\nd,7\nMin,1\nMax,7\nAverage,4\n",
    "beside two rates": "k,n,r,s\na,1,.2,.3\nb,2,.3,.1\nc,3,.4,.2\nd,1,.2,.2\nTotal,7,.3,.2\n",
    "a pivot table's": "k,n\na,30\nb,10\nc,20\nd,5\nGrand Total,35\n",
    "a mean above": "k,v\nAverage,4\na,1\nb,2\nc,6\nd,7\n",
    "a mean": "k,v,w\na,1,10\nb,2,20\nc,6,25\nd,8,11\nMean,4.3,16.5\n",
}


@pytest.mark.parametrize("form", SKIPPED)
def test_summaries_of_four_rows(form):
    assert len(table(SKIPPED[form])) == 4


def test_a_total_under_any_name_and_in_any_place():
    rows = [f"c{i},{i + 3},{i * i + 1}\n" for i in range(12)]
    for at in (0, 5, 12):
        text = "".join(["land,a,b\n", *rows[:at], "World,102,518\n", *rows[at:]])
        assert "World" not in table(text).frame["land"].tolist()


def test_a_total_of_more_rows_than_are_listed():
    assert len(table("land,n\nTotal,90\na,9\nb,8\nc,7\nd,4\ne,2\n")) == 5


KEPT = {
    "a rating": case("rated-average.csv").decode(),
    "an eclipse": "kind,minutes\nPartial,3\nAnnular,5\nPartial,4\nTotal,2\n",
    "a company": "firm,sales,staff\nShell,380,90\nBP,240,70\nEni,130,30\nTotal,260,100\n",
    "a person": "name,score\nAnn,3\nBo,5\nCy,4\nMax,5\n",
    "a film": "film,stars\nUp,2\nTotal Recall,4\nAlien,5\nHeat,3\n",
    "a sum by chance": "k,x,y\na,1,2\nb,2,3\nc,3,5\nd,7,1\n",
    "a first row by chance": "k,x\na,6\nb,1\nc,2\nd,3\n",
    "a category that once adds up": "loss,n\nPart,1\nPart,2\nTotal,3\nPart,4\nPart,4\nTotal,1\n",
    "gaps in a label": "k,x\na,1\nb,2\n,3\nc,4\nd,4\n,1\ne,2\n",
    "a rare category": "r,x\naverage,3\n" + "good,1\npoor,2\n" * 40 + "average,5\n",
}


@pytest.mark.parametrize("form", KEPT)
def test_ordinary_rows_stay(form):
    assert len(table(KEPT[form])) == KEPT[form].count("\n") - 1


@pytest.mark.parametrize("seed", range(40))
def test_categories_called_total_and_average_stay(seed):
    rng = np.random.default_rng(seed)
    n = rng.integers(12, 60)
    labels = rng.permutation(np.resize(["Total", "Average", "None", "Some"], n))
    frame = pd.DataFrame(rng.integers(0, 9, (n, rng.integers(1, 4)))).add_prefix("x")
    assert len(table(frame.assign(k=labels).iloc[:, ::-1].to_csv(index=False))) == n
