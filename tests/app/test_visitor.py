"""Changing one thing resets nothing else, and a removed file is gone."""

import gc
import io
import json
import time
import weakref

import openpyxl
import pytest

from stepmine.data import cache
from stepmine.data.files import File
from stepmine.lessons.catalogue import page_of
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.links import from_query
from stepmine.ui import shelf
from stepmine.ui.case import with_point
from stepmine.ui.memory import MAX_FILES, Memory
from stepmine.ui.runs import message_of, run_of
from stepmine.ui.table_editor import STARTER
from stepmine.ui.visitor import Visitor

ROWS = [(i % 7 + 0.5, i % 5 + 0.25, i % 3 + 0.75, "ab"[i % 2]) for i in range(40)]
TYPED = {"data": "typed", "data.table": STARTER}


def csv(names="a,b,c,kind", name="mine.csv"):
    return File(name, "\n".join([names, *(",".join(map(str, row)) for row in ROWS)]).encode())


def workbook():
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.active.title = "first"
    for row in [("A title",), ("a", "b", "c", "kind"), *ROWS]:
        book.active.append(row)
    second = book.create_sheet("second")
    for row in [("a", "z", "c", "kind"), *ROWS]:
        second.append(row)
    book.save(out)
    return File("book.xlsx", out.getvalue())


def visit(you, query, by_history=False):
    link = from_query(query)
    page = page_of()[link["lesson"]]
    you.arrive(page, link, by_history)
    you.open_lesson(page, link)
    assert not you.problems
    return you


def using(file, lesson="knn", **changes):
    you = visit(Visitor(), f"lesson={lesson}")
    you.use(file, {})
    for key, text in changes.items():
        you.change({key.replace("__", "."): text})
        assert not you.problems
    return you


def shows(you, **values):
    assert {key: you.setup.link.get(key.replace("__", ".")) for key in values} == values


def reloaded(you):
    """The next session of the same tab."""
    again, address = Visitor(), from_query(you.setup.query)
    again.page = you.page
    again.restore(Memory.read(json.loads(json.dumps(vars(you.memory)))), you.secret, address, True)
    again.open_lesson(you.page, address)
    return again


@pytest.mark.parametrize(
    "change",
    [
        {"data.header": "1"},
        {"data.separator": "comma"},
        {"data.encoding": "cp1252"},
        {"data.missing": "-999"},
        {"gaps": "drop"},
        {"features": "a,b"},
        {"data.seed": "4"},
    ],
    ids=str,
)
def test_a_change_to_the_data_keeps_the_other_settings(change):
    you = using(csv(), target="kind", k="7", axes="b,a", case="a:1.5,b:2")
    before = you.setup.link
    you.change(change)
    assert you.setup.link == before | change


def test_a_column_that_is_gone_leaves_the_case_and_the_axes():
    you = using(csv(), axes="a,b", case="a:1.5,b:2,c:3", features="a,c")
    shows(you, case="a:1.5,c:3", axes=None)


def test_another_sheet_keeps_the_columns_that_it_has_but_not_the_header_line():
    you = using(workbook(), data__header="2", target="kind", features="a,b,c", k="7")
    you.change({"data.sheet": "second"})
    shows(you, data__header="auto", target="kind", features="a,c", k="7")
    assert len(you.setup.prepared().data.table) == len(ROWS)


def test_a_renamed_target_is_no_error():
    you = visit(Visitor(), "lesson=knn")
    you.switch(TYPED)
    you.change({"target": "class"})
    you.change({"data.table": STARTER.replace("class", "group")})
    assert you.setup.prepared().data.target == "group"


@pytest.mark.parametrize("changing", [False, True])
def test_another_source_and_back_keeps_sheet_target_and_case(changing):
    you = using(file := workbook(), data__sheet="second", target="kind", case="z:3")
    you.switch(TYPED)
    if changing:
        you.change({"k": "3"})
    you.switch(you.link_of(file.fingerprint))
    shows(you, data__sheet="second", target="kind", case="z:3")


def test_a_glance_at_another_source_leaves_a_preset_whole():
    you = visit(Visitor(), "lesson=kmeans&preset=empty")
    you.switch({"data": "iris"})
    you.switch({"data": Experiment.of("lesson=kmeans&preset=empty").settings["data"]})
    assert you.setup.preset == "empty"


def test_a_lesson_keeps_its_settings_when_the_data_is_changed_elsewhere():
    you = using(csv(), k="7")
    visit(you, "lesson=kmeans").change({"data.missing": "-999"})
    shows(visit(you, "lesson=knn"), k="7", data__missing="-999")
    visit(you, "lesson=kmeans").use(new := csv("p,q,r,group"), {})
    shows(visit(you, "lesson=knn"), k="7", data__file=new.fingerprint, data__missing=None)


