"""The decision tree's presets."""

from stepmine.data.classic import classic_file
from stepmine.lessons.links import to_query
from stepmine.lessons.text import Preset


def weather_with_ids() -> str:
    header, *rows = classic_file("weather").data.decode().split()
    table = "\n".join([f"day,{header}", *(f"D{i:02},{row}" for i, row in enumerate(rows, 1))])
    link = {"data": "typed", "data.table": table, "data.kinds": "day:category", "target": "play"}
    return to_query(link | {"case": "day:D15,outlook:sunny,humidity:high"})


PRESETS = {
    "works": Preset(
        "Boxes round two moons",
        "Each split is one straight cut. Four levels of them follow the two moons closely.",
        "data=moons&rows=200&data.seed=3&max_depth=4",
    ),
    "weather": Preset(
        "ID3 on the weather table",
        "Outlook gains most, 0.247 bits. Then humidity settles the sunny days, and wind the rainy.",
        "data=weather&criterion=gain&case=outlook:sunny,temperature:cool,humidity:high,windy:true",
    ),
    "id": Preset(
        "An ID column wins",
        "The day's name gains everything and says nothing of a new day. Gain ratio narrows its "
        "lead, but still takes it.",
        f"{weather_with_ids()}&criterion=gain",
    ),
    "tie": Preset(
        "A tie on iris",
        "Petal length and petal width part off setosa equally well. Click the other to pick it.",
        "data=iris&max_depth=3",
    ),
    "diagonal": Preset(
        "A diagonal takes a staircase",
        "One slanting line parts these classes. Cuts along the axes need many steps to copy it.",
        "data=stretched&data.classes=2&data.noise=1.2&rows=1000&max_depth=8",
    ),
    "depth": Preset(
        "Too deep",
        "With some labels wrong, training error falls to nothing while test error turns back up.",
        "data=moons&data.flip=0.2&rows=500&max_depth=30",
    ),
    "kyphosis": Preset(
        "CART on kyphosis",
        "At least 20 rows to split and 7 in a leaf give the textbook's tree of five leaves.",
        "data=kyphosis&min_split=20&min_leaf=7&max_depth=5&axes=age,start",
    ),
    "regression": Preset(
        "A regression tree",
        "Each leaf predicts its rows' mean, so the tree follows a wave in flat steps.",
        "data=wave&rows=150&criterion=variance&max_depth=3",
    ),
}
