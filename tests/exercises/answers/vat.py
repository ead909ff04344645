import numpy as np


class Loops:
    def nearest_taken(gap, via, j, to_j):
        gap, via = list(gap), list(via)
        for i in range(len(gap)):
            if to_j[i] <= gap[i]:
                gap[i], via[i] = to_j[i], j
        return gap, via

    def next_row(gap, waiting):
        return min((i for i in reversed(range(len(gap))) if waiting[i]), key=lambda i: gap[i])


class Arrays:
    def nearest_taken(gap, via, j, to_j):
        new = via.copy()
        new[to_j < gap] = j
        return np.fmin(gap, to_j), new

    def next_row(gap, waiting):
        return np.flatnonzero(waiting)[gap[waiting].argmin()]


SLIPS = [
    ("next_row", "take", "", lambda gap, waiting: gap[waiting].argmin()),
    ("next_row", "take", "", lambda gap, waiting: np.where(waiting, gap, -1).argmax()),
    ("nearest_taken", "take", "", lambda gap, via, j, to_j: (to_j, np.full(len(via), j))),
]