def test_the_case_and_the_test_share_pass_through_a_lesson_that_has_neither():
    you = using(csv(), case="a:1.5,b:2", test_share="0.5")
    visit(you, "lesson=kmeans").change({"features": "a,c"})
    shows(visit(reloaded(you), "lesson=naive-bayes"), case="a:1.5", test_share="0.5")


def test_a_source_keeps_its_case_when_it_is_left_and_taken_up_in_clustering():
    you = using(file := csv(), case="a:1.5")
    visit(you, "lesson=kmeans").switch(TYPED)
    you.use(file, {})
    shows(visit(you, "lesson=knn"), case="a:1.5")


def test_an_unreadable_file_is_kept_but_is_not_the_one_to_return_to():
    you = using(file := csv())
    you.use(empty := File("empty.csv", b""), {})
    assert you.setup.file == file
    assert list(you.memory.files) == [empty.fingerprint, file.fingerprint]


def test_removing_a_file_leaves_another_visitor_s_copy():
    one, other = using(file := csv()), using(file)
    one.remove(file.fingerprint)
    assert (one.file(file.fingerprint), other.file(file.fingerprint)) == (None, file)


@pytest.mark.parametrize("query", ["lesson=knn&k=7", "a.lesson=knn&b.lesson=lda&data=rings"])
def test_back_to_an_entry_with_another_page_s_link_stays_there_without_complaint(query):
    you = using(file := csv())
    you.arrive("trees", link := from_query(query), by_history=True)
    you.open_lesson("trees", link)
    assert (you.destination, you.setup.page, you.setup.file) == (None, "trees", file)
    assert not you.problems


def test_a_preset_s_table_never_replaces_the_visitor_s():
    you = visit(Visitor(), "lesson=backprop")
    preset = you.setup.query
    you.switch({"data": "iris"})
    you.change(TYPED)
    you.choose_preset(next(iter(you.setup.presets)))
    you.change({"scale": "minmax"})
    visit(you, preset, by_history=True)
    assert reloaded(you).memory.sources["typed"]["data.table"] == STARTER.strip()


def test_a_link_from_outside_is_never_paired_with_the_tab_s_data():
    you = using(csv())
    you.switch(TYPED)
    for query in ("data=upload", "data=upload&data.file=0123456789abcdef", "data=typed"):
        link, opened = from_query(f"lesson=knn&{query}"), Visitor("neighbours")
        opened.restore(you.memory, you.secret, link, returning=False)
        opened.open_lesson("neighbours", link)
        assert not opened.setup.file
        assert not opened.setup.settings.get("data.table")


def test_a_file_that_the_server_lost_is_asked_for_with_every_setting_kept():
    you = using(file := csv(), target="kind", k="7", case="a:1")
    shelf.remove(you.secret, file.fingerprint)
    again = reloaded(you)
    assert again.wanted == file.fingerprint
    again.use(file, {})
    assert again.setup == you.setup


def test_only_the_latest_files_are_kept():
    you, files = using(csv()), [csv(f"a,b,c,kind{i}") for i in range(MAX_FILES + 1)]
    for file in files:
        you.use(file, {})
    assert [you.file(file.fingerprint) for file in files] == [None, *files[1:]]


def test_nothing_on_the_server_holds_a_removed_file_or_its_table():
    you = using(csv("a,b,c,removed"), "kmeans")
    message_of(you.setup, [run_of(you.setup)])
    held = [weakref.ref(one) for one in (you.setup.file, you.setup.prepared().data.table)]
    you.remove(you.setup.file.fingerprint)
    gc.collect()
    assert [one() for one in held] == [None, None]
    assert "removed" not in repr(you)


def test_what_is_not_used_for_six_hours_is_dropped(monkeypatch):
    kept, now = cache.Cache(100), time.time()
    for hours, key in enumerate(("old", "used", "new")):
        monkeypatch.setattr(time, "time", lambda hours=hours: now + 3600 * hours)
        kept.put(key, key, 1)
    kept.get("used")
    monkeypatch.setattr(time, "time", lambda: now + 3600 * 7.5)
    cache.expire()
    assert sorted(kept.items) == ["new", "used"]


@pytest.mark.parametrize(
    ("cells", "typed", "meant"),
    [
        ("1.5;2.5", "46,5", "46.5"),
        ("1.5;2.5", "0,125", "0.125"),
        ("1.5;2.5", "1,234", "1234"),
        ("1,5;2,5", "1,234", "1.234"),
        ("1,5;2,5", "46.5", "46.5"),
    ],
)
def test_a_comma_in_the_case_is_read_as_the_data_would_mean_it(cells, typed, meant):
    file = File("", f"a;b\n{cells}\n3;4".encode())
    assert with_point(typed, Experiment.of("lesson=knn&data=upload", file)) == meant
