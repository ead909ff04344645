"""The file that a student fills in."""

import inspect
import textwrap
from typing import Any

import numpy as np

from stepmine.exercises.exercise import Task, exercise_for
from stepmine.exercises.found import literal
from stepmine.lessons.catalogue import lesson_named

HEAD = '''"""{title}: write the functions below.

{intro}

To find the first step at which your code differs, run

    stepmine check THIS_FILE.py -o steps.html

or, in a notebook, stepmine.check("{lesson}", {first}={first}).

Arguments with a shape, such as (n, d), are NumPy arrays: do not change them. You may use plain
loops and return lists. Each example shows a call and its result, rounded.
"""

import numpy as np

LESSON = "{lesson}"
'''
FUNCTION = '''

def {name}({parameters}):
    """{says}
    """
    raise NotImplementedError
'''


def starter(lesson: str) -> str:
    tasks, text = exercise_for(lesson).tasks, lesson_named(lesson).text
    intro = textwrap.fill(text.intro, 96)
    head = HEAD.format(title=text.title, intro=intro, lesson=lesson, first=tasks[0].name)
    return head + "".join(map(stub, tasks))


def stub(task: Task) -> str:
    given = [
        f"{name} = {argument(value)}"
        for name, value in zip(task.parameters, task.example, strict=True)
    ]
    call = f"{task.name}({', '.join(task.parameters)})"
    result = example_result(task)
    answer = ", ".join(map(literal, result)) if task.parts else literal(result)
    example = "Example:\n" + textwrap.indent("\n".join([*given, f"{call}  # {answer}"]), "    ")
    says = "\n\n".join([task.says or inspect.getdoc(task.function) or "", task.formula, example])
    return FUNCTION.format(
        name=task.name,
        parameters=", ".join(task.parameters),
        says=textwrap.indent(says, "    ").lstrip(),
    )


def argument(value: Any) -> str:
    if isinstance(value, tuple | set):
        return repr(value)
    return f"np.array({literal(value)})" if np.ndim(value) else literal(value)


def example_result(task: Task) -> Any:
    if task.stacked:
        return task.function(*(np.asarray(one)[None] for one in task.example))[0]
    return task.function(*task.example)
