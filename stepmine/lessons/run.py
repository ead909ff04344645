"""Recording an experiment, and describing the run for the player and the command line."""

import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import pairwise
from typing import Any

import numpy as np

from algos import BadInput, Steps, record
from algos.core.arrays import Floats
from algos.core.steps import MAX_STEPS
from stepmine.data.notes import Note, Offer, finding
from stepmine.data.sources import ALGORITHM_STREAM
from stepmine.lessons.catalogue import AnyLesson
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.glossary import terms_for
from stepmine.lessons.judging import confusion, judged
from stepmine.lessons.keys import VIEW, is_about_data
from stepmine.lessons.lesson import Outcome, Rows
from stepmine.lessons.links import Edit
from stepmine.lessons.questions import fair
from stepmine.lessons.results import abridged, summaries, unlabelled
from stepmine.lessons.tracing import Tracer
from viz import code
from viz.layout import layout, named
from viz.marks import MAIN, Mark
from viz.message import as_bytes
from viz.scene import Curve, Frame, Question, Working
from viz.text import num, percent

MAX_MODEL_CELLS = 300_000  # over all steps


def restarts(lesson: AnyLesson) -> dict[int, Callable[[Any], Any]]:
    """The viewer's edits, as `record` takes them."""
    moves: dict[int, dict[str, Floats]] = defaultdict(dict)
    for step, what, value in lesson.settings["edits"]:
        moves[step][what] = np.array(value)
    return {step: partial(lesson.edited, moves=values) for step, values in moves.items()}


