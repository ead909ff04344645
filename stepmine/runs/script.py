"""A short Python script that reproduces a run's result with `algos`."""

from pprint import pformat

from stepmine.data.sources import ALGORITHM_STREAM
from stepmine.lessons.run import Run

SCRIPT = '''"""Reproduces a {title} run of Stepmine.{usage}"""

{standard}import numpy as np

from algos import {runner}
from {module} import {function}
{imports}
# The data, read and prepared exactly as in the app.
settings = {settings}
lesson = Experiment.of(settings{file}).prepared()

rng = np.random.default_rng([{seed}, {stream}])
steps = {function}(
    {arguments},
)
{finish}

print({printed})
'''


def script(run: Run) -> str:
    """Users' text enters only through `repr`, so it stays a string."""
    experiment, lesson = run.experiment, run.lesson
    algorithm, edited = lesson.functions[0], bool(experiment.settings["edits"])
    imports = ["from stepmine.lessons.experiment import Experiment\n"]
    file = ""
    if experiment.file:
        imports.insert(0, "from stepmine.data.files import File\n")
        file = f", File.at(Path(sys.argv[1] if sys.argv[1:] else {experiment.file.name!r}))"
    # Without its fingerprint, the script takes any file with those columns.
    link = {key: text for key, text in experiment.link.items() if key != "data.file"}
    finish = "result = fit(steps)"
    if edited:
        imports.append("from stepmine.lessons.run import restarts\n")
        finish = "result = record(steps, edits=restarts(lesson)).result  # with what was dragged"
    return SCRIPT.format(
        title=lesson.text.title,
        usage=" Its argument is the data file." if experiment.file else "",
        standard="import sys\nfrom pathlib import Path\n\n" if experiment.file else "",
        runner="record" if edited else "fit",
        module=algorithm.__module__,
        function=algorithm.__name__,
        imports="".join(imports),
        settings=pformat(link, 4, sort_dicts=False).replace("{", "{\n ", 1),
        file=file,
        seed=experiment.settings["seed"],
        stream=ALGORITHM_STREAM,
        arguments=",\n    ".join(
            [lesson.inputs, *(f"{k}={v!r}" for k, v in lesson.params.items())]
        ),
        finish=finish,
        printed=lesson.printed,
    )
