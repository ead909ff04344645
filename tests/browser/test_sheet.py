"""The Type grid, from the keyboard."""

import re

import pytest

SMALL = "clustering?lesson=kmeans&k=2&data=typed&data.table=x,y%0A1,2%0A3,4%0A5,7"


@pytest.fixture
def sheet(tab):
    tab.open(SMALL).cell(1, 0).wait_for()
    return tab


def holds(tab, *lines):
    tab.has(data__table=re.escape("\n".join(lines)).replace("\\\n", "\n").replace("\\ ", " "))


def test_twenty_quickly_typed_values_all_arrive(tab, new_tab):
    tab.open("clustering?lesson=kmeans&k=2&data=typed&data.table=x%0A1%0A2")
    values = [str(100 + 7 * i) for i in range(20)]
    tab.cell(1, 0).click()
    tab.write("\n".join(values) + "\n")
    holds(tab, "x", *values)
    tab.says("20 points")
    new_tab().open(tab.evaluate("location.href")).says("20 points")


def test_enter_returns_to_where_the_tabs_began_and_arrows_move(sheet):
    sheet.cell(4, 0).click()
    sheet.write("8\t9\n10\t11\t12\t13\n")
    sheet.press("ArrowUp", "ArrowRight", "F2", "5", "ArrowUp", "9", "Escape", "ArrowLeft", "0")
    sheet.press("Enter")
    holds(sheet, "x,y", "1,2", "3,4", "5,7", "8,9", "0,11", "12,135")
    sheet.at(1)  # the arrows were not the player's


def test_tab_leaves_at_either_end(sheet):
    inside = "() => Boolean(document.activeElement.closest('.sm-sheet'))"
    for row, column, key in [(4, 1, "Tab"), (0, 0, "Shift+Tab")]:
        sheet.cell(row, column).click()
        assert sheet.evaluate(inside)
        sheet.press(key)
        assert not sheet.evaluate(inside)


def test_rows_and_columns_are_added_deleted_and_brought_back(sheet):
    sheet.cell(1, 1).click()
    sheet.button("Add row").click()
    sheet.write("6\t6\n")
    holds(sheet, "x,y", "1,2", "6,6", "3,4", "5,7")
    sheet.press("Control+Delete")
    holds(sheet, "x,y", "1,2", "6,6", "5,7")
    sheet.button("Add column").click()
    sheet.write("<b>z</b>\n1\n2\n4\n")
    holds(sheet, "x,<b>z</b>,y", "1,1,2", "6,2,6", "5,4,7")
    sheet.button("Delete column").click()
    holds(sheet, "x,y", "1,2", "6,6", "5,7")
    sheet.press("Control+z")
    holds(sheet, "x,<b>z</b>,y", "1,1,2", "6,2,6", "5,4,7")


def test_an_emptied_table_takes_rows_again(sheet):
    sheet.cell(1, 0).click()
    for _ in range(3):
        sheet.button("Delete row").click()
    holds(sheet, "x,y")
    sheet.write("1\t1\n2\t5\n7\t3\n")
    holds(sheet, "x,y", "1,1", "2,5", "7,3")
    sheet.says("3 points")


def test_a_block_is_pasted_from_the_current_cell_and_one_too_large_is_refused(sheet):
    sheet.cell(3, 1).click()
    sheet.paste("8\t1\r\n9\t2\r\n")
    holds(sheet, "x,y,column_3", "1,2,", "3,4,", "5,8,1", ",9,2")
    sheet.paste("1\t2\n", 40_000)
    sheet.says("A typed table holds 100,000 characters")
    assert sheet.locator(".sm-sheet tr").count() == 6


def test_a_worksheet_s_table_is_typed_kept_and_not_taken_to_the_lessons(tab):
    tab.open("worksheets?lesson=kmeans", "iframe").get_by_text("Solve a table that I type").click()
    tab.cell(1, 0).click()
    tab.write("77\n")
    solution = tab.frame_locator("iframe").get_by_role("cell", name="77", exact=True).first
    solution.wait_for()
    tab.rests()
    tab.reload()
    solution.wait_for()
    assert tab.cell(1, 0).input_value() == "77"
    tab.visit("Finding structure", "Clustering")
    tab.has(lesson="kmeans", data="blobs")
