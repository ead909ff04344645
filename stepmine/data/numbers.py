"""Numbers as people write them: 1,234.5 or 1.234,5 or 1 234,5, perhaps with a unit."""

import re
import unicodedata
from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from algos.core.arrays import Floats, Mask
from stepmine.data.grid import Cells
from stepmine.data.notes import Ambiguous
from stepmine.data.table import quoted

EXPONENT = r"(?:[eE][-+]?\d+)?"
SPACER = "[ '’]"  # after NFKC, which makes every kind of space a plain one
SIGN = r"(?:US\$|R\$|[$€£¥₹%]|EUR|USD|GBP|CHF)"
MEASURE = (
    r"(?:[kcmµμn]?(?:m|g|s|l|L|Hz|Pa|W|Wh)[23²³]?(?:/\w+)?"
    r"|°[CF]?|min|h|in|ft|lbs?|oz|mph|bpm|kcal|(?:day|year|yr)s?)"
)
UNIT = rf"^(-?){SIGN} ?|(?: ?{SIGN}|(\d) ?{MEASURE})$"
POINT = (
    rf"^[-+]?(?:(?:\d+\.?\d*|\.\d+){EXPONENT}|[1-9]\d?(?:,\d\d)+,\d{{3}}(?:\.\d*)?"
    rf"|[1-9]\d{{0,2}}(?:(?:,|{SPACER})\d{{3}})+(?:\.\d*)?)$"
)
COMMA = (
    rf"^[-+]?(?:(?:\d+,?\d*|,\d+){EXPONENT}"
    rf"|[1-9]\d{{0,2}}(?:(?:\.|{SPACER})\d{{3}})+(?:,\d*)?)$"
)
THREE_DECIMALS = r"^-?[1-9]\d{0,2}\.\d{3}$"  # which the other mark reads as thousands
STYLES = {"point": POINT, "comma": COMMA}
MARKS = {"point": "Decimal point: 1,234.5", "comma": "Decimal comma: 1.234,5"}
# Each becomes a leading minus: a typeset one, an accountant's brackets, a trailing one.
MINUSES = ("^[−–](.*)$", r"^\((.*)\)$", r"^(.*\d)-$")


SAMPLE = 200  # rows
COMMON_GAPS = pa.array(["", "?", "NA"])
SWAP_MARKS = bytes.maketrans(b",.", b".,")

_number, _digit = re.compile(f"{POINT}|{COMMA}"), re.compile(r"\d")


def looks_numeric(cell: str) -> bool:
    """For the few cells looked at while finding the separator and the header."""
    bare = cell.strip()[:100]
    if _number.match(bare):
        return True
    if not _digit.search(bare):
        return False
    bare = re.sub(UNIT, r"\1\2", unicodedata.normalize("NFKC", bare)).lstrip("'")
    for minus in MINUSES:
        bare = re.sub(minus, r"-\1", bare)
    return _number.match(bare) is not None


def matches(cells: Cells, pattern: str) -> Mask:
    found: Mask = pc.match_substring_regex(cells, pattern).to_numpy(zero_copy_only=False)
    return found


def raw_text(cells: Cells) -> bytes:
    """Every cell's bytes; for a slice, those of the whole array."""
    return bytes(cells.buffers()[2] or b"")


def cast(cells: Cells, style: str) -> Floats | None:
    """The values, if each cell is a gap or has only a sign, digits, this mark and an exponent."""
    if style == "comma":
        swapped = pa.py_buffer(raw_text(cells).translate(SWAP_MARKS))
        cells = pa.StringArray.from_buffers(
            len(cells), cells.buffers()[1], swapped, offset=cells.offset
        )
    values: Floats
    try:
        values = cells.cast(pa.float64()).to_numpy()
    except pa.ArrowInvalid:
        try:
            known = pc.if_else(pc.is_in(cells, COMMON_GAPS), "nan", cells)
            values = known.cast(pa.float64()).to_numpy()
        except pa.ArrowInvalid:
            return None
    return values


