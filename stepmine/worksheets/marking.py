"""A class's hand-ins as one table of marks."""

from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from algos import BadInput
from stepmine.data.table import quoted
from stepmine.lessons.experiment import Experiment
from stepmine.worksheets.answers import Answer, is_right
from stepmine.worksheets.hand_in import HandIn, read
from stepmine.worksheets.sheets import sheet_of


class Marks(NamedTuple):
    table: list[list[str]]  # a header, then a row for each student
    left_out: list[str]  # a sentence for each file that was not marked


@lru_cache(2000)
def answers_to(link: str) -> Mapping[str, Answer]:
    try:
        return sheet_of(Experiment.of(link)).answers
    except BadInput:
        raise BadInput("is damaged: its sheet cannot be solved.") from None


def marked(files: Mapping[str, bytes]) -> Marks:
    """The homework that most of the files are for is the one marked."""
    found, left_out = dict[str, HandIn](), []
    for name, data in files.items():
        try:
            hand_in = read(data)
            if hand_in.answers.keys() != answers_to(hand_in.link).keys():
                raise BadInput("is damaged: its questions are not those of its sheet.")
            found[name] = hand_in
        except BadInput as problem:
            left_out.append(f"“{name}” {problem}")
    counts = Counter(hand_in.homework for hand_in in found.values())
    homework = max(counts, key=counts.__getitem__, default="")

    rows, firsts = [], dict[str, str]()
    questions = [q for one in found.values() if one.homework == homework for q in one.answers]
    questions = list(dict.fromkeys(questions))
    for name, one in found.items():
        if one.homework != homework:
            left_out.append(f"“{name}” is foreign: it is for {quoted([one.homework])}.")
            continue
        first = firsts.setdefault(one.student.casefold(), name)
        if first != name and found[first] == one:
            left_out.append(f"“{name}” is a duplicate of “{first}”.")
            continue
        if first != name:
            left_out.append(
                f"“{name}” is a duplicate: “{first}” is by the same student. Both have a row."
            )
        right = {q: is_right(one.answers[q], answer) for q, answer in answers_to(one.link).items()}
        points = (str(int(right[q])) if one.answers.get(q, "").strip() else "" for q in questions)
        rows.append(
            [one.student, *points, str(sum(right.values())), str(len(right)), one.sheet, name]
        )
    rows.sort(key=lambda row: row[0].casefold())
    return Marks([["student", *questions, "total", "out of", "sheet", "file"], *rows], left_out)
