"""Shortcuts that several test files use."""

import ast
import math
import operator
import re
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse

from stepmine.data.classic import classic_file
from stepmine.data.files import File, read
from stepmine.lessons.catalogue import lesson_named, page_of
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.run import Run
from viz.message import pack

LESSONS = list(page_of())
PRESETS = [(name, preset) for name in LESSONS for preset in lesson_named(name).text.presets]
REPEATS = ("epochs", "samples")
NOT_A_NUMBER = re.compile(r"(?i:\b(nan|inf|infinity)\b)|∞|np\.\w+\(|array\(")


def run(query, data=None, **options):
    """Run a link's query string, on the text or bytes of a file if one is given."""
    if data is None:
        return Run.of(Experiment.of(query), **options)
    file = File("test.csv", data if isinstance(data, bytes) else data.encode())
    return Run.of(Experiment.of(query + "&data=upload", file), **options)


def case_file(name):
    return (Path(__file__).parent / "cases" / f"{name}.csv").read_bytes()


@cache
def preset_run(name, preset=None):
    return run(f"lesson={name}&preset={preset or next(iter(lesson_named(name).text.presets))}")


def brief(experiment):
    """Doing the same, but less often, for the tests that run it again for every control."""
    changes = {key: "2" for key in REPEATS if key in experiment.settings}
    if experiment.lesson == "feature-selection":
        changes |= {
            "keep": "2",
            "folds": "2",
            "features": ",".join(experiment.prepared().data.columns[:3]),
        }
    return experiment.replaced(changes)


def same(a, b):
    """Equality that looks inside arrays, tuples and objects."""
    if isinstance(a, np.ndarray):
        return np.array_equal(a, b, equal_nan=a.dtype.kind == "f")
    if sparse.issparse(a):
        return same(a.toarray(), b.toarray())
    if isinstance(a, (tuple, list)):
        return len(a) == len(b) and all(map(same, a, b))
    if isinstance(a, dict):
        return a.keys() == b.keys() and all(same(a[key], b[key]) for key in a)
    return same(vars(a), vars(b)) if hasattr(a, "__dict__") else a == b


def classic(name):
    """A classic set's numbers, and its last column as class numbers."""
    frame = read(classic_file(name)).frame
    return frame.select_dtypes("number").to_numpy(), np.unique(
        frame.iloc[:, -1], return_inverse=True
    )[1]


def clumps(seed, n=120, d=2, k=3):
    """Overlapping normal clusters, and which each row came from."""
    rng = np.random.default_rng(seed)
    y = rng.permutation(n) % k
    return rng.normal(0, 2.5, (k, d))[y] + rng.normal(size=(n, d)), y


OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}
FUNCTIONS = {
    "ln": math.log,
    "log2": math.log2,
    "exp": math.exp,
    "tanh": math.tanh,
    "sqrt": math.sqrt,
    "abs": abs,
    "max": max,
    "min": min,
}


def calculator(text):
    """What a student gets by typing an expression in. Shares no code with the product's."""

    def value(node):
        match node:
            case ast.Constant(number):
                return number
            case ast.UnaryOp(ast.USub(), inner):
                return -value(inner)
            case ast.BinOp(left, op, right):
                return OPERATORS[type(op)](value(left), value(right))
            case ast.Call(ast.Name(name), arguments):
                return FUNCTIONS[name](*map(value, arguments))
        raise AssertionError(f"A calculator cannot take {text}")

    for printed, typed in zip("−×²½√^", ("-", "*", "**2", "(1/2)", "sqrt", "**"), strict=True):
        text = text.replace(printed, typed)
    return value(ast.parse(re.sub(r"\|(.*?)\|", r"abs(\1)", text), mode="eval").body)


def check_line(line):
    """= must be what a calculator shows to that many digits; ≈ must be near it."""
    if not line.result:
        return
    got, printed = calculator(line.expression), calculator(line.result)
    digits, _, power = line.result.replace("−", "-").partition("e")
    unit = 10.0 ** (int(power or 0) - len(digits.partition(".")[2]))
    if line.sign == "=":
        assert abs(got - printed) <= unit * 0.5001, line
    else:
        assert line.sign == "≈"
        assert abs(got - printed) <= 0.02 * abs(printed) + 2 * unit, line


def check_drawn(done, arithmetic=True):
    """The run can be sent, says no NaN, and its arithmetic holds. Returns its labels."""
    lesson, described = done.lesson, done.described
    steps, items = lesson.recording.steps, lesson.items()
    workings = [done.workings(int(item)) for item in {items[0], items[-1]}]
    workings += filter(None, [done.workings(None)])
    questions = [question for question in done.questions if question]
    pack([described, workings, questions, done.summary()])  # refuses NaN and infinity

    drawn = [*described["marks"], *(m for each in workings for w in each for m in w.marks)]
    assert {mark["panel"] for mark in drawn} <= set(described["layout"]["meta"]["panels"])
    assert all(len(each) == len(steps) for each in workings)
    assert all(len(series["values"]) == len(steps) for series in described["curve"]["series"])
    lines = [
        line
        for item in (*(w for each in workings for w in each), *questions)
        for line in item.lines
    ]
    texts = [
        text for frame in described["frames"] for text in (frame["sentence"], frame["heading"])
    ]
    assert all(texts)
    assert not [line for line in lines if line.result and line.name.endswith((":", "="))]
    texts += [key.text for frame in described["frames"] for key in frame["legend"]]
    texts += [note["text"] for note in described["notes"]]
    texts += [text for question in questions for text in (question.prompt, question.solution)]
    texts += [f"{line.name} {line.expression} {line.result}" for line in lines]
    assert not [text for text in set(texts) if NOT_A_NUMBER.search(re.sub("“.*?”", "", text))]
    for line in set(lines) if arithmetic else ():
        check_line(line)
    return {step.label for step in steps}


def seldom(*values, unless=False):
    """A case that only a thorough run takes."""
    return pytest.param(*values, marks=() if unless else pytest.mark.thorough)
