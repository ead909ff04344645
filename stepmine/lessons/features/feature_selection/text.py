"""Feature selection: the texts that no run changes."""

from stepmine.lessons.text import About, Preset, Text

TEXT = Text(
    title="Feature selection",
    summary="Rank the features one by one, or search for the few that work best together.",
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
    order=3,
)
