"""A run as the script that a student would write: load, prepare, call `algos`, print.

Each argument that the algorithm really got is written as the script's own name for that array, or
as a literal. Any other comes from the lesson's `scripted` lines, or else from `stepmine.prepared`.
"""

import ast
import inspect
import re
from collections.abc import Iterator
from operator import attrgetter

import numpy as np

from algos import fit, record
from stepmine.data.sources import ALGORITHM_STREAM
from stepmine.lessons.keys import ASIDE
from stepmine.lessons.run import Run
from stepmine.runs.for_scripts import arguments
from stepmine.runs.script_code import Code, Unwritable, commented, equal, literal, names
from stepmine.runs.script_data import write_data

HEAD = '''"""{title}, as it ran in Stepmine.

To install what it needs, run `pip install .` in your copy of Stepmine.{usage}
"""

'''
USAGE = "\nRun it in the data file's folder, or give that file's path as its argument."


def script(run: Run) -> str:
    code, file = Code(), run.experiment.file
    if file:
        code.add(f"path = sys.argv[1] if len(sys.argv) > 1 else {literal(file.name)}")
    write_app(code, run)
    write_data(code, run)
    given = write_call(code, run)
    fields = getattr(run.lesson.recording.result, "_fields", ())
    whole = [shown(run, f"result.{field}") for field in fields] or ["print(result)"]
    code.add(*([*scores(run, given), *printed(run)] or whole))
    return HEAD.format(title=run.lesson.text.title, usage=USAGE if file else "") + code.text()


def write_app(code: Code, run: Run) -> None:
    link = {key: text for key, text in run.experiment.link.items() if key not in ASIDE}
    link.pop("data.file", None)  # without its fingerprint, any file with those columns will do
    why = "What the app works out for these settings, where a few lines here could not."
    path = ", path" * bool(run.experiment.file)
    code.add(
        f"settings = {literal(link)}", commented(why, f"app = stepmine.prepared(settings{path})")
    )


def write_call(code: Code, run: Run) -> list[str]:
    """Gives the arguments, as they are written."""
    lesson, values = run.lesson, arguments(run.lesson)
    algorithm, given = lesson.functions[0], []
    seed = [lesson.settings["seed"], ALGORITHM_STREAM]
    lines = [f"rng = np.random.default_rng({seed})", *lesson.scripted(code.value)]
    declared = set().union(*(names(line)[0] for line in lines))
    for name, parameter in inspect.signature(algorithm).parameters.items():
        value, optional = values[name], parameter.default is not parameter.empty
        empty = isinstance(value, tuple | set | dict) and not value
        if optional and (value is None or empty) and not parameter.default:
            continue
        try:
            text = code.value(value, most=lesson.data.X.shape[1])
        except Unwritable:
            text = f"app.arguments[{literal(name)}]"
        if name in declared:
            text = name
        elif lesson.case and equal(value, lesson.case.x):
            text = f"np.array({literal(value.tolist())})"
            lines.append(commented("The new case, prepared as the rows are.", f"case = {text}"))
            text = "case"
        elif "\n" in text and name not in code.terms and name not in ("test", "train"):
            lines.append(f"{name} = {text}")
            text = name
        by_name = optional or parameter.kind is parameter.KEYWORD_ONLY
        given.append(f"{name}={text}" if by_name else text)
    lines.append(f"steps = {code.call(algorithm, *given)}")
    if lesson.settings["edits"]:
        replay = f"result = {code.name(record, 'algos')}(steps, edits=app.edits).result"
        lines.append(commented("Run to the end, with the moves that were made by hand.", replay))
    else:
        lines.append(f"result = {code.name(fit, 'algos')}(steps)  # runs every step")
    code.add(*lines)
    return given


def scores(run: Run, given: list[str]) -> Iterator[str]:
    """Of a model that has learnt from the script's own rows."""
    data, outcome = run.lesson.data, run.outcome
    rows = next((name for name in ("X", "raw") if {name, f"{name}[train]"} & set(given)), None)
    if not rows or outcome.clusters or outcome.model is not run.lesson.recording.result:
        return
    split = f"{rows}[train]" in given
    parts = {"Training": "[train]", "Test": "[test]"} if split else {"Training": ""}
    if data.response is None:
        yield f"right = result.predict({rows}) == y"
        yield from (f'print("{part} accuracy:", right{at}.mean())' for part, at in parts.items())
    else:
        yield f"residuals = y - result.predict({rows})"
        for part, at in parts.items():
            yield f'print("{part} RMSE:", np.sqrt(np.mean(residuals{at} ** 2)))'


def printed(run: Run) -> Iterator[str]:
    """A labelled line for each of the lesson's `printed` that needs no lesson."""
    call = ast.parse(f"print({run.lesson.printed})", mode="eval").body
    assert isinstance(call, ast.Call)
    for node in call.args:
        text = ast.unparse(node)
        if isinstance(node, ast.Constant) or "lesson" in names(f"print({text})")[1]:
            continue
        if text != "result":
            yield shown(run, text)


def shown(run: Run, text: str) -> str:
    """It is labelled with the first of the result's attributes that it reads."""
    if not (found := re.search(r"result\.(\w+\b(?!\()(\.\w+\b(?!\())*)", text)):
        return f"print({text})"
    value = attrgetter(found[1])(run.lesson.recording.result)
    tall = text.startswith("*") or (isinstance(value, np.ndarray) and value.ndim > 1)
    apart = ', sep="\\n"' * tall
    label = re.sub(r"[._]", " ", found[1])
    return f'print("{label}:", {text}{apart})'
