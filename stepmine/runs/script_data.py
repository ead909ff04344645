"""An exported script's first half: loading the table, and the preparation that this run had."""

import io
import warnings

import numpy as np
import pandas as pd
from scipy import sparse

from algos.parts.evaluation.prepare import learn
from algos.parts.evaluation.sampling import stratified, train_test_split
from algos.parts.text.vocabulary import learn_vocabulary
from stepmine.data.dataset import TEST_SHARE, Dataset
from stepmine.data.matrices import SQUARE
from stepmine.data.photos import CHANNELS, photo_in
from stepmine.data.sources import EXPECTED, SAMPLE_STREAM, SPLIT_STREAM, load, source_parameters
from stepmine.data.table import Table, categorical
from stepmine.lessons.catalogue import lesson_named
from stepmine.lessons.run import Run
from stepmine.lessons.suiting import dataset
from stepmine.runs.script_code import Code, commented, equal, listed, literal

TIME = "date", "number"  # a column's kind as read, and as used
SCALINGS = {
    "none": "",
    "standard": "scale numbers to mean 0 and deviation 1",
    "minmax": "scale numbers to run from 0 to 1",
}


def write_data(code: Code, run: Run) -> None:
    """Defines `table`; for features also `raw`, `X`, `y`, `train`, `test` and their names."""
    lesson, file = run.lesson, run.experiment.file
    data = dataset(kind := lesson_named(lesson.id), run.experiment.settings, file)
    own = lesson.data.encoding
    if own and data.encoding and own.columns != data.encoding.columns:
        fewer = {"features": tuple(own.columns), "target": lesson.data.target or ""}
        data = dataset(kind, {**lesson.settings, **fewer}, file)
    table = load(lesson.settings, file)
    code.add(loading(run, table, data))
    if data.encoding is None:
        write_matrix(code, data)
        return
    write_columns(code, run, table, data)
    write_split(code, run, data)
    (write_words if data.words else write_features)(code, data)
    code.add(f"categories = {literal(data.levels)}  # of the features that hold their numbers")
    offer_arrays(code, write_sample(code, run, data))


def loading(run: Run, table: Table, data: Dataset) -> str:
    settings, file = run.experiment.settings, run.experiment.file
    source, used = settings["data"], [*data.columns, *filter(None, [data.target])]
    if file and data.encoding and not data.words and pandas_agrees(file.data, table, used):
        return "table = pd.read_csv(path)"
    if source == "typed" and data.encoding:
        text = settings["data.table"]
        if pandas_agrees(text.encode(), table, used):
            rows = "".join(f"    {literal(line)}\n" for line in text.splitlines(keepends=True))
            reading = "table = pd.read_csv(io.StringIO(text))"
            return f"text = (\n{rows})\n{reading}"
    given = ["path" if file else literal(source)]
    for key, param in source_parameters(source).items():
        value, made = settings[key], "rows" in settings
        if key in ("data", "data.file") or (key == "data.seed" and not made):
            continue
        if value != param.default or key in ("rows", "data.seed"):
            shown = value if isinstance(value, int | float) else param.write(value)
            given.append(f"{key.removeprefix('data.')}={literal(shown)}")
    if settings.get("data.layout") == "auto" and EXPECTED in settings:
        given.append(f"layout={literal(settings[EXPECTED])}")
    if times := [name for name in used if (table.kinds[name], data.table.kinds[name]) == TIME]:
        given.append(f"times={literal(times)}")
    why = "A pandas DataFrame, read as the app reads it: pd.read_csv would not give the same."
    return commented(why if file else "", listed("table = stepmine.load(", given, ")"))


def pandas_agrees(content: bytes, table: Table, columns: list[str]) -> bool:
    """Whether a plain `read_csv` finds the same numbers, gaps and order of categories."""
    try:
        with warnings.catch_warnings(action="ignore"):
            frame = pd.read_csv(io.BytesIO(content))
    except ValueError:
        return False

    def agrees(name: str) -> bool:
        if table.kinds[name] == "number":
            numbers = frame[name].dtype.kind in "if"
            return numbers and equal(frame[name].to_numpy(float), table.numbers[name])
        codes = pd.Categorical(frame[name]).codes
        return table.kinds[name] != "date" and equal(codes, categorical(table.frame[name]).codes)

    numbered = frame.index.equals(pd.RangeIndex(len(table)))
    return numbered and all(name in frame and agrees(name) for name in columns)


