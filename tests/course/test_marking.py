import csv
import html
import json
import re
from pathlib import Path

import pytest

from stepmine.cli import main
from stepmine.worksheets.answers import written
from stepmine.worksheets.marking import answers_to, marked
from stepmine.worksheets.sheets import students_in


def dealt(tmp_path, listed, *more):
    (tmp_path / "class.csv").write_bytes(listed)
    page = tmp_path / "sheets.html"
    options = ["--students", str(tmp_path / "class.csv"), "-o", str(page), *more]
    assert main(["worksheet", "kmeans", "--part", "exercises", *options]) == 0
    found = re.findall('data-blank="(.*?)"', page.read_text("utf-8"))
    return {blank["sheet"]: blank for blank in map(json.loads, map(html.unescape, found))}


def filled(blank, student):
    answers = {question: written(answer) for question, answer in answers_to(blank["link"]).items()}
    return blank | {"student": student, "answers": answers}


@pytest.mark.parametrize(
    "listed",
    [
        "s1\ns2\n",
        "Students\ns1\ns2\n",
        "Data mining, spring\n\nStudent ID,Name\ns1,Ann\ns2,Bob\n",
        "sep=;\nName;Student number\nLee, Ann;s1\nRoy;s2\n",
        "# Exported on Monday\nNo.\tName\tID\n1\tAnn\ts1\n2\tBob\ts2\n",
    ],
)
def test_a_list_of_students_gives_their_ids(listed):
    assert students_in(listed) == ["s1", "s2"]


def test_a_student_keeps_their_sheet_however_the_list_is_saved_or_grows(tmp_path):
    few = dealt(tmp_path, b"s1\ns2\n")
    more = dealt(tmp_path, "Student ID;Name\r\ns3;C\r\n\r\ns2;B\r\ns1;A\r\n".encode("utf-16"))
    assert len({blank["link"] for blank in more.values()}) == 3
    assert few.items() <= more.items()


def test_a_folder_is_marked_and_its_odd_files_are_named(tmp_path, capsys):
    a, b = dealt(tmp_path, b"ann\nbob").values()
    (other,) = dealt(tmp_path, b"cy", "--seed", "1").values()
    sly = filled(b, "=cmd()")
    sly["answers"] |= {"error": "0", "rows in A": ""}
    files = {
        "ann.json": json.dumps(filled(a, "ann")),
        "ann_again.json": json.dumps(filled(a, "ann")),
        "bob.json": json.dumps(sly),
        "cut.json": json.dumps(filled(a, "dee"))[:-30],
        "easier.json": json.dumps(filled(a, "eve") | {"link": b["link"]}),
        "essay.txt": "My homework",
        "other.json": json.dumps(filled(other, "cy")),
    }
    (folder := tmp_path / "in").mkdir()
    for name, text in files.items():
        (folder / name).write_text(text)
    assert main(["mark", str(folder), "-o", str(tmp_path / "marks.csv")]) == 0
    with (tmp_path / "marks.csv").open(encoding="utf-8-sig") as table:
        rows = [row for row in csv.DictReader(table) if row["student"]]
    keys = ("student", "rows in A", "error", "total", "out of")
    assert [[row[key] for key in keys] for row in rows] == [
        ["'=cmd()", "", "0", "4", "6"],
        ["ann", "1", "1", "6", "6"],
    ]
    named = dict(re.findall(r"(\w+)\.\w+” is (?:a )?(\w+)", capsys.readouterr().err))
    assert named == {
        "ann_again": "duplicate",
        "cut": "damaged",
        "easier": "damaged",
        "essay": "foreign",
        "other": "foreign",
    }


@pytest.mark.parametrize("listed", [b"", b"a\nA", b"\0\1\2\xff"])
def test_a_bad_list_of_students_is_refused(listed, tmp_path):
    (path := tmp_path / "class.txt").write_bytes(listed)
    assert main(["worksheet", "kmeans", "--students", str(path), "-o", str(tmp_path / "x")]) == 2


def test_a_hand_in_of_version_1_is_marked():
    table, left_out = marked({"old": (Path(__file__).parent / "hand-in-1.json").read_bytes()})
    assert (table[1][-4:-2], left_out) == (["6", "6"], [])
