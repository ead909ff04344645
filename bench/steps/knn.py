"""Both sides store the rows and give the votes of five neighbours for 1,000 new ones."""

from sklearn.neighbors import KNeighborsClassifier

from algos.knn import knn
from bench.contest import Contest, overlapping, same


def contest(X, y):
    new = overlapping(1000, X.shape[1], seed=1)[0]

    def ours():
        model = yield from knn(X, y)
        return model.probabilities(new)

    return Contest(ours, [lambda: KNeighborsClassifier().fit(X, y).predict_proba(new)], same)
