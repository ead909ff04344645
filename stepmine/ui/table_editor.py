"""An editable table for the small example on an exercise sheet. Its value is CSV text."""

import csv
import io

from stepmine.data.sources import LONGEST_TABLE
from stepmine.ui.component import editor
from stepmine.ui.visitor import visitor

STARTER = "x,y,class\n1,2,a\n2,1,a\n2,4,a\n3,3,b\n4,1,a\n5,6,b\n6,8,b\n7,5,b\n8,7,b\n9,4,a\n"


def table_editor(text: str, name: str = "table") -> None:
    editor(
        "sheet",
        name,
        lambda event: visitor().change({"data.table": as_text(event["rows"])}),
        rows=as_rows(text),
        most=LONGEST_TABLE,
    )


def as_rows(text: str) -> list[list[str]]:
    rows = [row for row in csv.reader(io.StringIO(text, newline="")) if any(row)] or [["x", "y"]]
    width = max(map(len, rows))
    return [row + [""] * (width - len(row)) for row in rows]


def as_text(rows: list[list[str]]) -> str:
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(rows)
    return out.getvalue()
