"""Writes tests/transcripts: what each preset tells a student, as plain text.

python -m scripts.transcripts [LESSON ...]
"""

import re
import sys
from collections import defaultdict
from pathlib import Path

from stepmine.lessons.catalogue import lesson_named, page_of
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.run import Run
from viz.text import num, unmarked

FOLDER = Path(__file__).parents[1] / "tests" / "transcripts"
NUMBER = re.compile(r"(?<![\w.])−?\d+(?:,\d{3})*(?:\.\d+)?(?:e−?\d+)?")
WORDINGS = 4  # kept for each label, beside its middle and last step
TABLES, ROWS, COLUMNS = 4, 12, 9  # of a result
IDS = 12  # of a list of right answers


def kept(frames):
    """Of each label: the first step of each wording, the middle step and the last."""
    by_label = defaultdict(list)
    for at, frame in enumerate(frames):
        by_label[frame["label"]].append(at)
    found = set()
    for places in by_label.values():
        wordings = {}
        for at in places:
            wordings.setdefault(
                re.sub(r"\x02.*?\x03|“.*?”|\b[A-Z]\b|[\d.,−]", "", frames[at]["sentence"]), at
            )
        found |= {*list(wordings.values())[:WORDINGS], places[len(places) // 2], places[-1]}
    return sorted(found)


def arithmetic(lines):
    for line in lines:
        name = line.name + ":" * bool(line.name)
        parts = (name, line.expression, line.sign, line.result, "◀" if line.strong else "")
        yield "      " + " ".join(filter(None, parts))


def answer(question):
    if question.kind == "choice":
        right = int(question.answer[0])
        return " | ".join(f"[{o}]" if i == right else o for i, o in enumerate(question.options))
    if question.kind in ("pick", "all"):
        ids = [str(int(i)) for i in question.answer]
        more = [f"and {len(ids) - IDS} more"] * (len(ids) > IDS)
        return ("any of " if question.kind == "pick" else "all of ") + (
            ", ".join(ids[:IDS] + more) or "none"
        )
    pairs = zip(question.answer, question.tolerance, strict=False)
    return ", ".join(f"{num(value)} ± {num(within, 2)}" for value, within in pairs)


def step_lines(frame, question, workings):
    yield ""
    if question:
        yield f"  ? {question.prompt}"
        yield from arithmetic(question.given)
        yield f"    Answer: {answer(question)}. {question.solution}"
        yield from arithmetic(question.lines)
    yield f"{frame['step']}. {frame['heading']}"
    yield f"    {frame['sentence']}"
    for working in workings:
        yield f"    Following {working.title}"
        yield from arithmetic(working.lines)


def table_lines(rows):
    yield ""
    for row in rows[:ROWS]:
        yield "    " + " | ".join([*row[:COLUMNS], *["…"] * (len(row) > COLUMNS)])
    if len(rows) > ROWS:
        yield f"    … {len(rows) - ROWS} more rows"


def preset_lines(lesson, name):
    run = Run.of(Experiment.of({"lesson": lesson.id, "preset": name}))
    told, items, preset = run.described, run.lesson.items(), lesson.text.presets[name]
    frames = told["frames"][: preset.steady_until]
    chaotic = len(frames) < len(told["frames"])
    notes = [note for note in told["notes"] if not (chaotic and note.get("warning"))]
    yield from ("", "", f"## {name}: {preset.title}", preset.claim, "")
    yield from (f"Note: {note['text']}" for note in notes)
    followed, case = run.workings(int(items[len(items) // 2])), run.workings(None)
    last = {frame["label"]: at for at, frame in enumerate(frames)}
    seen = set()
    for at in kept(frames):
        label = frames[at]["label"]
        workings = [followed[at]] * (label not in seen or at == last[label])
        workings += [case[at]] if case and at == last[label] else []
        yield from step_lines(frames[at], run.questions[at], workings)
        seen.add(label)
    if chaotic:
        yield from ("", "From here on, rounding decides the run.")
        return
    yield from ("", "Legend: " + "; ".join(key.text for key in frames[-1]["legend"]))
    for series in told["curve"]["series"]:
        ends = [text for text in series["texts"] if text] or ["nothing"]
        title = ", ".join(filter(None, [told["curve"]["title"], series["name"]]))
        yield f"Curve: {title}: from {ends[0]} to {ends[-1]}"
    for table in [*told["results"], *run.lesson.fitted(run.lesson.recording.steps[-1])[:TABLES]]:
        yield from table_lines(table)


def transcript(name):
    lesson = lesson_named(name)
    lines = [f"# {lesson.text.title}", lesson.text.summary, ""]
    lines += [f"{part.title()}: {text}" for part, text in vars(lesson.text.about).items()]
    first = Run.of(Experiment.of({"lesson": name}), max_steps=2).lesson
    for label, (*latex, words) in first.formulas().items():
        lines += ["", f"Formula, {label}: {words}", *(f"    {line}" for line in latex)]
    lines += [line for preset in lesson.text.presets for line in preset_lines(lesson, preset)]
    return "".join(unmarked(line).rstrip() + "\n" for line in lines)


def path_of(name):
    return FOLDER / f"{name}.txt"


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name in sys.argv[1:] or page_of():
        path_of(name).write_text(transcript(name), "utf-8", newline="\n")
