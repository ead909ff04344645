"""Fitted densities against scikit-learn's QDA, one fit of which keeps every class's normal."""

from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis

from algos.bayes_classifier import bayes_classifier
from bench.contest import Contest, same_probabilities


def contest(X, y):
    theirs = [
        lambda solver=solver: QuadraticDiscriminantAnalysis(solver=solver).fit(X, y)
        for solver in ("svd", "eigen")
    ]
    # Covariances over n or over n − 1 differ by a share of about K / n.
    check = same_probabilities(X, within=10 / len(y))
    return Contest(lambda: bayes_classifier(X, y), theirs, check, theirs)