def write_matrix(code: Code, data: Dataset) -> None:
    """For data that is not rows of features: a photo, distances or counts."""
    table, layout = data.table, data.table.layout
    if layout == "photo":
        photo = photo_in(table).content.pixels
        code.add(f"photo = table[{literal(CHANNELS)}].to_numpy().reshape{photo.shape}")
        code.terms["photo"] = photo
        return
    columns = table.of_kind("number") if layout in SQUARE else data.columns
    if not columns or any(table.kinds[name] != "number" for name in columns):
        return
    matrix = table.frame[columns].fillna(0).to_numpy(float)
    chosen = 'table.select_dtypes("number")'
    if columns != list(table.frame.select_dtypes("number")):
        chosen = f"table[{literal(columns)}]"
    code.add(f"matrix = {chosen}.fillna(0).to_numpy(float)")
    code.terms["matrix"] = matrix
    code.imports["sparse"] = "from scipy import sparse"
    code.terms["sparse.csr_array(matrix)"] = sparse.csr_array(matrix)


def write_columns(code: Code, run: Run, table: Table, data: Dataset) -> None:
    """Categories and bins become numbers, and unusable rows go."""
    assert data.encoding is not None
    lines = [f"features = {literal(data.columns)}"]
    categories = [name for name in data.columns if data.table.kinds[name] == "category"]
    categories *= not data.words
    for name in categories:
        if data.table.frame[name].count() > table.frame[name].count():
            column, new = f"table[{literal(name)}]", '.cat.add_categories("missing")'
            new *= "missing" not in categorical(table.frame[name]).categories
            filled = f'{column} = {column}.astype("category"){new}.fillna("missing")'
            lines.append(commented("Mostly gaps, so a gap is a category of its own.", filled))
    if categories:
        loop = (
            f"for name in {literal(categories)}:\n"
            '    table[name] = table[name].astype("category").cat.codes.replace(-1, np.nan)'
        )
        lines.append(commented("Number each column's categories from 0. Gaps stay gaps.", loop))
    for name, tops in data.encoding.cuts.items():
        right, column = run.experiment.settings["bin_closed"] == "right", f"table[{literal(name)}]"
        cuts = map(literal, tops if right else np.nextafter(tops, np.inf))
        edges = listed("edges = [", ["-np.inf", *cuts, "np.inf"], "]")
        cutting = f"{edges}\n{column} = pd.cut({column}, edges, right={right}, labels=False)"
        lines.append(commented("Cut a column into bins, found from the training rows.", cutting))
    if len(data.rows) < len(table):
        task = lesson_named(run.lesson.id).needs_for(run.experiment.settings).task
        needed = [f"[{literal(data.target)}]"] * (task != "cluster")
        needed += ["features"] * (not data.encoding.fills)
        dropping = f"table = table.dropna(subset={' + '.join(needed)})"
        lines.append(commented("Leave out the rows with a gap in these columns.", dropping))
    code.add(*lines)


def write_split(code: Code, run: Run, data: Dataset) -> None:
    assert data.encoding is not None
    column, lines = f"table[{literal(data.target)}]", []
    binned = data.target in data.encoding.cuts
    if data.response is not None:
        lines = [f"y = {column}.to_numpy(float)", "classes = []  # the target is a number"]
    elif binned:
        lines = [f"y = {column}.fillna(-1).to_numpy(int)", f"classes = {literal(data.classes)}"]
    elif data.y is not None and len(np.unique(data.y[data.y >= 0])) < len(data.classes):
        lines = [f"y, classes = {column}.cat.codes.to_numpy(int), {column}.cat.categories"]
    elif data.y is not None:
        lines = [f"y, classes = pd.factorize({column}, sort=True)  # y numbers the classes from 0"]
    if not data.train.all():
        settings, by_class = run.experiment.settings, data.y is not None and not binned
        share = settings["test_share"]
        share = share if round(len(data.rows) * share) else TEST_SHARE.default
        strata = "y" if by_class else "np.zeros(len(table), int)"
        rng = f"np.random.default_rng({[settings['data.seed'], SPLIT_STREAM]})"
        split = f"train = {code.name(train_test_split)}({strata}, {share}, {rng})"
        why = f"Hold out {share:.0%} of {'each class' if by_class else 'the rows'} for testing."
        lines += [commented(why, split), "test = ~train"]
    else:
        lines.append("train = np.ones(len(table), bool)  # no rows are held out")
    code.add(*lines)


