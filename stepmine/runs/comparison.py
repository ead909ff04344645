"""Two to four experiments on the same data and split. In a link, a pane's keys look like `a.k`."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from algos import BadInput
from algos.core.params import Choice, Param, Real, Switch, Typed, excerpt
from stepmine.data.classic import CLASSICS
from stepmine.data.files import File
from stepmine.data.generators import SHAPES
from stepmine.data.sources import SOURCE, Settings
from stepmine.data.table import quoted
from stepmine.lessons.catalogue import lesson_named, lessons
from stepmine.lessons.changing import changes_source
from stepmine.lessons.experiment import Control, Experiment
from stepmine.lessons.keys import ASIDE, VIEW, WANTED, WATCHING, declared, is_about_data
from stepmine.lessons.links import NOT_OURS, Link, from_query, not_settings, to_query
from stepmine.lessons.suiting import for_task, offered_sources, offered_values, runs
from stepmine.runs.comparisons import PANES, PRESETS

BUILT_IN = SHAPES | CLASSICS
FOR_ALL = ("seed", "scale")  # without a pane's letter, these hold for each pane that sets no other
PRESET_LESSONS = {
    name: [text for key, text in from_query(preset.link).items() if key.endswith(".lesson")]
    for name, preset in PRESETS.items()
}


def is_shared(key: str) -> bool:
    """Whatever decides the rows, the test rows and the view. Scaling is each method's own."""
    return (is_about_data(key) and key != "scale") or key == "axes"


def shared_link(link: Link) -> Link:
    return {key: text for key, text in link.items() if is_shared(key)}


def deals_folds(experiment: Experiment) -> bool:
    """Its seed then decides which rows validate, and scores on other folds cannot be compared."""
    return "folds" in experiment.settings


def takes(lesson: str, source: str) -> bool:
    """The viewer's own data is taken on trust; the run says if it does not fit."""
    return source not in BUILT_IN or source in offered_sources(lesson_named(lesson))


def twin(experiment: Experiment) -> Experiment:
    """The same with another seed, unless that would deal other folds."""
    seed = (experiment.settings["seed"] + 1) % 2**32
    return experiment if deals_folds(experiment) else experiment.replaced({"seed": str(seed)})


def with_defaults(experiment: Experiment) -> Experiment:
    """The same method and task on the same source, with nothing tuned."""
    lesson = lesson_named(experiment.lesson)
    kept = {"lesson", "data", "data.seed", lesson.task_key, *lesson.steering}
    return experiment.replaced(dict.fromkeys(experiment.link.keys() - kept, ""))


def task_of(experiment: Experiment) -> str:
    return lesson_named(experiment.lesson).needs_for(experiment.settings).task


def on_task_of(lead: Experiment, other: Experiment) -> Experiment:
    """`other`, classifying or regressing as `lead` does, or they might guess different targets."""
    lesson, task = lesson_named(other.lesson), task_of(lead)
    if not lesson.task_key or task in ("cluster", task_of(other)):
        return other
    alike = other.replaced(for_task(lesson, other.settings, task))
    return alike.suited((), task=False) if runs(lesson, alike.settings, alike.file) else other


def on_data_of(lead: Experiment, other: Experiment) -> Experiment:
    """`other`, with every shared setting that both have as `lead` has it."""
    offered = declared(other.lesson, lead.settings["data"])
    wanted = {key: lead.link.get(key, "") for key in lead.settings if is_shared(key)}
    changes = {k: v for k, v in wanted.items() if k in offered and v != other.link.get(k, "")}
    if "data" in changes:  # that resets settings which were alike
        return on_data_of(lead, other.changed(changes, lead.file))
    return other.changed(changes, lead.file) if changes else other


def setting_text(experiment: Experiment, key: str) -> str:
    """As its control shows it."""
    param, value = experiment.parameters[key], experiment.settings[key]
    if isinstance(param, Choice):
        return f"{param.label}: {param.options[value].partition(':')[0]}"
    if isinstance(param, Switch):
        return f"{param.label}: {'on' if value else 'off'}"
    if isinstance(param, Real):
        return f"{param.label} = {param.write(value)}"
    return f"{param.label}: {excerpt(experiment.link.get(key) or 'none', 24)}"


def is_own(key: str) -> bool:
    """Whether a pane's key, such as `a.k`, may differ between panes. A preset chooses data too."""
    return not is_shared(key[2:]) and key[2:] not in ("preset", "step", *WATCHING)


