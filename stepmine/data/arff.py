"""Weka's ARFF, as a grid. SciPy's reader fails on strings, sparse rows and accents."""

import re

from algos import BadInput
from stepmine.data.grid import Grid, check_lines, check_size
from stepmine.data.table import counted

QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
ATTRIBUTE = re.compile(rf"(?i)@attribute\s+({QUOTED}|[^\s{{]+)\s*(.*)")
VALUE = re.compile(rf"{QUOTED}|%.*|[^,\s][^,%\t]*")
SPARSE_VALUE = re.compile(rf"(\d{{1,9}})\s+({QUOTED}|[^,}}\s]+)")
CONTENT = re.compile(rf"(?:{QUOTED}|[^%])*+")  # a line up to its comment
WEIGHT = re.compile(r"[,\s]\{\s*[\d.eE+-]+\s*\}$")
KINDS = {
    "numeric": "number",
    "real": "number",
    "integer": "number",
    "string": "text",
    "date": "date",
}


def is_arff(text: str) -> bool:
    lines = (line.strip() for line in text[: 2**18].split("\n"))
    first = next((line for line in lines if line and not line.startswith("%")), "")
    return first.lower().startswith(("@relation", "@attribute"))


def read_arff(text: str) -> Grid:
    check_lines(text)
    lines = ((n, line.strip()) for n, line in enumerate(text.split("\n"), 1))
    lines = ((n, line) for n, line in lines if line and not line.startswith("%"))
    names, kinds = [], []
    zeros: list[str] = []  # a sparse row leaves out zeros and first categories
    levels: dict[int, list[str]] = {}
    for number, line in lines:
        if line.lower().startswith("@data"):
            break
        if found := ATTRIBUTE.match(line):
            nominal = found[2].startswith("{")
            kind = "category" if nominal else KINDS.get(re.split(r"\W", found[2].lower())[0])
            if kind is None:
                raise BadInput(f"Line {number} declares a type of attribute that is not supported.")
            names.append(unquote(found[1]))
            check_size(0, len(names))
            kinds.append(kind)
            if nominal:
                levels[len(zeros)] = values(found[2][1:].rpartition("}")[0])
            zeros.append([*levels[len(zeros)], ""][0] if nominal else "0")
    if not names:
        raise BadInput("The ARFF file declares no attributes.")
    body = list(lines)
    check_size(len(body), len(names))

    bare = [(number, *without_weight(line)) for number, line in body]
    grid = Grid.of([row(number, line, zeros) for number, line, _ in bare], len(names))
    if weighted := sum(has_weight for _, _, has_weight in bare):
        grid.notes.append(
            f"The instance weights of {counted(weighted, 'row')} are ignored: each row counts once."
        )
    grid.lines[:] = [number for number, _ in body]
    grid.names, grid.kinds, grid.levels = names, dict(enumerate(kinds)), levels
    # Weka's convention: the attribute called class, or else the last one.
    classes = [c for c, name in enumerate(names) if name.lower() == "class"]
    grid.target = classes[0] if classes else len(names) - 1 if kinds[-1] == "category" else None
    return grid


def without_weight(line: str) -> tuple[str, bool]:
    """A data line without its comment and its closing {weight}, and whether it had a weight."""
    if "{" not in line:
        return line, False
    if content := CONTENT.match(line):
        line = content[0].rstrip()
    weight = WEIGHT.search(line)
    return (line[: weight.start()].rstrip(", \t"), True) if weight else (line, False)


def row(number: int, line: str, zeros: list[str]) -> list[str]:
    if line.startswith("{"):
        cells = zeros.copy()
        for index, value in SPARSE_VALUE.findall(line):
            if int(index) >= len(cells):
                raise BadInput(f"Line {number} sets attribute {index}, which is not declared.")
            cells[int(index)] = unquote(value)
        return cells
    cells = values(line)
    if len(cells) == 1 < len(zeros):
        cells = line.split()
    if len(cells) != len(zeros):
        raise BadInput(
            f"Line {number} has {counted(len(cells), 'value')} for "
            f"{counted(len(zeros), 'attribute')}."
        )
    return cells


def values(line: str) -> list[str]:
    return [unquote(value) for value in VALUE.findall(line) if not value.startswith("%")]


def unquote(value: str) -> str:
    value = value.strip()
    if len(value) > 1 and value[0] == value[-1] and value[0] in "'\"":
        return re.sub(
            r"\\(.)", lambda escape: " " if escape[1] in "nrt" else escape[1], value[1:-1]
        )
    return value
