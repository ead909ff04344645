"""Every figure draws awkward tables, keeps their text as text, and states its sample."""

import re
from html.parser import HTMLParser

import numpy as np
import pytest

from stepmine.data.files import File, read
from stepmine.lessons.experiment import Experiment
from stepmine.look.column_figures import box_plots, one_column
from stepmine.look.dependence import MEASURES
from stepmine.look.pair_figures import dependence_matrix, one_pair, scatter_matrix
from stepmine.look.variables import Split, Variable, class_columns, split_by, variable
from stepmine.ui.preview import overview
from viz import charts

SETTINGS = Experiment.of("lesson=kmeans&data=iris").settings
MARKUP = '<em onclick=\'x\'>"" onclick=""x'
TABLES = {
    "one row": "a,b\n1,2\n",
    "one column": "a\n1\n2.5\n4\n",
    "constant and empty": "a,b,c,d\n1,,x,0\n1,,x,0\n1,,y,0\n",
    "never together": "a,b,c\n1,,x\n2,,x\n,3,y\n,5,\n",
    "vast and tiny": "a,b,c,d\n1e308,1e-320,1e99,1e-99\n-1e308,2e-320,-1e99,3e-99\n5,0,1.5,2e-99\n",
    "close together": "a,b,c\n1e15,0.3,5.5\n1000000000000001,0.30000000000000004,5.5000001\n",
    "dates": "when,date,v\n2020-01-31,1999,1\n2021-03-01,2001,2\n,2003,4\n",
    "markup": f'"{MARKUP}",b,"c{MARKUP}"\n' + f'1,2,"{MARKUP}"\n3,1,z\n4,7,z\n' * 3,
}


class Attributes(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.found = []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.found.append((tag, dict(attrs)))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", TABLES)
def test_an_awkward_table_is_drawn(name):
    table = read(File("t.csv", TABLES[name].encode()))
    columns = [variable(table, name) for name in table.kinds]
    numbers = [column for column in columns if column.levels is None]
    figures = [dependence_matrix(numbers if m == "rank" else columns, m, 0) for m in MEASURES]
    figures += [one_pair(columns[0], columns[-1], measure=measure) for measure in MEASURES]
    for by in ("", *class_columns(table, SETTINGS)):
        split = split_by(table, by, SETTINGS)
        figures += [one_column(c, split, shares=s) for c in columns for s in (False, True)]
        figures += [box_plots(numbers, split), scatter_matrix(columns, split, 0)]
        figures.append(overview(table, None, split, ""))
    assert all(figures)
    html = "".join(figures)
    assert not re.search(r"\b(nan|inf)\b", html)
    for tag, attributes in Attributes(html).found:
        assert tag != "em"
        assert "onclick" not in attributes
        for share in re.findall(r"(-?[\d.]+)%", attributes.get("style", "")):
            assert 0 <= float(share) <= 100


def test_a_point_lies_where_its_axes_say():
    across, up = charts.axis(0, 10), charts.axis(100, 200)
    x, y = np.array([2.0, np.nan, 10]), np.array([175.0, 150, 100])
    drawn = charts.scatter(x, y, across, up, np.array([0, 0, 1]))
    assert re.findall(r"M(\d+ \d+)", drawn) == ["60 75", "300 300"]
    assert 'left:20.00%">2<' in across.labels()


def test_a_sample_is_stated_and_a_cell_names_its_pair_among_all_the_columns():
    rng, n = np.random.default_rng(0), 30_000
    columns = [Variable("same", np.ones(n)), *(Variable(f"c{i}", rng.random(n)) for i in range(30))]
    split = Split("", [charts.Group("All rows", 0)], np.zeros(n, int))
    scatter = scatter_matrix(columns[:3], split, 0)
    assert "sample of 2,000 of the 30,000 rows" in scatter
    assert len(re.findall(r"M\d+ \d+", scatter)) == 2000
    assert re.findall('data-pick="(.*?)"', scatter) == ["1,2"]
    assert "sample of 22,000 of the 30,000 rows" in dependence_matrix(columns, "kind", 0)
    assert "sample" not in dependence_matrix(columns[:3], "kind", 0)
