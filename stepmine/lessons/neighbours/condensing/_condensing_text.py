"""The note, presets and formulas of the condensing and editing lesson."""

from collections.abc import Mapping

from stepmine.lessons.text import About, Preset

NOISY = "data=blobs&data.classes=2&rows=200&data.noise=1.5&data.flip=0.15&case=x1:5,x2:4.5"

ABOUT = About(
    assumes="Hart: the labels are right, for a wrong one is nearly always kept; the result "
    "depends on the order of the rows, and is not the smallest possible. Wilson: a row that "
    "its neighbours outvote is noise.",
    costs="Hart: n × d operations for each row stored. Wilson: one neighbour search per row.",
    use="To make the nearest-neighbour rule smaller and faster (Hart) or less noisy (Wilson). "
    "On noisy data, edit first and then condense.",
)

PRESETS = {
    "works": Preset(
        "Hart keeps the border",
        "Under a fifth of the rows still give every training row its own class.",
        "data=moons&rows=200&data.noise=1.4&case=x1:7,x2:6.5",
    ),
    "noise": Preset(
        "Hart hoards wrong labels",
        "With 15% of labels flipped, it stores the noise and the rows around it.",
        NOISY,
    ),
    "wilson": Preset(
        "Wilson removes the noise",
        "The same data: outvoted rows go, their islands vanish, and test error falls.",
        f"{NOISY}&method=wilson&k=5",
    ),
    "both": Preset(
        "Edit, then condense",
        "With the noise gone, a handful of rows tests better than all of them did.",
        f"{NOISY}&method=both&k=5",
    ),
}


def formulas() -> Mapping[str, tuple[str, ...]]:
    rule = r"h_S(x) = y_j, \quad j = \arg\min_{i \in S} d(x, x_i)"
    outvoted = r"y_i \neq \arg\max_c \sum_{j \in N_k(i)} [y_j = c]"
    return {
        "start": (rule, "A point gets the class of the nearest row in the kept set S."),
        "mark": (outvoted, "A row is not its own neighbour. A tie goes to the nearest voter."),
        "remove": (outvoted, "All rows are judged first, and then removed together."),
        "seed": (r"S = \{ i \}", "Another seed gives another order, and another store."),
        "add": (
            rule,
            r"h_S(x_i) \neq y_i \Rightarrow S \leftarrow S \cup \{ i \}",
            "A row that the store gets right is passed over.",
        ),
        "pass": (
            r"h_S(x_i) = y_i \text{ for all } i \notin S",
            "Condensing stops when this holds.",
        ),
        "done": (rule, "Only the rows in S need to be remembered."),
    }
