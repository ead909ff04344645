"""Two to four experiments on the same data and split. In a link, a pane's keys look like `a.k`."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from algos import BadInput
from algos.params import Choice, Param
from stepmine.data.files import File
from stepmine.data.sources import SOURCE, Settings
from stepmine.data.table import quoted
from stepmine.lessons.catalogue import lesson_named, lessons
from stepmine.lessons.comparisons import PANES, PRESETS
from stepmine.lessons.experiment import ASIDE, Control, Experiment, declared, is_about_data
from stepmine.lessons.links import NOT_OURS, Link, from_query, not_settings, to_query
from stepmine.lessons.suiting import offered_values

PRESET_LESSONS = {
    name: [text for key, text in from_query(preset.link).items() if key.endswith(".lesson")]
    for name, preset in PRESETS.items()
}


def is_shared(key: str) -> bool:
    return is_about_data(key) or key == "axes"


def is_own(key: str) -> bool:
    """Whether a pane's key, such as `a.k`, may differ between panes. A preset chooses data too."""
    return not is_shared(key[2:]) and key[2:] not in ("preset", "step", *ASIDE)


@dataclass(frozen=True)
class Comparison:
    experiments: tuple[Experiment, ...]
    page = "compare"
    presets = PRESETS

    @classmethod
    def parse(
        cls, link: Mapping[str, str], file: File | None = None
    ) -> tuple["Comparison", list[str]]:
        given = {
            k: v
            for k, v in link.items()
            if k not in ("preset", "step") and not NOT_OURS.fullmatch(k)
        }
        problems, preset = [], link.get("preset", "")
        if preset and preset not in PRESETS:
            problems.append(f"preset must be one of {', '.join(PRESETS)}, not {quoted([preset])}.")
        if preset in PRESETS or not any(f"{pane}.lesson" in given for pane in PANES):
            base = from_query(PRESETS.get(preset, PRESETS["kmeans-em"]).link)
            given = {
                k: v for k, v in base.items() if "data" not in given or not is_shared(k)
            } | given
        panes = [pane for pane in PANES if f"{pane}.lesson" in given]
        if len(panes) < 2:
            raise BadInput(
                "A comparison needs at least two lessons, such as a.lesson and b.lesson."
            )
        prefixes = tuple(f"{pane}." for pane in panes)
        strangers = [
            key
            for key in given
            if not (is_shared(key) or key == "seed" or (key.startswith(prefixes) and is_own(key)))
        ]
        problems += not_settings(strangers, "a comparison")

        shared = {"data": "blobs"} | {k: v for k, v in given.items() if is_shared(k) or k == "seed"}
        shared.setdefault("data.seed", given.get("seed", "0"))
        source = shared["data"].strip().lower()
        offers = [
            declared(given[f"{pane}.lesson"], source if source in SOURCE.options else "blobs")
            for pane in panes
        ]
        # The first pane reports what none of them takes.
        unwanted = set(shared).difference(*offers, ["test_share"])
        experiments: list[Experiment] = []
        for pane, offered in zip(panes, offers, strict=True):
            own = {k[2:]: v for k, v in given.items() if k[:2] == f"{pane}." and is_own(k)}
            usable = {
                k: v
                for k, v in shared.items()
                if k in offered or (k in unwanted and pane == panes[0])
            }
            experiment, found = Experiment.parse(usable | own, file)
            # The first pane settles what the link left to defaults, which differ by lesson.
            shared |= {k: v for k, v in experiment.link.items() if is_shared(k)}
            experiments.append(experiment)
            problems += found
        return cls(tuple(experiments)), list(dict.fromkeys(problems))

    @classmethod
    def beside(cls, experiment: Experiment) -> "Comparison":
        """The experiment, and the same with another seed."""
        first = experiment.changed({"follow": "", "predict": ""})
        return cls((first, first.changed({"seed": str((first.settings["seed"] + 1) % 2**32)})))

    @property
    def file(self) -> File | None:
        return self.experiments[0].file

    @cached_property
    def parameters(self) -> dict[str, Param]:
        task = lesson_named(self.experiments[0].lesson).needs.task
        params: dict[str, Param] = {}
        for pane, experiment in zip(PANES, self.experiments, strict=False):
            fitting = (
                c
                for c in lessons()
                if pane == "a" or c.needs.task == task or c.id == experiment.lesson
            )
            params[f"{pane}.lesson"] = Choice(
                "Lesson", "This pane's algorithm.", {c.id: c.title for c in fitting}
            )
            params |= {
                k if is_shared(k) else f"{pane}.{k}": p for k, p in experiment.parameters.items()
            }
        return params

    @cached_property
    def settings(self) -> Settings:
        return {
            key if is_shared(key) else f"{pane}.{key}": value
            for pane, experiment in zip(PANES, self.experiments, strict=False)
            for key, value in {"lesson": experiment.lesson, **experiment.settings}.items()
        }

    @cached_property
    def controls(self) -> dict[str, Control]:
        """A shared control offers what every pane takes, and is idle only if it is so in all."""
        found = {key: Control(offered_values(p), "") for key, p in self.parameters.items()}
        idle: dict[str, list[str]] = {key: [] for key in found}
        for pane, experiment in zip(PANES, self.experiments, strict=False):
            for name, own in experiment.controls.items():
                key = name if is_shared(name) else f"{pane}.{name}"
                idle[key].append(own.idle)
                values = [value for value in found[key].values if value in own.values]
                found[key] = Control(values, min(idle[key], key=bool))
        return found

    @property
    def sources(self) -> list[str]:
        first, *others = (experiment.sources for experiment in self.experiments)
        return [name for name in first if all(name in other for other in others)]

    @property
    def link(self) -> Link:
        return {
            key if is_shared(key) else f"{pane}.{key}": text
            for pane, experiment in zip(PANES, self.experiments, strict=False)
            for key, text in experiment.link.items()
            if key not in ASIDE
        }

    @property
    def query(self) -> str:
        return to_query(self.link)

    @property
    def preset(self) -> str | None:
        mine = [experiment.lesson for experiment in self.experiments]
        alike = (name for name in PRESETS if PRESET_LESSONS[name] == mine)
        return next((name for name in alike if self.parse({"preset": name})[0] == self), None)

    def changed(self, changes: Mapping[str, str], file: File | None = None) -> "Comparison":
        experiments = []
        for pane, experiment in zip(PANES, self.experiments, strict=False):
            own = {k[2:]: v for k, v in changes.items() if k[:2] == f"{pane}."}
            shared = {
                k: v
                for k, v in changes.items()
                if is_shared(k) and (k not in ("test_share", "axes") or k in experiment.settings)
            }
            if "lesson" in own:
                experiment = experiment.moved_to(own.pop("lesson"))
            experiments.append(
                experiment.changed(shared | own, file) if shared or own else experiment
            )
        return self.parse(Comparison(tuple(experiments)).link, experiments[0].file)[0]

    def resized(self, without: int | None = None) -> "Comparison":
        """With one pane fewer, or with one more that is like the last but for its seed."""
        kept = tuple(e for i, e in enumerate(self.experiments) if i != without)
        return replace(
            self, experiments=kept + self.beside(kept[-1]).experiments[1:] * (without is None)
        )

    def titles(self) -> list[str]:
        """Each pane's lesson, and the settings in which it differs from another of that lesson."""
        titles = []
        for pane, own in zip(PANES, self.experiments, strict=False):
            twins = [other.link for other in self.experiments if other.lesson == own.lesson]
            differing = [
                f"{k} {v}" for k, v in own.link.items() if any(t.get(k) != v for t in twins)
            ]
            titles.append(", ".join([f"{pane}: {lesson_named(own.lesson).title}", *differing]))
        return titles
