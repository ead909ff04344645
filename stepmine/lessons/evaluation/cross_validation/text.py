"""Cross-validation: the texts that no run changes."""

from stepmine.lessons.wording import About, Formulas, Preset, Text

PRESETS = {
    "works": Preset(
        "Five folds",
        "Every training row is held out once, and the estimate comes close to the test error.",
        "data=moons&rows=200&data.noise=2.6&model=knn&model.k=5",
    ),
    "sweep": Preset(
        "Choosing k",
        "Training error is least at k = 1. Validation error falls, then rises, and picks k.",
        "data=moons&rows=200&data.noise=3&model=knn&model.k=1&model.sweep=k",
    ),
    "ranking": Preset(
        "Ranking models",
        "On the same folds, the straight boundaries of LDA and logistic regression come last.",
        "data=moons&rows=300&data.noise=1.5&model=knn&rivals=logistic,lda,decision-tree,svm",
    ),
    "flatters": Preset(
        "Training error flatters",
        "The classes are pure noise. One nearest neighbour makes no training errors, and "
        "validation shows that it only guesses.",
        "data=uniform&rows=300&model=knn&model.k=1",
    ),
    "holdout": Preset(
        "Holdout is a lottery",
        "Twenty holdouts of the same rows differ by over 20 points. Choose k-fold, and the "
        "estimates spread less than half as far.",
        "data=moons&rows=100&data.noise=3&method=holdout&repeats=20&model=knn&model.k=5",
    ),
    "stratified": Preset(
        "Stratified folds",
        "Each fold gets its share of both rare classes. With plain k-fold, some folds lack one.",
        "data=unequal&rows=75&data.noise=2.5&method=stratified&model=decision-tree",
    ),
    "leave-one-out": Preset(
        "Leave-one-out",
        "A polynomial of degree 8 on 21 rows: each row's error when left out averages several "
        "times the training error.",
        "data=wave&rows=30&method=leave-one-out&task=regress&model=polynomial&model.degree=8"
        "&model.keep=last",
    ),
}

FORMULAS: Formulas = {
    "deal": (
        r"F_1 \cup F_2 \cup \dots \cup F_k = \text{training rows}",
        "Each training row is in exactly one fold. Test rows are in none.",
    ),
    "fit": (
        r"\hat f_{-j} = \text{fit}(\text{rows not in } F_j)",
        "Gap fillers, encoding and scaling are learnt from the same rows as the model.",
    ),
    "validate": (
        r"E_j = \frac{1}{|F_j|} \sum_{i \in F_j} L(y_i, \hat f_{-j}(x_i))",
        "The loss L is 1 for a wrong class and 0 for a right one, or a number's squared error.",
    ),
    "average": (
        r"E = \frac{\sum_j |F_j| \, E_j}{\sum_j |F_j|}",
        "The mean loss of all held-out rows: the folds' errors, weighted by their sizes.",
    ),
    "rival": (
        r"E(c) = \frac{\sum_j |F_j| \, E_j(c)}{\sum_j |F_j|}",
        "Every candidate c meets the same folds, so the luck of the deal is the same for all.",
    ),
    "choose": (
        r"c^* = \arg\min_c E(c)",
        "Of equals, the first is kept. A gap smaller than the folds' spread may be luck.",
    ),
    "refit": (
        r"\hat f = \text{fit}(\text{all training rows})",
        "This is the model to use. It has more rows than the folds' models, so tends to do better.",
    ),
    "test": (
        r"E_\text{test} = \frac{1}{|T|} \sum_{i \in T} L(y_i, \hat f(x_i))",
        "Validation rows are for choosing; the test rows T are for one last, unbiased look.",
    ),
}

TEXT = Text(
    title="Cross-validation",
    summary="Hold rows out, fit on the rest, and score the model on what it has not seen.",
    intro="A model looks better on the rows it learnt from than it will on new ones. So hide some "
    "rows, fit on the rest, and count the errors on those hidden. Taking turns until every row has "
    "been hidden once gives a fair score, by which settings and models can be chosen.",
    about=About(
        assumes="Rows are independent, and like those to come. Repeated measures of one subject, "
        "or rows in time order, leak between folds and make the estimate too good.",
        costs="One fit for holdout, k for k-fold and n for leave-one-out; then one on all rows.",
        use="To choose a model or its settings. The best of many validation errors is itself "
        "flattering, so keep test rows apart and look at them once, after choosing.",
    ),
    presets=PRESETS,
    formulas=FORMULAS,
    vary="folds:2,3,5,10",
    also="tuning hyperparameter grid search model selection",
    order=0,
    card=0.6,
)