class Spellings:
    """A column's cells, and which of them are numbers under each decimal mark."""

    def __init__(self, cells: Cells) -> None:
        self.cells = cells
        self.unit = ""
        self.plain: dict[str, Floats] = {}  # under the marks that a mere cast can read
        head = pa.concat_arrays([cells[:SAMPLE]])
        for style in STYLES:
            # A cast that fails is slow, so it is tried on the first rows first.
            if cast(head, style) is not None and (values := cast(cells, style)) is not None:
                self.plain[style] = values
                break
        self.study(head if self.plain else cells)
        if self.plain and not any(self.evidence().values()):
            text = raw_text(cells)
            if b"." in text or b"," in text:
                self.study(cells)
            else:
                self.plain["comma"] = self.plain["point"]

    def study(self, cells: Cells) -> None:
        """Match each different spelling among the column's first `cells` against both marks."""
        encoded = cells.dictionary_encode()
        self.index, self.bare = encoded.indices.to_numpy(), encoded.dictionary
        if not self.plain and matches(self.bare, r"\pN.*[^\d.,]|[^-\d.,].*\pN|[０-９]").any():
            self.undress()
        self.fits = {style: matches(self.bare, pattern) for style, pattern in STYLES.items()}

    def undress(self) -> None:
        """Leave digits, marks and a minus. Cells in different units are not comparable numbers."""
        self.bare = pc.utf8_normalize(self.bare, "NFKC")
        self.bare = pc.utf8_ltrim(self.bare, "'")  # a spreadsheet's mark for "keep as typed"
        for minus in MINUSES:
            self.bare = pc.replace_substring_regex(self.bare, minus, r"-\1")
        dressed = matches(self.bare, UNIT) & matches(self.bare, r"\d")
        units = pc.replace_substring_regex(
            self.bare.filter(dressed), r"-?[\d.,][\d.,' ]*|[- ]", ""
        ).unique()
        # A sign may be left off some cells; 5m among plain numbers is more likely millions.
        if len(units) == 1 and (
            re.fullmatch(SIGN, units[0].as_py()) or dressed[self.index].mean() > 0.5
        ):
            self.unit = units[0].as_py()
            self.bare = pc.replace_substring_regex(self.bare, UNIT, r"\1\2")

    def evidence(self) -> dict[str, int]:
        """How many cells make sense under only one mark."""
        point, comma = self.fits["point"], self.fits["comma"]
        return {
            "point": int((point & ~comma)[self.index].sum()),
            "comma": int((comma & ~point)[self.index].sum()),
        }

    def two_faced(self, mark: str) -> int | None:
        """The first row such as 1,234, whose value depends on the mark."""
        both = self.fits["point"] & self.fits["comma"] & matches(self.bare, re.escape(mark))
        return int(both[self.index].argmax()) if both.any() else None

    def values(self, style: str) -> Floats:
        """NaN where a cell is not a number."""
        if style in self.plain:
            return self.plain[style]
        if len(self.index) < len(self.cells):
            self.study(self.cells)
        bare = self.bare
        spare = f"{SPACER}|" + ("," if style == "point" else r"\.")
        if matches(bare, spare).any():
            bare = pc.replace_substring_regex(bare, spare, "")
        usable = pc.if_else(self.fits[style], pc.replace_substring(bare, ",", "."), "nan")
        values: Floats = pc.cast(usable, pa.float64()).to_numpy()[self.index]
        return values


def decimal_marks(
    columns: Sequence[Spellings], names: Sequence[str], separator: str | None
) -> list[str]:
    """Each column's mark: by its own cells, else by the other columns', else by the separator."""
    evidence = [column.evidence() for column in columns]
    overall = {style: sum(counts[style] for counts in evidence) for style in STYLES}
    marks = []
    for column, name, own in zip(columns, names, evidence, strict=True):
        counts = own if any(own.values()) else overall
        if not any(counts.values()) and separator != "comma":
            for mark in ",." if separator == "semicolon" else ",":
                if (row := column.two_faced(mark)) is not None:
                    raise Ambiguous(
                        f"{quoted([column.cells[row]])} in column {quoted([name])} could have a "
                        "decimal mark or a thousands separator: choose the decimal mark.",
                        [(words, {"data.decimal": style}) for style, words in MARKS.items()],
                    )
        marks.append("comma" if counts["comma"] > counts["point"] else "point")
    return marks
