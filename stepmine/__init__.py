"""Stepmine: watch data-mining algorithms run step by step."""

from importlib import import_module
from typing import TYPE_CHECKING

# Each public name's module, which is imported when the name is first used.
_HOMES = {
    "run": "stepmine.notebook.running",
    "Result": "stepmine.notebook.result",
    "check": "stepmine.exercises.checking",
    "Found": "stepmine.exercises.found",
    "load": "stepmine.runs.for_scripts",
    "outline": "stepmine.runs.for_scripts",
    "prepared": "stepmine.runs.for_scripts",
}

if TYPE_CHECKING:
    from stepmine.exercises.checking import check as check
    from stepmine.exercises.found import Found as Found
    from stepmine.notebook.result import Result as Result
    from stepmine.notebook.running import run as run
    from stepmine.runs.for_scripts import load as load
    from stepmine.runs.for_scripts import outline as outline
    from stepmine.runs.for_scripts import prepared as prepared
else:
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)

    def __dir__() -> list[str]:
        return [*globals(), *_HOMES]
