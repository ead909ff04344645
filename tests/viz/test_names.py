"""Shortened names."""

import re

import numpy as np
import pytest

from viz.names import short, spellings

PATIENTS = [f"Patient {number}" for number in range(1, 13)]
SURVEYS = [f"Satisfaction in {season} {year}" for season in ("spring", "autumn") for year in (1, 2)]


@pytest.mark.parametrize(
    ("name", "most", "among", "expected"),
    [
        ("setosa", 6, [], "setosa"),
        ("versicolor", 7, ["virginica"], "versic…"),
        ("Patient 12", 7, PATIENTS, "Pati…12"),
        ("Patient 1", 5, PATIENTS, "Pat…1"),
        (SURVEYS[3], 14, SURVEYS, "Satis…autumn 2"),
        ("two\nlines", 20, [], "two lines"),
    ],
)
def test_a_name_keeps_what_tells_it_from_the_others(name, most, among, expected):
    assert short(name, most, among) == expected


@pytest.mark.parametrize("seed", range(20))
def test_no_two_names_read_alike_and_no_number_is_split(seed):
    rng = np.random.default_rng(seed)
    words = ["blood", "bloodless", "pressure", "pressed", "1", "12", "120", "größe", "x"]
    names = {" ".join(rng.choice(words, rng.integers(1, 7))) for _ in range(30)}
    for most in (3, 8, 15, 30):
        cut = {name: short(name, most, names) for name in names}
        assert len(set(cut.values())) == len(names)
        for name, text in cut.items():
            assert re.fullmatch(re.escape(text).replace("…", ".+"), name)
            assert set(re.findall(r"\d+", text)) <= set(name.split())
            assert len(text) <= most or most < 30


def test_spellings_shrink_and_leave_numbers_whole():
    forms = spellings(SURVEYS[0], SURVEYS)
    assert forms[0] == SURVEYS[0]
    assert [len(form) for form in forms] == sorted({len(form) for form in forms}, reverse=True)
    assert spellings("1234.5678e−9", []) == ("1234.5678e−9",)
