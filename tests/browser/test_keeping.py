"""A visitor's data outlasts a reload, Back and a restart, ends with the tab, and is private."""

import contextlib
import re
from urllib.parse import urlsplit

import numpy as np
import pytest

from scripts.driver import served
from stepmine.data import drawing
from stepmine.data.files import File

KMEANS = "clustering?lesson=kmeans&data=blobs&k=4"
STORED = "() => JSON.stringify({...sessionStorage})"
AWAY = "WebSocket|ERR_CONNECTION|ERR_EMPTY_RESPONSE|Client Error|server is not responding"


def table(rows, names="height,weight,kind", padding=0):
    """Padding makes the file large without making its runs slow."""
    X = np.random.default_rng(rows).normal(size=(rows, 2)) + 3 * (np.arange(rows) % 2)[:, None]
    lines = (f"{x:.2f},{y:.2f},{'ab'[i % 2]}{' ' * padding}" for i, (x, y) in enumerate(X))
    return "\n".join([names, *lines]).encode()


SMALL, OTHER, LARGE = table(40), table(30, "p,q,group"), table(400, padding=10_000)


def fingerprint(content):
    return File("", content).fingerprint


def upload(tab, content, name="mine.csv"):
    tab.upload(content, name)
    tab.has(data__file=fingerprint(content))
    tab.rests()


def has_stored(tab, content):
    check = "(file) => Object.keys(sessionStorage).some((key) => key.endsWith(file))"
    tab.wait_until(check, fingerprint(content))


@pytest.mark.parametrize(("content", "rows"), [(SMALL, 40), (LARGE, 400)], ids=["small", "large"])
@pytest.mark.core
def test_an_upload_and_its_settings_outlast_a_reload(tab, content, rows):
    upload(tab.open(KMEANS), content)
    tab.choose("Target", "kind")
    tab.has(target="kind")
    tab.button("New random seed").click()
    tab.has(seed=1)
    tab.press("ArrowRight")
    before = tab.has(step=2)
    tab.reload()
    tab.at(2)
    tab.says("Using mine.csv")
    tab.rests()
    assert tab.has() == before
    tab.visit(None, "Data")
    tab.says(f"mine.csv: {rows} rows")


