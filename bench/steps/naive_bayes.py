"""One fit of scikit-learn keeps the priors and every feature's bells."""

from sklearn.naive_bayes import GaussianNB

from algos.naive_bayes import naive_bayes
from bench.contest import Contest, same_probabilities


def contest(X, y):
    def theirs():
        return GaussianNB().fit(X, y)

    return Contest(
        lambda: naive_bayes(X, y, variance="population"), [theirs], same_probabilities(X), [theirs]
    )
