"""Discretisation: the texts that no run changes."""

from stepmine.lessons.wording import About, Preset, Text

PRICES = "price\n4\n8\n15\n21\n21\n24\n25\n28\n34"

ABOUT = About(
    assumes="That values in one bin may be treated alike. Neither method looks at the classes "
    "or at gaps in the data, so a cut can fall in the middle of a natural group.",
    costs="One sort, n log n. Equal width needs only the least and greatest value.",
    use="For methods that take categories, and to blunt outliers. Equal frequency suits skewed "
    "data; type the cuts when the subject has its own, such as legal ages.",
)

PRESETS = {
    "works": Preset(
        "Equal width",
        "On a column without a long tail, every equally wide bin gets a fair number of rows.",
        "data=wine&features=alcohol&count=4",
    ),
    "skew": Preset(
        "A skewed column",
        "With a long right tail, the first of four equally wide bins takes over half the rows.",
        "data=wine&features=malic acid&count=4",
    ),
    "frequency": Preset(
        "The same, by equal frequency",
        "Now each bin holds about a quarter: narrow where values crowd, wide in the tail.",
        "data=wine&features=malic acid&count=4&method=frequency",
    ),
    "outliers": Preset(
        "Outliers stretch the bins",
        "Three far values set the width, so one bin is empty and another holds only them.",
        "data=outliers&rows=150&features=x1&count=4",
    ),
    "by-hand": Preset(
        "A cut by hand",
        "One cut in the valley parts short eruptions from long ones, and keeps most variance.",
        "data=faithful&features=eruptions&cuts=3",
    ),
    "prices": Preset(
        "Nine prices, to check by hand",
        "Three bins of three values, which their means smooth to 9, 22 and 29.",
        f"data=typed&data.table={PRICES}&count=3&method=frequency",
    ),
}


TEXT = Text(
    title="Discretisation",
    summary="Cut a column of numbers into bins: equally wide, equally full, or by hand.",
    intro="Some methods want categories, such as young and old, and not exact numbers. "
    "Discretisation cuts a column's range into a few stretches, called bins, and replaces "
    "each number by its bin. The bins can be equally wide, hold equally many rows, or end "
    "where you choose.",
    about=ABOUT,
    presets=PRESETS,
    vary="count:2,3,4,6,8",
    card=0.8,
)