@dataclass(frozen=True)
class Comparison:
    experiments: tuple[Experiment, ...]
    page = "compare"
    presets = PRESETS

    def __post_init__(self) -> None:
        panes = tuple(replace(experiment, compared=True) for experiment in self.experiments)
        object.__setattr__(self, "experiments", panes)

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
            if not (is_shared(key) or key in FOR_ALL or (key.startswith(prefixes) and is_own(key)))
        ]
        problems += not_settings(strangers, "a comparison")

        shared = {"data": "blobs"} | {
            k: v for k, v in given.items() if is_shared(k) or k in FOR_ALL
        }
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
            shared |= shared_link(experiment.link)
            experiments.append(experiment)
            problems += found
        return cls(tuple(experiments)), list(dict.fromkeys(problems))

    @classmethod
    def beside(cls, experiment: Experiment) -> "Comparison":
        first = experiment.changed(dict.fromkeys(WATCHING, ""))
        return cls((first, twin(first)))

    @property
    def file(self) -> File | None:
        return self.experiments[0].file

    @cached_property
    def parameters(self) -> dict[str, Param]:
        first = self.experiments[0]
        task = task_of(first)
        alike = [
            c.id
            for c in lessons()
            if (c.needs.task == task or (c.task_key and task != "cluster"))
            and takes(c.id, first.settings["data"])
        ]
        params: dict[str, Param] = {}
        for pane, experiment in zip(PANES, self.experiments, strict=False):
            fitting = (c for c in lessons() if pane == "a" or c.id in (*alike, experiment.lesson))
            params[f"{pane}.lesson"] = Choice(
                "Lesson", "This pane's algorithm.", {c.id: c.text.title for c in fitting}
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
            if key not in WATCHING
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
        """The pane that was changed settles the data and the folds, and the others follow it."""
        experiments, leader = [], 0
        new_data = changes_source(self.experiments[0], changes, file)
        ready_made = new_data and self.preset
        for i, (pane, experiment) in enumerate(zip(PANES, self.experiments, strict=False)):
            own = {k[2:]: v for k, v in changes.items() if k[:2] == f"{pane}."}
            leader = i if own else leader
            compared = self.compared(experiment) if new_data else {}
            if ready_made:
                experiment = with_defaults(experiment)
            if "lesson" in own:
                experiment = self.with_lesson(i, own.pop("lesson"))
            common = {
                k: v
                for k, v in changes.items()
                if (is_shared(k) or k in FOR_ALL)
                and (k not in ("test_share", "axes") or k in experiment.settings)
            }
            if common or own:
                experiment = experiment.changed(common | own, file)
            if compared := {k: v for k, v in compared.items() if k in experiment.parameters}:
                wanted = {k: v for k, v in experiment.wanted.items() if k not in compared}
                compared["wanted"] = WANTED.write(wanted.items())
                experiment = experiment.replaced(compared).suited(common | own, task=False)
            experiments.append(experiment)
        lead = experiments[leader]
        latest, source = lead, lead.settings["data"]
        for i, other in enumerate(experiments):
            if i == leader:
                continue
            follows = "data" in changes or takes(other.lesson, source)
            if follows:
                experiments[i] = moved = on_task_of(lead, on_data_of(lead, other))
            if follows and "data" not in changes and source != self.settings["data"]:
                follows = runs(lesson_named(moved.lesson), moved.settings, moved.file)
            if not follows:
                experiments[i] = latest = twin(latest)
        if f"{PANES[leader]}.seed" in changes and deals_folds(lead):
            seed = {"seed": lead.link["seed"]}
            experiments = [e.replaced(seed) if deals_folds(e) else e for e in experiments]
        return self.parse(Comparison(tuple(experiments)).link, lead.file)[0]

    def with_lesson(self, i: int, lesson: str) -> Experiment:
        """What pane i becomes: that lesson on the same rows, or on its own if these do not fit."""
        source, old = self.settings["data"], self.experiments[i]
        offered = declared(lesson, source)
        kept = {k: v for k, v in (old.data_link | shared_link(self.link)).items() if k in offered}
        new = on_task_of(old, Experiment.of(kept | {"lesson": lesson}, self.file))
        fits = takes(lesson, source) and runs(lesson_named(lesson), new.settings, new.file)
        if source in BUILT_IN and not fits:
            new = Experiment.of({"lesson": lesson})
        dealer = next(filter(deals_folds, self.experiments), None)
        return new.replaced({"seed": dealer.link["seed"]}) if dealer and deals_folds(new) else new

    def resized(self, without: int | None = None) -> "Comparison":
        """With one pane fewer, or with one more that is the last one's twin."""
        kept = tuple(e for i, e in enumerate(self.experiments) if i != without)
        return replace(self, experiments=(*kept, twin(kept[-1])) if without is None else kept)

    def differences(self, own: Experiment) -> list[str]:
        """The settings in which a pane differs from another of its lesson."""
        alike = [other.settings for other in self.experiments if other.lesson == own.lesson]
        return [
            key
            for key, value in own.settings.items()
            if key not in ASIDE and any(other.get(key, value) != value for other in alike)
        ]

    def compared(self, own: Experiment) -> Link:
        """The differences that go to other data: they are what the viewer is comparing."""
        link, task = own.link | own.wanted, lesson_named(own.lesson).task_key
        return {
            key: link.get(key, "")
            for key in self.differences(own)
            if key not in (*VIEW, task) and not isinstance(own.parameters[key], Typed)
        }

    def titles(self) -> list[str]:
        titles = []
        for pane, own in zip(PANES, self.experiments, strict=False):
            differing = [setting_text(own, key) for key in self.differences(own)]
            titles.append(
                " · ".join([f"{pane}: {lesson_named(own.lesson).text.title}", *differing])
            )
        return titles