def test_a_drawing_too_long_for_a_link_outlasts_a_reload(tab, new_tab):
    points = drawing.spelt((i % 40 / 4, i // 40 / 4, 0) for i in range(1200))
    tab.open(f"clustering?lesson=kmeans&data=drawn&data.points={points}").button("Dot").click()
    tab.locator(".stepmine-pad canvas").click()
    tab.has(data__points="")
    tab.reload()
    tab.says("1,201 points", ".stepmine-player")
    new_tab().open(tab.evaluate("location.href"), "[role=alert]").says("too large for the link")


def test_back_keeps_later_edits_and_the_page_s_own_settings(tab):
    tab.open(KMEANS).source("Type")
    tab.has(data="typed")
    tab.visit(None, "Data")
    tab.says("Typed table: 10 rows")
    tab.cell(11, 0).click()
    tab.write("77\t7\ta\n")
    tab.says("Typed table: 11 rows")
    tab.go_back()
    tab.has(lesson="kmeans", k=4, data__table=".*77,7,a")
    tab.says("11 points")


def test_an_old_page_shows_the_newer_file_says_so_and_offers_its_own(tab):
    upload(tab.open(KMEANS), SMALL, "old.csv")
    tab.choose("Target", "kind")
    tab.has(target="kind")
    tab.visit(None, "Data")
    tab.says("old.csv: 40 rows")
    upload(tab, OTHER, "new.csv")
    tab.go_back()
    tab.has(lesson="kmeans", k=4, data__file=fingerprint(OTHER), target="")
    tab.says("30 points")
    tab.says("This page last showed “old.csv”")
    tab.button("Use that file again").click()
    tab.has(k=4, data__file=fingerprint(SMALL), target="kind")
    tab.says("40 points")


def test_a_link_gets_no_one_the_file_but_with_the_file_gives_the_experiment(tab, new_tab):
    upload(tab.open(KMEANS), SMALL)
    tab.choose("Target", "kind")
    link = tab.has(target="kind", step=1)
    tab.rests()
    other = new_tab().open(tab.evaluate("location.href"), "[role=alert]")
    other.says("upload the same file")
    address = f"{tab.server}/stepmine-files?fingerprint={fingerprint(SMALL)}"
    theirs = other.evaluate("() => JSON.parse(sessionStorage.stepmine).secret")
    assert other.request.get(address).status == 403
    assert other.request.get(address, headers={"Stepmine-Tab": theirs}).body() == b""

    other.upload(SMALL, "renamed.csv")
    other.at(1)
    other.rests()
    assert other.has(step=1) == link
    for one in (tab, other):
        one.locator(".sm-scrubber").press("End")
    last = int(tab.player.get_attribute("data-steps"))
    tab.at(last)
    other.says(tab.locator(".sm-say").text_content(), ".sm-say")


def test_the_cross_removes_the_file_from_the_tab_and_the_server_even_after_a_reload(tab):
    upload(tab.open(KMEANS), SMALL)
    tab.choose("Target", "kind")
    link = tab.has(target="kind", step=1)
    has_stored(tab, SMALL)
    tab.reload()
    tab.says("40 points")
    secret = {"Stepmine-Tab": tab.evaluate("() => JSON.parse(sessionStorage.stepmine).secret")}
    address = f"{tab.server}/stepmine-files?fingerprint={link['data.file']}"
    assert tab.request.get(address, headers=secret).body() == SMALL
    old = tab.evaluate("location.href")

    tab.get_by_role("button", name=re.compile("Remove mine")).click()
    tab.has(data="blobs", k=4)
    tab.rests()
    assert not re.search(f"{link['data.file']}|mine.csv|kind", tab.evaluate(STORED))
    assert tab.request.get(address, headers=secret).body() == b""
    tab.open(old, "[role=alert]").says("upload the same file")


def test_nothing_is_left_where_another_tab_could_find_it(tab):
    upload(tab.open(KMEANS), SMALL)
    has_stored(tab, SMALL)
    lasting = str(tab.context.storage_state(indexed_db=True))
    assert not re.search(f"{fingerprint(SMALL)}|mine.csv|secret", lasting)
    later = tab.context.new_page()
    later.goto(tab.evaluate("location.href"))
    later.get_by_text("upload the same file").wait_for()


def test_an_unreadable_file_does_not_replace_a_good_one(tab):
    upload(tab.open(KMEANS), SMALL)
    tab.upload("", "empty.csv")
    tab.says("“empty.csv” cannot be read", "[role=alert]")
    tab.says("40 points")
    tab.says("Using mine.csv")
    assert tab.has()["data.file"] == fingerprint(SMALL)


def test_the_newest_file_is_stored_when_the_tab_has_no_room_for_all(tab):
    tab.open("data", ".app-table")
    for rows in (250, 260):
        upload(tab, content := table(rows, padding=10_000))
        has_stored(tab, content)


def test_a_case_takes_a_decimal_comma_and_keeps_its_form_after_a_slip(tab):
    tab.open("neighbours?lesson=knn&data=iris").get_by_text("A new case", exact=True).click()
    field = tab.get_by_role("textbox", name="Feature 1")
    field.fill("4,6 cm")
    field.press("Enter")
    tab.says("The new case needs a number", ".app-alert")
    field.fill("4,6")
    field.press("Enter")
    tab.has(case=r"[^,]*:4\.6,.*", step=1)


def test_a_lesson_asks_for_the_decimal_mark_with_buttons(tab):
    tab.open("clustering?lesson=kmeans&data=blobs&k=2").upload("a\tb\n1,234\t1\n2,500\t2\n3,000\t4")
    tab.locator(".st-key-choice-0 button").click()
    tab.has(data__decimal="comma|point", k=2, step=1)


def test_a_paste_up_to_the_file_limit_arrives_and_a_larger_one_is_refused(tab):
    tab.open("data", ".app-table").source("File")
    tab.get_by_text("Or paste a table").click()
    tab.locator("textarea").focus()
    line = "1\t" + "x" * 9997 + "\n"
    tab.paste(line, 5300)
    tab.says("The paste is larger than the limit of 50 MB")
    tab.paste(line, 2700)
    tab.says(re.compile("pasted.txt: 2,(700|699) rows"))


def test_everything_outlasts_a_restart_of_the_server(new_tab):
    with contextlib.ExitStack() as running:

        def restart(*tabs):
            running.close()
            for tab in tabs:
                tab.wait_for_selector(
                    "[data-test-connection-state]:not([data-test-connection-state=CONNECTED])"
                )
            running.enter_context(served(port=urlsplit(address).port))

        address = running.enter_context(served())
        large, small, typed = (new_tab(address, AWAY).open(KMEANS) for _ in range(3))
        upload(large, LARGE)
        upload(small, SMALL)
        has_stored(small, SMALL)
        typed.source("Type")
        typed.has(data="typed")
        large.choose("Target", "kind")
        large.has(target="kind")
        reloaded = small.evaluate("location.href")
        small.goto("about:blank")

        restart(large, typed)
        large.rests()
        large.button("New random seed").click()
        large.has(seed=1, k=4, target="kind", data__file=fingerprint(LARGE), step=1)
        large.says("400 points")
        typed.cell(11, 0).click()
        typed.write("77\t7\ta\n")
        typed.has(k=4, data__table=".*9,4,a\n77,7,a")
        small.open(reloaded).says("40 points")
        for tab in (large, small, typed):
            tab.goto("about:blank")
