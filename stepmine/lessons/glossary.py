"""The course's terms, each defined in one line. The player marks them wherever it speaks."""

import re
from collections.abc import Iterable
from typing import NamedTuple


class Term(NamedTuple):
    spellings: str  # a pattern that Python and JavaScript read alike; a plural's s is understood
    meaning: str
    within: str = ""  # the pages or lessons where it has this meaning, if not everywhere


# Where two could match the same words, the earlier is taken.
GLOSSARY = (
    # Data and judging
    Term("training row", "A row that the model learns from."),
    Term("test row", "A row kept from the model while it learns, to score it fairly afterwards."),
    Term("validation (?:row|set)", "Rows held out of training to choose a setting by."),
    Term(
        "cross-validat(?:ion|ed)",
        "Each part of the rows is held out in turn; the scores are averaged.",
    ),
    Term("out-of-fold", "Predicted by a model that was trained without the row's own fold."),
    Term("fold", "One of the near-equal parts of the rows, each held out in turn."),
    Term("stratified", "Split so that each part has the classes in the same proportions."),
    Term(
        "overfit(?:ting|ted)?",
        "Learning the training rows' accidents, and so doing worse on new rows.",
    ),
    Term("underfit(?:ting|ted)?", "Being too simple to follow even the training rows."),
    Term("confusion matrix", "A count of rows by their true class and their predicted class."),
    Term("accuracy", "The share of rows that get their true class."),
    Term("precision", "Of the rows called positive, the share that truly are.", "evaluation"),
    Term("recall", "Of the truly positive rows, the share that are found.", "evaluation"),
    Term("recall", "Of the truly nearest rows, the share that the search finds.", "lsh"),
    Term("F1", "The harmonic mean of precision and recall; it is high only if both are.", "roc"),
    Term(
        "AUC",
        "The area under the ROC curve: the chance that a positive row outscores a negative one.",
    ),
    Term("ROC", "The true positive rate against the false positive rate, as the threshold moves."),
    Term("lift", "How many times commoner positives are in the chosen rows than in all.", "roc"),
    Term("bias²?", "How far the average of many fits lies from the truth.", "bias-variance"),
    Term(
        "variance", "How much fits to different samples differ from their average.", "bias-variance"
    ),
    Term("R²", "1 minus the squared error as a share of that of always predicting the mean."),
    Term("RMSE", "The square root of the mean squared error, in the target's own units."),
    Term("MAE", "The mean size of the errors, whatever their sign."),
    Term("Brier", "The mean squared gap between the probabilities and what happened."),
    Term("outlier", "A row that lies far from the others, or from the pattern that they follow."),
    # Statistics
    Term(
        "covariance", "How features vary together: the mean product of their gaps from their means."
    ),
    Term("variance", "The mean squared distance from the mean."),
    Term("correlation", "From −1 to 1, how closely two quantities follow a straight line."),
    Term(
        "log-likelihood",
        "The logarithm of how probable the data is under the model; higher fits better.",
    ),
    Term("likelihood", "How probable the data is under the model."),
    Term("prior", "A class's probability before the row's features are looked at."),
    Term("posterior", "A probability once the data has been taken into account."),
    Term(
        "Mahalanobis", "A distance counted in standard deviations along each direction of spread."
    ),
    Term("Euclidean", "The straight-line distance."),
    Term("Manhattan", "The distance found by adding up the gaps along each feature."),
    Term(
        "cosine",
        "The cosine of the angle between two rows: their direction counts, not their length.",
    ),
    Term("cross-entropy", "The mean of −ln of the probability given to the true class."),
    Term(
        "entropy", "Uncertainty in bits: 0 if one outcome is sure, most if all are equally likely."
    ),
    Term(
        "mutual information", "How much knowing one quantity lessens the uncertainty of the other."
    ),
    Term(
        "KL",
        "Kullback–Leibler divergence: what is lost when one distribution stands in for another.",
    ),
    Term(
        "χ²", "The sum of (seen − expected)² / expected over a table's cells; large if they depend."
    ),
    Term("eigenvector", "A direction that a matrix only stretches, and does not turn."),
    Term("eigenvalue", "The factor by which a matrix stretches an eigenvector."),
    Term(
        "principal (?:axis|axes|component)",
        "The direction of most variance, at right angles to the earlier ones.",
    ),
    Term("scree", "A plot of each principal axis's variance, largest first."),
    # Clusters
    Term("centroid", "The centre of a cluster, usually the mean of its rows."),
    Term("medoid", "The row of a cluster whose distances to the others have the least sum."),
    Term("SSE", "The sum of the squared distances from each row to its cluster's centre."),
    Term(
        "silhouette", "From −1 to 1, how much nearer a row is to its own cluster than to the next."
    ),
    Term("adjusted Rand", "How well two groupings agree: 1 if wholly, about 0 if only by chance."),
    Term(
        "local optimum", "A solution that no small change improves, though a better one may exist."
    ),
    Term(
        "responsibilit(?:y|ies)",
        "The probability that a component produced a row; a row's add up to 1.",
    ),
    Term("E-step", "Sharing each row among the components, by how well each explains it."),
    Term("M-step", "Refitting each component to the rows, weighted by its shares of them."),
    Term("component", "One of the bell-shaped distributions that are mixed.", "em"),
    Term("BIC", "The lack of fit plus a charge for each parameter; lower is better."),
    Term("membership", "How far a row belongs to a cluster, from 0 to 1.", "fuzzy-cmeans"),
    Term(
        "fuzzifier",
        "How soft the memberships are: near 1 they are crisp, and when it is large, even.",
    ),
    Term("Viterbi", "The method that finds the single likeliest sequence of hidden states."),
    Term(
        "core(?: point)?",
        "A point with at least the least number of points within ε of it.",
        "dbscan",
    ),
    Term("border(?: point)?", "A point within ε of a core point, but not one itself.", "dbscan"),
    Term("k-distance", "The distance from a point to its k-th nearest."),
    Term("bandwidth", "The width of the window over which density is measured."),
    Term("dendrogram", "A tree of clusters, which join at the height of their distance."),
    Term("linkage", "The rule for the distance between two clusters."),
    Term("superpixel", "A small patch of neighbouring pixels of like colour."),
    # Lines and networks
    Term("residual", "The true value minus the prediction."),
    Term("intercept", "What a linear model gives when every feature is 0."),
    Term("leverage", "How strongly a row's unusual features let it pull the fit towards itself."),
    Term("gradient", "The slope of the loss along each parameter; it points uphill."),
    Term("learning rate", "How large a share of each correction is applied."),
    Term("epoch", "One pass through all the training rows."),
    Term("regularisation", "A charge for a complicated model, to keep it from overfitting."),
    Term("ridge", "A penalty on the sum of the squared weights, which shrinks them.", "regression"),
    Term("lasso", "A penalty on the sum of the weights' sizes, which sets some to 0."),
    Term("log-odds|logit", "ln(p / (1 − p)): a probability stretched over all the numbers."),
    Term("sigmoid", "The S-shaped curve 1 / (1 + e⁻ᶻ), which runs from 0 to 1."),
    Term(
        "softmax",
        "Turns scores into probabilities: each one's exponential over the sum of them all.",
    ),
    Term("ReLU", "max(0, z): it passes a positive sum on, and makes a negative one 0."),
    Term("activation", "The bend applied to a unit's weighted sum.", "networks"),
    Term("bias(?:es)?", "The constant that is added to a weighted sum.", "networks perceptron"),
    Term("pooling", "Summing up each small block of a map by one number.", "cnn"),
    Term(
        "support vector", "A row on the margin's edge or past it; only these decide the boundary."
    ),
    Term(
        "margin", "The band on both sides of the boundary that the rows should keep out of.", "svm"
    ),
    Term("slack", "How far a row lies on the wrong side of its edge of the margin.", "svm"),
    Term(
        "kernel",
        "A measure of likeness that stands in for the dot product, so a boundary can bend.",
        "svm",
    ),
    Term("kernel", "The shape by which a window weighs near and far points.", "mean-shift"),
    Term("separable", "Such that a straight boundary can get every row right.", "classifiers"),
    Term("Laplace", "Adding a little to every count, so that nothing unseen has probability 0."),
    # Trees and ensembles
    Term("Gini", "The chance that two rows drawn from a node differ in class; 0 if it is pure."),
    Term("impurity", "How mixed a node's rows are; 0 if they all agree."),
    Term(
        "gain ratio",
        "The gain divided by the entropy of the split itself, which checks many-way splits.",
    ),
    Term("information gain", "By how much a split lowers the entropy of the classes."),
    Term("stump", "A tree with a single split."),
    Term("pruning", "Cutting off branches that do not earn their place.", "trees"),
    Term(
        "bootstrap", "A sample drawn with replacement, so some rows repeat and others are left out."
    ),
    Term("out-of-bag", "Judged only by the trees whose samples left the row out."),
    Term(
        "margin",
        "By how much the vote for a row's true class leads; negative if it is wrong.",
        "adaboost",
    ),
    Term("Hessian", "The loss's second derivative: how sharply it curves."),
    Term("meta-learner", "The model that learns to combine the other models' predictions."),
    # Patterns, text and graphs
    Term("itemset", "A set of items that may occur together in a basket."),
    Term("support", "The share of baskets that hold all of these items.", "patterns"),
    Term(
        "confidence",
        "Of the baskets that hold a rule's left side, the share that hold its right too.",
        "patterns",
    ),
    Term(
        "lift",
        "A rule's confidence over its right side's support; 1 means no connection.",
        "patterns",
    ),
    Term("document frequency", "The number of documents that hold a word."),
    Term("idf", "Inverse document frequency: large for a word that few documents hold."),
    Term("dead end", "A node with no link out.", "graphs"),
    Term(
        "teleport(?:ing)?", "To jump to any node at random, in place of following a link.", "graphs"
    ),
    Term("medoid", "The row that stands for a cluster: the one nearest in all to its other rows."),
    Term("Laplacian", "The matrix of a graph's degrees, less that of its links."),
    Term("perplexity", "Roughly, the number of neighbours that each row attends to."),
)


def terms_for(lesson: str, page: str, names: Iterable[str]) -> list[tuple[str, str]]:
    """Each term's pattern and meaning, less any that the data's own `names` would be taken for."""
    own = "\n".join(names).casefold()
    patterns = (
        (f"(?:{term.spellings})s?", term.meaning)
        for term in GLOSSARY
        if not term.within or {lesson, page} & set(term.within.split())
    )
    return [term for term in patterns if not re.search(rf"\b{term[0].casefold()}\b", own)]
