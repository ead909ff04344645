"""Saying that boosting ran out of rounds."""

from stepmine.data.notes import Offer
from stepmine.data.table import counted

MOST_ROUNDS = 2000


def more_rounds(rounds: int, left: str) -> str:
    text = f"Stopped at the limit of {counted(rounds, 'round')}, with {left}."
    more = min(2 * rounds, MOST_ROUNDS)
    return Offer(text, f"Run {more:,} rounds", {"rounds": str(more)}) if more > rounds else text
