"""Pseudo-code, Python and formulas for the side panel."""

import ast
import inspect
import io
import keyword
import re
import textwrap
import tokenize
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

from latex2mathml.converter import convert

# A line to show: its pieces as (kind, text), and in pseudo-code the labels of its steps.
CodeLine = dict[str, Any]


@cache
def pseudocode(text: str) -> list[CodeLine]:
    """Labels follow a # at the end of a line. With `label?`, only runs that reach it show it."""
    parts = (line.partition("#") for line in text.strip("\n").splitlines())
    return [
        {"pieces": [("", code.rstrip())], "labels": labels.split()} for code, _, labels in parts
    ]


class Ran(NamedTuple):
    """The lines that a step ran, each as its function's place in the listing and a line number."""

    lines: frozenset[tuple[int, int]]
    last: tuple[int, int] | None


def listing(functions: Sequence[Callable[..., object]], steps: Sequence[Ran]) -> dict[str, Any]:
    """The source of the functions that ran; for each step, the lines to light and to scroll to."""
    kinds = list(dict.fromkeys(steps))
    lines: list[CodeLine] = []
    rows: dict[tuple[int, int], list[int]] = {}
    heads: dict[int, int] = {}  # the first row of each function that yields no step
    for place in sorted({place for ran in kinds for place, _ in ran.lines}):
        lines += [{"pieces": []}] * bool(lines)
        source, together = _source(functions[place])
        if not inspect.isgeneratorfunction(inspect.unwrap(functions[place])):
            heads[place] = len(lines)
        rows |= {(place, n): [len(lines) + row for row in lit] for n, lit in together.items()}
        lines += source

    def lit_by(ran: Ran) -> dict[str, Any]:
        own = {(line[0], row) for line in ran.lines for row in rows.get(line, ())}
        called = {r for place, row in own if place in heads for r in (heads[place], row)}
        last = rows[ran.last][-1] if ran.last in rows else 0
        return {"rows": sorted(row for _, row in own), "called": sorted(called), "last": last}

    lit = list(map(lit_by, kinds))
    places = {ran: place for place, ran in enumerate(kinds)}
    return {"lines": lines, "lit": lit, "steps": [places[ran] for ran in steps]}


@cache
def _source(function: Callable[..., object]) -> tuple[list[CodeLine], dict[int, list[int]]]:
    """Its real source less the signature's details and docstring; the rows that each line lights.

    A statement is lit whole, but of a block only its head. An `else` is lit with its first line.
    """
    raw, start = inspect.getsourcelines(function)
    source = textwrap.dedent("".join(raw))
    definition = ast.parse(source).body[0]
    assert isinstance(definition, ast.FunctionDef)
    first = definition.body[ast.get_docstring(definition) is not None].lineno
    arguments = [a.arg for a in definition.args.args] + ["…"] * bool(definition.args.kwonlyargs)
    head = [("keyword", "def"), ("", f" {definition.name}({', '.join(arguments)}):")]
    lines = [{"pieces": pieces} for pieces in [head, *_highlighted(source)[first - 1 :]]]

    texts, together = source.splitlines(), dict[int, list[int]]()
    for node in ast.walk(definition):  # a block comes before what it holds
        if isinstance(node, ast.stmt) and node.lineno >= first:
            body = getattr(node, "body", None) or getattr(node, "cases", None)
            end = _line_of(body[0]) - 1 if body else node.end_lineno or node.lineno
            own = [n for n in range(node.lineno, end + 1) if texts[n - 1].strip()[:1] not in "#"]
            above = [node.lineno - 1] * (texts[node.lineno - 2].strip() == "else:")
            together |= {start + n - 1: [m - first + 1 for m in above + own] for n in own}
    return lines, together


def _line_of(node: ast.stmt | ast.match_case) -> int:
    return node.pattern.lineno if isinstance(node, ast.match_case) else node.lineno


def _highlighted(source: str) -> list[list[tuple[str, str]]]:
    lines = source.splitlines()
    pieces: list[list[tuple[str, str]]] = [[] for _ in lines]
    done = [0] * len(lines)
    kinds = {tokenize.COMMENT: "comment", tokenize.STRING: "string"}
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        kind = "keyword" if keyword.iskeyword(token.string) else kinds.get(token.type)
        row = token.start[0] - 1
        if kind and token.end[0] - 1 == row:
            pieces[row] += [("", lines[row][done[row] : token.start[1]]), (kind, token.string)]
            done[row] = token.end[1]
    return [[*some, ("", line[end:])] for some, line, end in zip(pieces, lines, done, strict=True)]


@lru_cache(1000)
def mathml(latex: str) -> str:
    """MathML, which browsers draw with no script or font to fetch. Never pass users' text."""
    # latex2mathml does not know \arg, and prints a command that it does not know as it stands.
    return convert(
        re.sub(r"\\arg\s*\\(min|max)", r"\\operatorname*{arg\1}", latex), display="block"
    )
