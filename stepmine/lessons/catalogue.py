"""Finding lessons. Each folder within a page's folder is one."""

import importlib
import pkgutil
from functools import cache
from pathlib import Path
from typing import Any

from algos import BadInput
from stepmine.data.table import quoted
from stepmine.lessons.lesson import Lesson

AnyLesson = Lesson[Any, Any]

# In the order of a course: page id -> (section of the menu, title).
PAGES = {
    "clustering": ("Finding structure", "Clustering"),
    "mixtures": ("Finding structure", "Mixtures"),
    "density": ("Finding structure", "Density"),
    "hierarchies": ("Finding structure", "Hierarchies"),
    "matrices": ("Finding structure", "Matrices"),
    "features": ("Finding structure", "Features"),
    "regression": ("Predicting", "Regression"),
    "neighbours": ("Predicting", "Neighbours"),
    "classifiers": ("Predicting", "Classifiers"),
    "trees": ("Predicting", "Trees"),
    "ensembles": ("Combining and judging", "Ensembles"),
    "networks": ("Combining and judging", "Networks"),
    "evaluation": ("Combining and judging", "Evaluation"),
    "patterns": ("Beyond tables", "Patterns"),
    "text": ("Beyond tables", "Text"),
    "graphs": ("Beyond tables", "Graphs"),
}
# The pages without lessons.
TOOLS = {"data": "Data", "compare": "Compare", "lecture": "Lecture", "worksheets": "Worksheets"}


@cache
def page_of() -> dict[str, str]:
    """Each lesson's page, from folder names alone, so that no lesson is imported."""
    return {
        module.name.replace("_", "-"): page
        for page in PAGES
        for module in pkgutil.iter_modules([str(Path(__file__).parent / page)])
        if module.ispkg
    }


@cache
def lesson_named(name: str) -> type[AnyLesson]:
    if name not in page_of():
        raise BadInput(f"There is no lesson {quoted([name])}; there are {', '.join(page_of())}.")
    folder = f"{__package__}.{page_of()[name]}.{name.replace('-', '_')}"
    module = importlib.import_module(f"{folder}.lesson")
    classes = (item for item in vars(module).values() if isinstance(item, type))
    return next(c for c in classes if issubclass(c, Lesson) and c.__module__ == module.__name__)


def lessons(page: str | None = None) -> list[type[AnyLesson]]:
    found = [lesson_named(name) for name, own in page_of().items() if page in (None, own)]
    return sorted(
        found, key=lambda lesson: (list(PAGES).index(page_of()[lesson.id]), lesson.text.order)
    )


def listing() -> list[dict[str, Any]]:
    return [
        {
            "id": lesson.id,
            "page": page_of()[lesson.id],
            "title": lesson.text.title,
            "presets": list(lesson.text.presets),
            "parameters": {
                name: {"default": param.default, "values": param.expects, "help": param.help}
                for name, param in lesson.parameters().items()
            },
        }
        for lesson in lessons()
    ]
