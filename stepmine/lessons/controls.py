"""What can be set in a lesson. Its widgets, link keys and defaults are derived from this."""

import inspect
from collections.abc import Callable, Collection, Mapping
from typing import Any, ClassVar

from algos.core.params import Param, parameters
from stepmine.data.dataset import Dataset
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings


class Controls:
    """Asked of a lesson's class, before any run. Most lessons give only `functions` and `needs`."""

    # The algorithm, whose keywords are the parameters, then the functions that it calls and a
    # student should read. Those that run are shown, and each step lights the lines that it ran.
    functions: tuple[Callable[..., Any], ...]
    needs: ClassVar[Needs]
    defaults: ClassVar[Mapping[str, str]] = {}  # link values that replace the shared defaults
    # And those for a visitor's own file, where the defaults above only make a tidy picture.
    file_defaults: ClassVar[Mapping[str, str]] = {}
    task_key: ClassVar[str] = ""  # the choice between classifying and regressing, if it does both
    # Choices that decide which other keys there are, each with how those keys begin.
    steering: ClassVar[Mapping[str, tuple[str, ...]]] = {}
    length: ClassVar[str] = ""  # a setting that only adds late steps, so the viewer's step is kept

    @classmethod
    def parameters(cls) -> dict[str, Param]:
        return parameters(cls.functions[0])

    @classmethod
    def parameters_for(cls, link: Mapping[str, Any]) -> dict[str, Param]:
        """Its parameters under the `steering` values in `link`, which may be missing or bad."""
        return cls.parameters()

    @classmethod
    def needs_for(cls, settings: Settings) -> Needs:
        """How to prepare this run's data, for a lesson that either classifies or regresses.

        The link's keys follow `needs` itself, so keep its `plane` and `case`.
        """
        return cls.needs

    @classmethod
    def allowed(cls, settings: Settings, data: Dataset) -> Mapping[str, Collection[Any]]:
        """For each control of which only some values would run, those: a range, or a list.

        The control offers no others, and a value that the viewer did not just choose gives way.
        """
        return {}

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        """The controls that can have no effect, each with the reason. They are disabled."""
        return {}

    @classmethod
    def only_shown(cls, settings: Settings) -> Mapping[str, str]:
        """Those that change only the picture, so are idle where another lesson fits the model."""
        return {}

    @classmethod
    def with_categories(cls, params: Settings) -> Mapping[str, Any]:
        """Values that replace these where a feature is a category, whichever lesson fits it."""
        return {}

    @classmethod
    def draws_lots(cls) -> bool:
        return "rng" in inspect.signature(cls.functions[0]).parameters
