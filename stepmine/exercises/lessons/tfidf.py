"""TF-IDF: a word's rarity, its weight, and a document's cosine."""

import numpy as np

from algos.core.arrays import Floats
from algos.tfidf import cosine, inverse_frequency, weigh
from stepmine.exercises.exercise import Exercise, Spot, Task
from stepmine.exercises.terms import n


def divided(spot: Spot, products: Floats, lengths: Floats) -> str:
    return f"{n(products[spot.at])} / {n(lengths[spot.at])}" if lengths[spot.at] else "0"


EXERCISE = Exercise(
    [
        Task(
            inverse_frequency,
            "idf = ln(N / df)",
            (np.array([1, 2, 4]), 4),
            lambda spot, df, N: f"ln({N} / {df[spot.at]})",
        ),
        Task(
            weigh,
            "w = tf × idf",
            (np.array([2.0, 1.0]), np.array([0.5, 3.0])),
            lambda spot, tf, idf: f"{n(tf[spot.at])} × {n(idf[spot.at])}",
        ),
        Task(
            cosine,
            "cos = product / length, or 0 where the length is 0",
            (np.array([1.0, 0.0]), np.array([4.0, 0.0])),
            divided,
            row_axis=0,
        ),
    ],
    ["texts"],
    {"query": "cat and dog"},
)
