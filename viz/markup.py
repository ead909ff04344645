"""Building HTML in which text is always text."""

from collections.abc import Iterable, Sequence
from html import escape

from viz.scene import Line


class Html(str):
    """Markup made here. Any other string is escaped on its way in."""


def joined(parts: Iterable[str]) -> Html:
    return Html("".join(part if isinstance(part, Html) else escape(part) for part in parts))


def tag(name: str, /, *children: str, **attributes: object) -> Html:
    """`tag("p.note", "…", data_row=1)` has the class "note". An attribute of None is left out."""
    name, *classes = name.split(".")
    written = "".join(
        f' {key.replace("_", "-")}="{escape(str(value))}"'
        for key, value in ({"class": " ".join(classes) or None} | attributes).items()
        if value is not None
    )
    return Html(f"<{name}{written}>{joined(children)}</{name}>")


def grid(rows: Sequence[Sequence[str]], style: str = "numbers") -> Html:
    """A table whose first row and column are headers. It scrolls if it is too wide."""
    lines = (
        tag("tr", *(tag("td" if r and c else "th", cell) for c, cell in enumerate(row)))
        for r, row in enumerate(rows)
    )
    return tag("div.ch-scroll", tag(f"table.ch-table.ch-{style}", *lines), tabindex=0)


def folded(title: str, *content: str) -> Html:
    return tag("details", tag("summary", title), *content)


def note(text: str) -> Html:
    return tag("p.ch-note", text) if text else Html()


def working(lines: Iterable[Line]) -> Html:
    return joined(
        tag("p.ch-line", tag("b", line.name), f" = {line.expression} {line.sign} {line.result}")
        if line.result
        else note(line.expression)
        for line in lines
    )
