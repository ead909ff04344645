"""Condensing and editing: the texts that no run changes."""

from stepmine.lessons.wording import About, Preset, Text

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


RULE = r"h_S(x) = y_j, \quad j = \arg\min_{i \in S} d(x, x_i)"
OUTVOTED = r"y_i \neq \arg\max_c \sum_{j \in N_k(i)} [y_j = c]"
FORMULAS = {
    "start": (RULE, "A point gets the class of the nearest row in the kept set S."),
    "mark": (OUTVOTED, "A row is not its own neighbour. A tie goes to the nearest voter."),
    "remove": (OUTVOTED, "All rows are judged first, and then removed together."),
    "seed": (r"S = \{ i \}", "Another seed gives another order, and another store."),
    "add": (
        RULE,
        r"h_S(x_i) \neq y_i \Rightarrow S \leftarrow S \cup \{ i \}",
        "A row that the store gets right is passed over.",
    ),
    "pass": (
        r"h_S(x_i) = y_i \text{ for all } i \notin S",
        "Condensing stops when this holds.",
    ),
    "done": (RULE, "Only the rows in S need to be remembered."),
}


TEXT = Text(
    title="Condensing and editing",
    summary="Throw away most training rows, or just the suspect ones, and still predict well.",
    intro="The nearest-neighbour rule keeps every training row, though few of them matter and "
    "some mislead. Condensing keeps only the rows needed to get the others right, mostly "
    "those near a border. Editing removes rows that their own neighbours outvote.",
    about=ABOUT,
    presets=PRESETS,
    formulas=FORMULAS,
    vary="data.flip:0,0.05,0.1,0.2",
    order=4,
)
