"""PageRank: the texts that no run changes."""

from urllib.parse import urlencode

from stepmine.lessons.wording import About, Preset, Text


def typed(links: str, **settings: str) -> str:
    """Each link is two letters."""
    table = "from,to\n" + "".join(f"{link[0]},{link[1]}\n" for link in links.split())
    return urlencode({"data": "typed", "data.table": table, **settings})


TEXT = Text(
    title="PageRank",
    summary="Let rank flow along the links until it settles: a page matters if such pages "
    "link to it.",
    intro="Which of many linked pages matter most? Picture a surfer who keeps clicking a "
    "random link, and now and then jumps to any page at all. A page's rank is the "
    "share of the time that the surfer spends there.",
    about=About(
        assumes="A link is a vote, honestly given, and a node divides its vote among its links.",
        costs="Each round visits every link once. The change shrinks by about β a round.",
        use="To rank pages, papers or people by who points to them. HITS also finds the "
        "nodes that point to the best.",
    ),
    presets={
        "works": Preset(
            "Six pages",
            "A has only one link to it, but that is from C, so it ranks far above D with as many.",
            typed("AB AC BC CA DC EC ED FC FE BF", tolerance="0.001"),
        ),
        "trap": Preset(
            "A spider trap",
            "C links only to itself. With no teleporting it ends up with all the rank.",
            "data=spider-trap&damping=1&tolerance=0.001",
        ),
        "teleport": Preset(
            "Teleporting out of the trap",
            "At β = 0.8 the ranks are 15, 19, 95 and 19 parts in 148.",
            "data=spider-trap&damping=0.8",
        ),
        "dead-end": Preset(
            "A dead end",
            "C has no links, so what reaches it is lost, and all the ranks drain away.",
            typed("AB AC AD BA BD DB DC", damping="1", rescue="false", tolerance="0.001"),
        ),
        "farm": Preset(
            "A link farm",
            "T and the five pages made to link to it lift T above every honest page.",
            typed("AB BC CA AC BA CT TU TV TW TX TY UT VT WT XT YT", tolerance="0.001"),
        ),
        "hits": Preset(
            "Hubs and authorities",
            "C is the best authority. It points to no good one, so it is no hub.",
            typed("AB AC BC CA DC EC ED FC FE BF", method="hits", tolerance="0.001"),
        ),
    },
    formulas={
        "start": (r"r_j = 1 / n", "Any start that adds up to 1 leads to the same ranks, if β < 1."),
        "flow": (
            r"f_j = \sum_{i \to j} \frac{r_i}{d_i}",
            "d is a node's number of links out. This is M r, with M the matrix of those "
            "shares. Weighted links share by weight.",
        ),
        "teleport": (
            r"r_j = \beta \left(f_j + \frac{s}{n}\right) + (1 - \beta) \frac{\sum r}{n}",
            "s is the rank that lay on dead ends, if it is rescued. Then the ranks keep "
            "adding up to 1.",
        ),
        "authorities": (
            r"a_j \propto \sum_{i \to j} h_i",
            "A good authority has links from good hubs. The scores are scaled to add up to 1.",
        ),
        "hubs": (r"h_i \propto \sum_{i \to j} a_j", "A good hub has links to good authorities."),
        **dict.fromkeys(
            ("converged", "limit"),
            (
                r"\sum_j |r_j - r_j^\text{old}| < \varepsilon",
                "Settled scores are an eigenvector: another round gives them back.",
            ),
        ),
    },
    vary="damping:0.3,0.5,0.7,0.85,0.95",
    also="network link analysis centrality markov",
    card=0.5,
)