def write_features(code: Code, data: Dataset) -> None:
    assert data.encoding is not None
    # Row by row in memory, as in the app: the order of a sum decides its last digit.
    array = "np.ascontiguousarray(table[features], float)"
    if equal(data.raw, data.X) and data.names == data.columns:
        code.add(f"X = {array}", f"raw = {array}", "names = features")
        return
    features, split = data.encoding.how.features, not data.train.all()
    kinds = [levels is not None for levels in data.encoding.levels]
    one_hot = any(feature.level is not None for feature in features)
    done = [
        "leave out constant columns" * (len({f.column for f in features}) < len(kinds)),
        "fill gaps with the median or commonest value" * bool(np.isnan(data.raw).any()),
        "give each category a 0/1 feature" * one_hot,
        SCALINGS[data.scale],
    ]
    how = f"Learn {'from the training rows alone ' * split}how to: {'; '.join(filter(None, done))}."
    named = literal([name for name, kind in zip(data.columns, kinds, strict=True) if kind])
    flags = f"[name in {named} for name in features]" if any(kinds) else "[False] * len(features)"
    options = [f"scale={literal(data.scale)}", *[f"one_hot={one_hot}"] * any(kinds)]
    learning = code.call(learn, "raw[train]" if split else "raw", "is_category", *options)
    code.add(
        f"raw = {array}",
        f"is_category = {flags}",
        commented(how, f"preparation = {learning}"),
        "X = preparation.apply(raw)",
        f"names = {literal(data.names)}",
    )


def write_words(code: Code, data: Dataset) -> None:
    assert data.words
    words, idf = data.words.vocabulary
    learning = code.call(
        learn_vocabulary, "texts[train]", str(len(words)), f"weighted={idf is not None}"
    )
    code.add(
        f'texts = table[{literal(data.columns[0])}].astype("string").fillna("").to_numpy(object)',
        commented("Learn the words from the training rows alone.", f"vocabulary = {learning}"),
        "X = raw = vocabulary.vectors(texts)",
        "names = vocabulary.names",
    )


def write_sample(code: Code, run: Run, data: Dataset) -> Dataset:
    """Gives the rows that the lesson kept."""
    kept = np.isin(data.rows, run.lesson.data.rows)
    if kept.all():
        return data
    size, split = int(kept.sum()), not data.train.all()
    seed = [run.experiment.settings["data.seed"], SAMPLE_STREAM]
    groups = {"train.astype(int)" if split else "np.zeros(len(table), int)": data.train.astype(int)}
    if data.y is not None and data.y.min() >= 0:
        groups["2 * y + train" if split else "y"] = 2 * data.y + data.train
    choice = f"np.arange({size})" if kept[:size].all() else "table.index.isin(app.rows)"
    for written, values in groups.items():
        if equal(stratified(values, size, np.random.default_rng(seed)), kept):
            choice = f"{code.name(stratified)}({written}, {size}, np.random.default_rng({seed}))"
    code.add(
        commented(f"The app used {size:,} of the {len(kept):,} rows.", f"kept = {choice}"),
        *(f"{name} = {name}[kept]" for name in ("raw", "X", "y", "train", "test")),
        "table = table.iloc[kept]",
    )
    return data.subset(np.flatnonzero(kept), "")


def offer_arrays(code: Code, data: Dataset) -> None:
    y = data.y if data.response is None else data.response
    parts = {"[train]": data.train, "[test]": ~data.train} if not data.train.all() else {}
    for name, array in (("X", data.X), ("y", y), ("raw", data.raw)):
        if array is not None:
            code.terms[name] = array
            code.terms |= {name + part: array[rows] for part, rows in parts.items()}
    code.terms |= {f"X[:, {j}]": column for j, column in enumerate(data.X.T)}
