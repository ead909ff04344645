"""How a notebook shows bad input: as its sentence, without a traceback through our code."""

from collections.abc import Iterator
from contextlib import contextmanager

from algos import BadInput
from stepmine.data.notes import Ambiguous
from stepmine.notebook.keywords import as_keyword


@contextmanager
def plainly() -> Iterator[None]:
    try:
        yield
    except BadInput as problem:
        said = str(problem)
        if isinstance(problem, Ambiguous):
            ways = (
                ", ".join(f"{as_keyword(key)}={value!r}" for key, value in changes.items())
                for _, changes in problem.choices
            )
            said += f" Pass {' or '.join(ways)}."
        refusal = BadInput(said)
        vars(refusal)["_render_traceback_"] = [f"BadInput: {said}"].copy  # IPython calls it
        raise refusal from None
