"""Made-up and damaged tables, links and saved experiments, each from a seeded `Random`."""

import csv
import io
import json
import zipfile
from html import escape

from algos import BadInput
from algos.core.params import Choice, Real, Switch
from stepmine.data.dataset import PREPARATION
from stepmine.data.files import File
from stepmine.data.options import OPTIONS
from stepmine.data.sources import SOURCE
from stepmine.lessons.catalogue import lesson_named, page_of
from stepmine.lessons.keys import declared
from stepmine.runs.saved import save
from stepmine.runs.show import parse

SCHEMA = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
SWOLLEN = 100_000  # characters

COLUMNS = [
    "0|1|2|3|7|10|2020",
    "1.5|-2.25|0.125|3|1e3|1.234",
    "1,5|2,25|1.234,5|1,234|7",
    "$5|$1,200.50|(3)|4-|−2|12%|5 kg|１２|1'000",
    "1e-320|5e-324|1e99|-1e99|1e308|1e999|inf|-0|1e-170|9007199254740993",
    "yes|no|Yes|YES.|é|e\u0301|身高",
    "44 b|: c|:|7*|3|5|Total|North Total|Mean|SD|Response|",
    "2024-01-05|5.1.2024|Jan 5, 2024|12:30",
    "the cat sat on a mat.|a dog ate the cat!|dogs and cats sat",
]
NAMES = "x|y|x1|x2|class|id|count|date|text|Total|# x|x_2|column_1|X|2019|2020|c|d|cD#k|mS#x|"
PIECES = [
    *"\"',;|\t \n\r#%-.:{}[]()\\?@=0a\0\x1f\x85\u2028\ufeff²٣",
    *("", "NA", "nan", "\n\n", "Total", "1,", "1 ", ', "', "@data\n", "sep=;\n", "```\n"),
]
VALUES = "|".join(
    [
        "0|1|2|3|-1|0.5|1e-320|1e400|nan|inf|1_0|٣|²|true|none|auto|principal|\ud800|| ",
        "x1|x1,x2|x2,x1|x1,x1|X1|class|y|x1:3|class:2|y:2|x1:category|x1:2.5,x2:1e99|x1:|:",
        '1,2;3,4|1,2;3|1;2|0,0;0,0|1e99,1;2,2|2:A:1,1|1:B:1|1:Z:1,1|2::1,1|"a,b",c|" x1"',
        '999999999999999999999999999999|"a\nb"|0a0a10b0b20c0c1',
    ]
).split("|")


def some_rows(rng):
    height, width = rng.choice([1, 2, 3, 4, 8, 30]), rng.randint(1, 5)
    pools = [rng.choice(COLUMNS + COLUMNS[:2] * 3).split("|") for _ in range(width)]
    rows = [[rng.choice(pool) for pool in pools] for _ in range(height)]
    if rng.random() < 0.1:
        rows = [[str(abs(i - j)) for j in range(width)] for i in range(width)]
    for _ in range(rng.randrange(3)):
        rng.choice(rows)[rng.randrange(width)] = rng.choice(PIECES)
    return [rng.choices(NAMES.split("|"), k=width), *rows]


def some_text(rng):
    """A table in one of the text formats."""
    names, *rows = some_rows(rng)
    form, out = rng.choice(["json", "arff", "orange", *["delimited"] * 5]), io.StringIO()
    if form == "json":
        records = [dict(zip(names, row, strict=True)) for row in rows]
        columns = dict(zip(names, zip(*rows, strict=True), strict=True))
        keyed = {rng.choice(names) + str(i): record for i, record in enumerate(records)}
        return json.dumps(rng.choice([records, {"rows": records}, rows, columns, keyed]))
    if form == "arff":
        kinds = ["numeric", "string", "date", "{yes,no}"]
        out.writelines(f"@attribute '{name}' {rng.choice(kinds)}\n" for name in names)
        out.write("@data\n" + "{0 1}\n" * rng.randrange(2))
        csv.writer(out).writerows(rows)
        return out.getvalue()
    head = [["A title"]] * (rng.random() < 0.2) + [names] * (rng.random() < 0.8)
    if form == "orange":
        head = [names, *(rng.choices(pool, k=len(names)) for pool in ("cdst", ["", "class", "m"]))]
    csv.writer(out, delimiter=rng.choice(",,;\t| ")).writerows(head + rows)
    return out.getvalue()


