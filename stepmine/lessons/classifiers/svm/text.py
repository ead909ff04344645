"""SVM: the texts that no run changes."""

from stepmine.lessons.wording import About, Preset, Text

BLOBS = "data=blobs&data.classes=2&rows=60&data.noise=3&kernel=linear"
MOONS = "data=moons&rows=120&data.noise=2.5&kernel=rbf"
EIGHT = (
    "x1,x2,y%0A.3858,.4687,1%0A.4871,.611,-1%0A.9218,.4103,-1%0A.7382,.8936,-1%0A"
    ".1763,.0579,1%0A.4057,.3529,1%0A.9355,.8132,-1%0A.2146,.0099,1"
)

PRESETS = {
    "works": Preset(
        "A soft margin",
        "Only the ringed points hold the boundary up; those inside the margin pay for slack.",
        BLOBS,
    ),
    "hard": Preset(
        "A hard margin, by hand",
        "Eight separable points and a large C: two support vectors decide everything.",
        f"data=typed&data.table={EIGHT}&target=y&scale=none&kernel=linear&cost=1000",
    ),
    "small-c": Preset(
        "Small C",
        "Slack is cheap, so the margin widens and most points become support vectors.",
        f"{BLOBS}&cost=0.03",
    ),
    "rbf": Preset(
        "RBF bends round moons",
        "A bump on each support vector makes a curve that beats any straight line here.",
        f"{MOONS}&gamma=1&cost=3",
    ),
    "gamma": Preset(
        "γ too large",
        "Islands form round the training points: no training errors, and more test errors.",
        f"{MOONS}&gamma=100&cost=3",
    ),
    "polynomial": Preset(
        "Degree 2 parts rings",
        "A circle is a straight boundary in the squares and products of the features.",
        "data=rings&rows=100&kernel=polynomial&degree=2&data.seed=5",
    ),
    "iris": Preset(
        "Three classes: iris",
        "Three machines, one for every two species, vote.",
        "data=iris&kernel=linear",
    ),
}


MAX_ROWS = 5000  # to train on

TEXT = Text(
    title="SVM",
    summary="Two points at a time, find the widest street between the classes.",
    intro="Many boundaries may part two classes, so which is safest? A support vector machine "
    "takes the middle of the widest street between them, the margin, and charges for each "
    "point that strays into the street or across it. Only those points and the ones on "
    "its edges, the support vectors, decide where it runs.",
    about=About(
        assumes="A wide margin generalises well, and the features are on one scale. It gives a "
        "side and a score, not a probability. More than two classes take a machine for every two.",
        costs="Each update reads two rows of the kernel matrix, n × d; in all, between n² and n³. "
        f"Here it trains on at most {MAX_ROWS:,} rows.",
        use="For up to some thousands of rows, even with many features. Choose C and γ by "
        "cross-validation.",
    ),
    presets=PRESETS,
    vary="cost:0.03,0.1,1,10",
    order=3,
)
