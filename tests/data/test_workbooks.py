"""What a workbook holds besides a plain table."""

import datetime
import io
import subprocess
import sys
import zipfile

import pytest

from algos import BadInput
from stepmine.data.notes import Ambiguous
from tests.data.reading import CASES, case, chosen, table, undone

ROWS = [["a", "b"], [1.5, 2], [2.5, 7], [4.0, 1]]


@pytest.fixture
def book(reference):
    made = reference("openpyxl").Workbook()
    for row in ROWS:
        made.active.append(row)
    return made


def saved(book):
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def edited(data, old, new, part="xl/worksheets/sheet1.xml"):
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as given, zipfile.ZipFile(out, "w") as archive:
        assert old in given.read(part)
        for name in given.namelist():
            archive.writestr(name, given.read(name).replace(old, new if name == part else old))
    return out.getvalue()


def is_the_table(got):
    return [list(got.kinds), *got.frame.to_numpy().tolist()] == ROWS


def test_a_merged_cell_fills_its_rows():
    data = case("merged-cells.xlsx")
    assert table(data).frame.iloc[:, 0].value_counts().tolist() == [3, 3, 3]
    assert undone(data, "3 merged cells").frame.iloc[:, 0].isna().sum() == 6


def test_merged_titles_headers_and_notes_away_from_the_corner(reference):
    book = reference("openpyxl").Workbook()
    rows = [["Our survey"], [], ["site", "Size", None], [None, "long", "wide"]]
    rows += [["N", 1.5, 2], [None, 2.5, 3], ["S", 4, 1], [], ["Source: our own"]]
    for r, row in enumerate(rows, 3):
        for c, value in enumerate(row, 3):
            book.active.cell(r, c, value)
    for cells in ("C3:E4", "C5:C6", "D5:E5", "C7:C8", "C11:E12"):
        book.active.merge_cells(cells)
    got = table(saved(book))
    assert list(got.kinds) == ["site", "Size: long", "Size: wide"]
    assert got.frame["site"].tolist() == ["N", "N", "S"]
    assert "(line 11: “Source" in got.notes[-1]


def test_formulas_that_were_never_calculated():
    data = case("uncalculated.xlsx")
    for written in (data, edited(data, b"<v />", b"<v>0</v>")):
        got = table(written)
        assert "“z” holds formulas that were never calculated" in got.notes[0]
        assert got.frame["z"].isna().all()
    assert not table(edited(data, b"<v />", b"<v>7</v>")).notes
    assert not table(edited(data, b"><f>", b' t="str"><f>')).notes


@pytest.mark.parametrize("cell", ["XFD1", "XFD900000", "A1048576"])
def test_an_empty_styled_cell_is_nothing(book, cell):
    book.active[cell].number_format = "0.00"
    got = table(saved(book))
    assert is_the_table(got)
    assert not got.notes


@pytest.mark.parametrize("cell", ["XFD3", "AW999999", "XFD1048576", "F2"])
@pytest.mark.parametrize("value", ["x", 7])
def test_a_stray_cell_is_skipped_and_stated(book, cell, value):
    book.active[cell] = value
    assert is_the_table(table(saved(book)))
    line = cell.lstrip("ADFWX")
    assert len(undone(saved(book), f"beside the table (line {line}: “{value}”)").kinds) == 3


@pytest.mark.parametrize("place", [0, 1])
def test_stray_cells_on_an_unused_sheet(book, place):
    other = book.create_sheet("Other", place)
    other["A1"], other["XFD900000"] = "x", 1
    assert is_the_table(table(saved(book)))
    assert undone(saved(book), "Read sheet").guesses["sheet"] == "Other"


def test_a_stray_number_far_under_the_table(book):
    book.active["A5000"] = 7
    assert is_the_table(table(saved(book)))


def test_columns_after_an_empty_one_are_kept(book):
    for r, value in enumerate(["c", 3, 1, 8], 1):
        book.active.cell(r, 5, value)
    assert list(table(saved(book)).kinds) == ["a", "b", "c"]


@pytest.mark.parametrize("sheet", ["Empty", "Absent"])
def test_a_refused_sheet_offers_the_others(book, sheet):
    book.create_sheet("Empty")
    with pytest.raises(Ambiguous) as asked:
        table(saved(book), sheet=sheet)
    assert is_the_table(chosen(saved(book), asked.value.choices[0][1]))


@pytest.mark.parametrize(("n", "said"), [(2100, "2,000 columns"), (1900, "scattered")])
def test_scattered_cells_are_refused(book, n, said):
    for i in range(1, n):
        book.active.cell(10 * i, i, 1)
    with pytest.raises(BadInput, match=said):
        table(saved(book))


def far_ods(reference):
    out = io.BytesIO()
    reference("odf")
    reference("pandas").DataFrame(ROWS).to_excel(out, engine="odf", header=False, index=False)
    far = (
        b'<table:table-row table:number-rows-repeated="999990"><table:table-cell/>'
        b'</table:table-row><table:table-row><table:table-cell table:number-columns-repeated="48"/>'
        b'<table:table-cell office:value-type="float" office:value="1"/></table:table-row>'
    )
    return edited(out.getvalue(), b"</table:table>", far + b"</table:table>", "content.xml")


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak of memory from /proc")
def test_a_far_cell_takes_little_memory(book, reference, tmp_path):
    book.active["AW999999"] = 1
    (tmp_path / "far.xlsx").write_bytes(saved(book))
    (tmp_path / "far.ods").write_bytes(far_ods(reference))
    program = (
        "import pathlib, sys; from tests.data.reading import table\n"
        "print(*(len(table(path.read_bytes())) for path in pathlib.Path(sys.argv[1]).iterdir()))\n"
        "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    )
    command = [sys.executable, "-c", program, tmp_path]
    *rows, peak = subprocess.check_output(command, cwd=CASES.parents[1], timeout=120).split()
    assert rows == [b"3", b"3"]
    assert int(peak) < 400_000  # kB


@pytest.mark.parametrize("shown", ["mm-dd-yy", "d mmm yyyy", '[$-407]dd"."mm"."yy;@', "mmm-yy"])
@pytest.mark.parametrize("mac", [False, True])
def test_serial_numbers_shown_as_dates_are_dates(book, shown, mac):
    book.epoch = datetime.datetime(1904, 1, 1) if mac else book.epoch
    book.active["C1"] = "when"
    for r in (2, 3, 4):
        book.active.cell(r, 3, 45290 + r - 1462 * mac).number_format = shown
    got = table(saved(book))
    assert (got.kinds["when"], got.cells["when"][0]) == ("date", "2024-01-01")


def test_three_decimals_stay_as_they_are(book):
    book.active["A2"], book.active["B2"] = 44.359, "2,5"
    got = table(saved(book))
    assert (got.frame["a"][0], got.cells["a"][0]) == (44.359, "44.359")
