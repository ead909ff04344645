"""Feature selection: the texts that no run changes."""

from algos.parts.evaluation.selection_columns import BINS
from stepmine.lessons.wording import About, Preset, Text

FILTER = (
    r"I(x; y) = H(x) + H(y) - H(x, y)",
    "The bits that a feature tells about the class y; no other feature is looked at. Numbers are "
    f"cut into {BINS} bins of about equal counts, and gaps form another.",
)
SEARCH = (
    r"CV(S) = \frac{1}{k} \sum_f \text{accuracy}_f(S)",
    "Fold f is scored by a model that is prepared and fitted on the other folds, and reads only "
    "the features S.",
)
FORMULAS = {
    "start": (r"|S| = m", "The aim is a set S of m features that predicts new rows well."),
    "score": FILTER,
    "rank": FILTER,
    "try": SEARCH,
    "change": (r"j = \arg\max_j CV(S \pm j)", "The best single change is made, and never undone."),
    "inside": (
        r"\frac{1}{k} \sum_f \text{accuracy}_f(S_{-f})",
        "Fair: each fold is scored on features that were chosen without it.",
    ),
    "outside": (
        r"\frac{1}{k} \sum_f \text{accuracy}_f(S)",
        "A mistake: S was chosen with every fold's classes in view.",
    ),
    "done": (r"\hat{y} = h(x_S)", "Test rows had no part in choosing S or in fitting h."),
}

TEXT = Text(
    title="Feature selection",
    summary="Rank the features one by one, or search for the few that work best together.",
    intro="A table may have many columns, of which only a few help to predict the class. Feature "
    "selection looks for those few. A filter scores each column on its own; a search adds "
    "or drops one column at a time, and keeps the change with which the model predicts "
    "best.",
    about=About(
        assumes="The target is a class: this lesson does not select for a regression. A few "
        "features carry what matters. A filter misses redundancy and favours many categories; a "
        "greedy search can miss features that help only together.",
        costs="A filter reads each column once. A search fits one model for every candidate, "
        "fold and round.",
        use="For a smaller, clearer model. A search's best score flatters, since it was picked "
        "for being best: judge by test rows, or repeat the selection inside each fold.",
    ),
    presets={
        "forward": Preset(
            "Adding one at a time",
            "The second pick is not the second best alone, but the one that adds the most.",
            "data=wine&keep=3&folds=3",
        ),
        "redundant": Preset(
            "A filter picks redundant features",
            "The two best features alone say much the same. A forward search's pair does better.",
            "data=wine&method=filter&keep=2&features=alcohol,malic acid,magnesium,total "
            "phenols,flavanoids,od280/od315",
        ),
        "backward": Preset(
            "Dropping one at a time",
            "Most of the features can go at little cost.",
            "data=penguins&method=backward&keep=2",
        ),
        "leak": Preset(
            "Mistake: selecting outside the folds",
            "The classes are pure noise, yet features picked before the folds seem to "
            "predict them.",
            "data=spheres&data.dimensions=50&data.flip=0.5&rows=100&data.seed=6&method=filter&keep=5&check=outside",
        ),
    },
    formulas=FORMULAS,
    vary="keep:1,2,3,4",
    order=3,
)
