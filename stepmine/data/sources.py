"""Every source of data behind one set of link keys."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from algos import BadInput
from algos.core.params import Choice, Param, Text, Whole
from stepmine.data.cache import Cache
from stepmine.data.classic import CLASSICS, classic_file
from stepmine.data.documents import is_unnamed_text
from stepmine.data.drawing import Drawing, drawn_file
from stepmine.data.files import File, read
from stepmine.data.generators import SHAPES
from stepmine.data.grid import MAX_ROWS
from stepmine.data.options import OPTIONS, Options
from stepmine.data.table import Table

Settings = Mapping[str, Any]

EXPECTED = "expected layout"  # among the settings, but from the lesson and never in a link
OWN = {"upload": "Your file", "typed": "Typed table", "drawn": "Drawing"}
SOURCE = Choice(
    "Data",
    "A generator, a classic set, or your own.",
    {name: source.title for name, source in SHAPES.items()}
    | {name: source.title for name, source in CLASSICS.items()}
    | OWN,
    default="blobs",
)
SEED = Whole("Data seed", "Decides generated data, the test rows and samples.", 0, 2**32, default=0)
ROWS = Whole(
    "Points",
    "How many rows to generate.",
    1,
    MAX_ROWS,
    (10, 20, 30, 50, 75, 100, 150, 200, 300, 500, 1000, 2000, 5000, 10_000, 30_000, 100_000),
    default=300,
)
LONGEST_TABLE = 100_000
CONTENT: dict[str, dict[str, Param]] = {
    "typed": {"data.table": Text("Table", "CSV text with a header.", LONGEST_TABLE, default="")},
    "drawn": {"data.points": Drawing("Points", "The drawn points.", default="")},
}
FINGERPRINT = Text(
    "File",
    "The start of the uploaded file's SHA-256. The link then opens with that file and no other.",
    16,
    default="",
)
READING = {
    f"data.{name}": replace(param, default=Options._field_defaults[name])
    for name, param in OPTIONS.items()
}

# Independent streams, so that the same seed gives the same data under any algorithm.
DATA_STREAM, SPLIT_STREAM, SAMPLE_STREAM, ALGORITHM_STREAM = range(4)

_tables: Cache[Table] = Cache(60 * 2**20)


def source_parameters(source: str) -> dict[str, Param]:
    params: dict[str, Param] = {"data": SOURCE}
    if source in SHAPES:
        params["rows"] = ROWS
        params |= {f"data.{name}": param for name, param in SHAPES[source].parameters.items()}
    else:
        edited = ["missing", "present", "kinds"]
        edited += ["decimal", "ticks", "case", "layout"] * (source == "typed")
        params |= CONTENT.get(source, {})
        if source == "upload":
            params |= {"data.file": FINGERPRINT} | READING
        else:
            params |= {f"data.{k}": READING[f"data.{k}"] for k in edited}
    return params | {"data.seed": SEED}


def is_hand_sized(source: str) -> bool:
    return source == "typed" or (source in CLASSICS and CLASSICS[source].textbook)


def load(settings: Settings, file: File | None) -> Table:
    source = settings["data"]
    own = {key: settings[key] for key in source_parameters(source)}
    if own.get("data.layout") == "auto":
        own["data.layout"] = settings.get(EXPECTED, "auto")
    if source not in SHAPES:
        del own["data.seed"]
    key = (*own.items(), file.digest if file and source == "upload" else None)
    if (table := _tables.get(key)) is None:
        table = _load(
            source, {key.removeprefix("data."): value for key, value in own.items()}, file
        )
        _tables.put(key, table, table.nbytes)
    return table


def _load(source: str, given: dict[str, Any], file: File | None) -> Table:
    del given["data"]
    if source in SHAPES:
        rng = np.random.default_rng([given.pop("seed"), DATA_STREAM])
        return SHAPES[source].table(given.pop("rows"), rng, **given)
    if source == "upload":
        if file is None:
            raise BadInput("A link cannot carry an uploaded file: upload the same file to go on.")
        del given["file"]
        return read(file, Options(**given))

    content = given.pop("table", None) or given.pop("points", None)
    if source in OWN and not content:
        raise BadInput(f"There is no {source} data here yet, or it was too large for the link.")
    options = Options("utf-8", "comma", header="1", totals="keep", cells="keep", **given)
    if source == "typed":
        if options.layout == "documents" and is_unnamed_text(content):
            options = options._replace(separator="auto")  # as if pasted
        table = read(File("typed", content.encode()), options)
        return replace(table, target=next((n for n in table.kinds if n.lower() == "class"), None))
    if source == "drawn":
        file, target, labels = drawn_file(content), "class", True
    else:
        file, target, labels = (
            classic_file(source),
            CLASSICS[source].target or "",
            CLASSICS[source].labels,
        )
    kinds = ((target, "category"),) * labels + options.kinds
    return replace(read(file, options._replace(kinds=kinds, ticks="gaps")), target=target or None)
