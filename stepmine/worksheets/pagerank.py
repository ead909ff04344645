"""Two rounds of PageRank on four pages."""

from dataclasses import replace
from itertools import permutations

import numpy as np
from numpy.random import Generator

from algos import BadInput
from stepmine.lessons.graphs.pagerank.arithmetic import working
from stepmine.lessons.graphs.pagerank.lesson import PageRank
from stepmine.worksheets.answers import OneOf
from stepmine.worksheets.paper import Part, Sheet, is_clear, typed_link
from viz.text import num

ROUNDS, MAX_NODES = 2, 8


def exercise(rng: Generator) -> dict[str, str]:
    links = np.array([*permutations("ABCD", 2)])[np.sort(rng.choice(12, 7, replace=False))]
    return typed_link(["from", "to"], links) | {"damping": "0.8", "max_rounds": str(ROUNDS)}


def sheet(lesson: PageRank) -> Sheet:
    names, params = lesson.names, lesson.params
    if lesson.hits or len(names) > MAX_NODES or set(lesson.weights.data) != {1}:
        raise BadInput(
            f"A worked solution is for PageRank on at most {MAX_NODES} nodes, with no weights."
        )
    steps = [s for s in lesson.recording.steps if s.label in ("flow", "teleport")][: 2 * ROUNDS]
    order = sorted(range(len(names)), key=names.__getitem__)
    parts = [
        Part(
            f"Round {step.state.round} · {step.label}",
            [replace(working(lesson, j, step)[-1], name=names[j]) for j in order],
        )
        for step in steps
    ]
    links, r = lesson.weights.toarray(), steps[-1].state.r
    ends = (", ".join(sorted(names[j] for j in np.flatnonzero(links[i]))) or "none" for i in order)
    dead = "is spread evenly, as if it linked to all" if params["rescue"] else "is lost"
    return Sheet(
        [
            f"Rank these pages with β = {num(params['damping'])}, starting from equal ranks."
            + f" The rank of a page with no links {dead}." * (not lesson.out.all()),
            [["page", *(names[i] for i in order)], ["links to", *ends]],
        ],
        [
            "Share each page's rank equally among its links, and add up what reaches each page.",
            "Multiply by β, and spread the rest evenly over all pages.",
            f"Do {len(steps) // 2} rounds. Which page then ranks highest?",
        ],
        parts,
        bool(
            len(names) == 4 and lesson.out.all() and links.any(axis=0).all() and is_clear(-r, 0.02)
        ),
        {f"rank of {names[j]}": float(r[j]) for j in order}
        | {"the highest": OneOf(names[r.argmax()], sorted(names))},
    )
