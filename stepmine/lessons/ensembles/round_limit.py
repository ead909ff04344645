"""Saying that boosting ran out of rounds."""

from stepmine.data.notes import Offer, finding
from stepmine.data.table import counted

MOST_ROUNDS = 2000


def more_rounds(rounds: int, left: str) -> str:
    text = f"Stopped at the limit of {counted(rounds, 'round')}, with {left}."
    more = min(2 * rounds, MOST_ROUNDS)
    offer = Offer(text, f"Run {more:,} rounds", {"rounds": str(more)})
    return finding(offer if more > rounds else text)