def some_workbook(rng):
    """An xlsx file with far cells, formulas and merged ranges; its sheet's XML may be damaged."""

    def place():
        return rng.choice(["A", "B", "C", "AW", "XFD"]) + rng.choice(["1", "2", "3", "999999"])

    def cell(at, text):
        if text.replace(".", "", 1).isdecimal():
            return f'<c r="{at}">{rng.choice(["", "", "<f>A1</f>"])}<v>{text}</v></c>'
        return f'<c r="{at}" t="inlineStr"><is><t>{escape(text)}</t></is></c>'

    rows = [
        "".join(cell(f"{letter}{r}", text) for letter, text in zip("ABCDE", row, strict=False))
        for r, row in enumerate(some_rows(rng), 1)
    ]
    odd = [cell(place(), "7"), f'<c r="{place()}"/>', f'<c r="{place()}"><f>A1</f></c>', "<c/>"]
    cells = "</row><row>".join(rows + rng.sample(odd, rng.randrange(3)))
    merged = "".join(f'<mergeCell ref="{place()}:{place()}"/>' for _ in range(rng.randrange(3)))
    sheet = f"<sheetData><row>{cells}</row></sheetData><mergeCells>{merged}</mergeCells>"
    parts = {
        "_rels/.rels": relationship("officeDocument", "xl/workbook.xml"),
        "xl/workbook.xml": f'<workbook xmlns:r="{SCHEMA}"><sheets><sheet name="s" r:id="a"/>'
        "</sheets></workbook>",
        "xl/_rels/workbook.xml.rels": relationship("worksheet", "worksheets/s.xml"),
        "xl/worksheets/s.xml": f"<worksheet>{damaged(sheet, rng)}</worksheet>",
    }
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, xml in parts.items():
            archive.writestr(zipfile.ZipInfo(name), xml)
    return out.getvalue()


def relationship(kind, target):
    link = f'<Relationship Id="a" Type="{SCHEMA}/{kind}" Target="{target}"/>'
    return f"<Relationships>{link}</Relationships>"


def damaged(text, rng):
    for _ in range(rng.choice([0, 0, 1, 2, 5])):
        at = rng.randint(0, len(text))
        text = text[:at] + rng.choice(PIECES) + text[at + rng.choice([0, 0, 1, 3, 20]) :]
    if rng.random() < 0.04:
        at = rng.randint(0, len(text))
        piece = rng.choice([text[at : at + rng.randint(1, 12)], rng.choice(PIECES)]) or " "
        text = text[:at] + piece * (SWOLLEN // len(piece)) + text[at:]
    return text


def some_value(param, rng):
    if rng.random() < 0.75:
        if isinstance(param, Choice):
            return rng.choice(list(param.options))
        if isinstance(param, Real):
            return param.write(rng.choice([param.low, *param.stops[:8]]))
        if isinstance(param, Switch):
            return rng.choice(["true", "false"])
    value = rng.choice(VALUES)
    return damaged(value, rng) if rng.random() < 0.2 else value


def some_settings(params, rng, most):
    keys = rng.sample(list(params), rng.randint(0, most))
    return {key: some_value(params[key], rng) for key in keys}


def some_link(rng):
    """A page and a link to it."""
    source = rng.choice([*SOURCE.options, *["blobs", "line", "typed", "upload"] * 6])
    shared = {"data": source, "rows": rng.choice(["1", "2", "5", "30", "30"])}
    if source == "typed":
        shared["data.table"] = damaged("\n".join(map(",".join, some_rows(rng))), rng)
    links = []
    for lesson in rng.choices(list(page_of()), k=rng.choice([1, 1, 1, 1, 2, 3])):
        preset = {"preset": rng.choice(list(lesson_named(lesson).text.presets))}
        link = {"lesson": lesson} | rng.choice([shared, shared, preset, preset | shared])
        links.append(link | some_settings(declared(lesson, source), rng, 4))
    if len(links) == 1:
        return page_of()[links[0]["lesson"]], links[0]
    for pane, link in zip("abc", links, strict=False):
        shared |= {rng.choice([f"{pane}.{key}"] * 5 + [key]): link[key] for key in link}
    return "compare", shared


def make_table(rng):
    encoding = rng.choice(["utf-8"] * 6 + ["utf-8-sig", "utf-16", "cp1252", "gb18030"])
    data = damaged(some_text(rng), rng).encode(encoding, errors="replace")
    if rng.random() < 0.2:
        data = some_workbook(rng)
    return data, some_settings(OPTIONS | PREPARATION, rng, 3), rng.choice([0, 0.3, 0.9])


def make_link(rng):
    page, link = some_link(rng)
    changes = some_settings(declared(link.get("lesson", "kmeans"), "blobs"), rng, 2)
    return page, link, some_text(rng).encode(), changes


def make_saved(rng):
    page, link = some_link(rng)
    try:
        saved = json.loads(save(parse(page, link, File("f", some_text(rng).encode()))[0]))
    except BadInput:
        saved = {"stepmine": 1, "page": page, "settings": link, "step": 1, "file": None}
    odd = [None, True, 0, -1, 1.5, 1e999, 10**30, [], {}, [[1]], {"a": 1}, "compare", *VALUES[:20]]
    for _ in range(rng.randrange(3)):
        part = rng.choice(
            [one for one in (saved, *saved.values()) if isinstance(one, dict) and one]
        )
        key = rng.choice(list(part))
        part[key] = rng.choice(odd)
        if rng.random() < 0.2:
            del part[key]
    text = json.dumps(saved)
    return ((damaged(text, rng) if rng.random() < 0.3 else text).encode(),)