@dataclass(frozen=True, eq=False)
class Run:
    experiment: Experiment
    lesson: AnyLesson
    keep: Collection[int]
    seconds: float  # to compute and record every step
    ran: list[code.Ran]  # for each recorded step, if it was traced
    frames: list[Frame] = field(default_factory=list)  # filled by `draw`

    @classmethod
    def of(
        cls,
        experiment: Experiment,
        keep: Collection[int] = (),
        check: Callable[[], None] = lambda: None,
        max_steps: int = MAX_STEPS,
        traced: bool = True,
        through: Callable[[Steps[Any, Any]], Steps[Any, Any]] = lambda steps: steps,
    ) -> "Run":
        """`keep` names steps that thinning must spare; `check` may raise to cancel.

        A run whose code will not be shown is quicker if it is not `traced`. `through` wraps
        the algorithm, as the check of a student's own functions does.
        """
        lesson = experiment.prepared()
        rng = np.random.default_rng([experiment.settings["seed"], ALGORITHM_STREAM])
        steps, edits, began = through(lesson.steps(rng)), restarts(lesson), time.perf_counter()
        tracer = Tracer(lesson.functions)
        if traced:
            steps, edits = tracer.watched(steps), tracer.watched_edits(edits)
        lesson.recording = record(steps, edits=edits, keep=keep, check=check, max_steps=max_steps)
        if max(edits, default=0) > (total := lesson.recording.total):
            raise BadInput(f"edits moves something at step {max(edits)}, but the run has {total}.")
        ran = [tracer.steps[step.number - 1] for step in lesson.recording.steps if traced]
        seconds = time.perf_counter() - began
        lesson.turns_view &= not experiment.compared
        lesson.recorded()
        return cls(experiment, lesson, keep, seconds, ran)

    @cached_property
    def outcome(self) -> Outcome:
        return self.lesson.outcome()

    @cached_property
    def said(self) -> list[Note]:
        lesson = self.lesson
        return [*map(Note.of, [*unlabelled(lesson.data, self.outcome), *lesson.notes()])]

    @property
    def remarks(self) -> list[Note]:
        return [note for note in self.said if not note.spoiler]

    @property
    def findings(self) -> list[Note]:
        return [note for note in self.said if note.spoiler and not note.warning]

    @property
    def warnings(self) -> list[Note]:
        return [note for note in self.said if note.warning]

    def has(self, step: int) -> bool:
        recording = self.lesson.recording
        return step > recording.total or any(kept.number == step for kept in recording.steps)

    def after_drag(self, step: int, name: str, xy: Floats) -> Experiment:
        lesson = self.lesson
        if changes := lesson.set_by_drag(name, xy):
            return self.experiment.changed(changes)
        state = next(kept.state for kept in lesson.recording.steps if kept.number == step)
        value = lesson.dragged(state, name, xy)
        moved = self.experiment.changed(lesson.implied(state, value))
        return moved.with_edit(Edit(step, name, tuple(value.tolist())))

    def summary(self) -> dict[str, Any]:
        lesson, outcome = self.lesson, self.outcome
        dominant = filter(None, [lesson.data.dominant])
        notes = [*lesson.data.notes, *self.remarks, *self.findings, *dominant, *self.warnings]
        return {
            "lesson": lesson.id,
            "rows": len(lesson.data.rows),
            "steps": lesson.recording.total,
            "converged": outcome.converged,
            "metrics": outcome.metrics,
            **({} if outcome.labels is None else {"labels": outcome.labels.tolist()}),
            **confusion(lesson.data, outcome),
            "notes": notes,
        }

    def figure(self, step: int) -> Any:
        """A recorded step, counting from 1, as a Plotly figure."""
        from viz.figure import figure  # importing Plotly's objects takes a while

        for kept, frame in zip(self.lesson.recording.steps, self.draw(), strict=True):
            if kept.number == step:
                return figure(self.lesson.panels(), frame.marks)
        raise BadInput(f"Step {step} was not recorded: pass it in `keep`.")

    def draw(self, check: Callable[[], None] = lambda: None) -> list[Frame]:
        """A frame for each recorded step, made once. `check` may raise to cancel."""
        if not self.frames:
            frames = []
            for frame in self.lesson.frames():
                frames.append(frame)
                check()
            self.frames[:] = frames
        return self.frames

    @cached_property
    def described(self) -> dict[str, Any]:
        """Everything the player needs to play the run."""
        lesson, recording, experiment = self.lesson, self.lesson.recording, self.experiment
        pool: dict[int, tuple[int, Mark]] = {}  # marks that frames share are sent once
        frames = [
            vars(frame)
            | {"step": step.number, "label": step.label}
            | {"marks": [pool.setdefault(id(m), (len(pool), m))[0] for m in frame.marks]}
            for step, frame in zip(recording.steps, self.draw(), strict=True)
        ]
        table, items = lesson.data.table, lesson.items()
        labelled = table.label and lesson.item == "row"
        names: Any = table.cells[table.label].str.replace("\n", " ").str[:80] if labelled else []
        unrelated = [key for key in experiment.link if not is_about_data(key) and key != "axes"]
        length = [lesson.length] * bool(lesson.length)
        return {
            "lesson": lesson.id,
            "title": lesson.text.title,
            "about": lesson.text.about,
            "intro": lesson.text.intro,
            "terms": terms_for(
                lesson.id, experiment.page, [*table.kinds, *lesson.data.classes, *lesson.data.names]
            ),
            "hint": lesson.hint,
            "item": {"noun": lesson.item, "first": items[0], "last": items[-1]},
            "names": as_bytes("\n".join(names).encode()),
            "story": experiment.digest(*VIEW, *length),  # the same story keeps the viewer's step
            "view": experiment.digest(*set(unrelated) - {"lesson"}),  # and the same view the zoom
            "preset": experiment.preset,
            "layout": layout(lesson.panels()),
            "marks": [mark for _, mark in pool.values()],
            "frames": frames,
            "actions": lesson.actions,
            "curve": described_curve(lesson.curve()),
            "pseudocode": code.pseudocode(lesson.pseudocode),
            "python": code.listing(lesson.functions, self.ran),
            "formulas": {
                label: {"math": [code.mathml(line) for line in lines[:-1]], "text": lines[-1]}
                for label, lines in lesson.formulas().items()
            },
            "results": summaries(lesson.data, self.outcome),
            "notes": self.notes(),
        }

    def notes(self) -> list[dict[str, Any]]:
        """`changes` offers settings in one click; `spoiler` is hidden while predicting."""
        lesson, recording = self.lesson, self.lesson.recording
        notes: list[str] = [*self.warnings]
        if lesson.data.dominant:
            scale = Offer(lesson.data.dominant, "Scale the features", {"scale": "standard"})
            notes.append(Note.of(scale, warning=True))
        if edits := self.experiment.settings["edits"]:
            steps = ", ".join(dict.fromkeys(str(edit.step) for edit in edits))
            notes.append(Offer(f"Moved by hand at step {steps}.", "Undo the moves", {"edits": ""}))
        # Only two are in view, so what was decided for the viewer comes before how it is drawn.
        notes += [*self.findings, *(note for note in self.remarks if note.button)]
        notes += [*lesson.data.notes, *(note for note in self.remarks if not note.button)]
        notes += lesson.case.notes() if lesson.case else ()
        if len(recording.steps) < recording.total:
            kept = f"{len(recording.steps):,} of its {recording.total:,} steps are shown"
            notes.append(finding(f"A long run: {kept}, the early ones all."))
        return [described_note(Note.of(note)) for note in notes]

    def workings(self, item: int | None) -> list[Working] | None:
        if item is None:
            case = self.lesson.case
            return list(self.lesson.explain_case(case)) if case else None
        items = self.lesson.items()
        i = int(np.searchsorted(items, item))
        if i == len(items) or items[i] != item:
            raise BadInput(f"follow names {self.lesson.item} {item:,}, which is not in this run.")
        return list(self.lesson.explain(i))

    @cached_property
    def questions(self) -> list[Question | None]:
        """For each recorded step, what to ask before it is shown."""
        found: list[Question | None] = [None]
        equal = named(self.lesson.panels())[MAIN].equal
        for (before, step), frame in zip(
            pairwise(self.lesson.recording.steps), self.draw(), strict=False
        ):
            follows = step.number == before.number + 1 and not step.edited
            question = self.lesson.question(before, step) if follows else None
            found.append(question and fair(question, frame, equal))
        return found

    @cached_property
    def models(self) -> dict[str, Any]:
        """The fitted model's tables, each once, and for each recorded step which are its own."""
        steps = self.lesson.recording.steps
        last = list(abridged(self.lesson.fitted(steps[-1])))
        pool: dict[tuple[tuple[str, ...], ...], int] = {}

        def places(tables: Iterable[Rows]) -> list[int]:
            listed = (tuple(map(tuple, rows)) for rows in tables)
            return [pool.setdefault(rows, len(pool)) for rows in listed]

        if sum(len(row) for rows in last for row in rows) * len(steps) <= MAX_MODEL_CELLS:
            each = [places(abridged(self.lesson.fitted(step))) for step in steps]
        else:
            only = [["A model this large is listed only as it is at the last step."]]
            each = [places([only, *last])] * (len(steps) - 1) + [places(last)]
        return {
            "tables": list(pool),
            "steps": each,
            "judged": judged(self.lesson.data, self.outcome),
        }


def described_note(note: Note) -> dict[str, Any]:
    marks = {"offer": note.button, "changes": note.changes} if note.button else {}
    flags = {"spoiler": note.spoiler, "warning": note.warning}
    return {"text": note, **marks, **{name: True for name, on in flags.items() if on}}


def described_curve(curve: Curve) -> dict[str, Any]:
    series = []
    for one in curve.series:
        write = percent if one.percent else partial(num, digits=5)
        texts = {value: "" if value is None else write(value) for value in set(one.values)}
        series.append(vars(one) | {"texts": [texts[value] for value in one.values]})
    return vars(curve) | {"series": series, "percent": all(one.percent for one in curve.series)}
