"""Numbers and names as they appear in sentences and on charts."""

import html
import math
import re

# The player shows text between these in bold. They are not markup, so data cannot forge any.
BOLD, PLAIN = "\x02", "\x03"


def bold(text: object) -> str:
    return f"{BOLD}{text}{PLAIN}"


def unmarked(text: str) -> str:
    return re.sub(f"[{BOLD}{PLAIN}]", "", text)


def num(value: float, digits: int = 4) -> str:
    """To about this many significant digits, keeping all digits before the point."""
    if value == 0:
        return "0"
    power = math.floor(math.log10(abs(value)))
    if not -5 < power < 15:
        return re.sub(r"\.?0*e\+?(-?)0*", r"e\1", f"{value:.{digits - 1}e}").replace("-", "−")
    return fixed(value, digits - 1 - power)


def settled(value: float, among: float) -> float:
    """0 for what is only left of rounding, when numbers of the size `among` cancel."""
    return 0.0 if abs(value) <= 1e-12 * abs(among) else value


def fixed(value: float, decimals: int) -> str:
    """To at most this many decimals."""
    if decimals > 12 and abs(value) < 1e-4:
        return num(value)
    text = f"{value:.{max(decimals, 0)}f}"
    text = text.rstrip("0").rstrip(".") if "." in text else text
    return "0" if text == "-0" else text.replace("-", "−")


def percent(share: float) -> str:
    """Never rounded to 0% or 100% unless it is."""
    if 0 < share < 0.0005 or 0.9995 <= share < 1 - 1e-12:
        return "under 0.1%" if share < 0.5 else "over 99.9%"
    return fixed(100 * share, 1) + "%"


def round_ticks(low: float, high: float) -> dict[float, str]:
    """At most seven round numbers from `low` to a little under `high`, with their texts."""
    power = 10.0 ** math.floor(math.log10((high - low) / 6))
    gap = next(power * by for by in (1, 2, 5, 10) if (high - low) / (power * by) <= 6.5)
    ticks = (gap * i for i in range(math.ceil(low / gap), math.ceil(high / gap - 0.25)))
    return {tick: num(tick, 6) for tick in ticks}


def letter(index: int) -> str:
    """A, B, … Z, AA, AB, …"""
    return (letter(index // 26 - 1) if index >= 26 else "") + chr(65 + index % 26)


def chart_text(text: str) -> str:
    """Plotly reads tags and %{…} in any text; this makes it show them as typed."""
    return html.escape(text, quote=False).replace("%{", "&#37;{")
