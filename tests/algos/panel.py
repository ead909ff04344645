"""Three learners that prepare their own rows, and scikit-learn's equivalents."""

from algos.knn import knn
from algos.logistic import logistic
from algos.parts.evaluation.pipeline import Pipeline


def ours(columns, classes):
    linear = {"penalty": "none", "method": "newton", "tolerance": 1e-9}
    return [
        Pipeline(algorithm, params, (False,) * columns, classes, "standard")
        for algorithm, params in (
            (logistic, linear),
            (knn, {"k": 1}),
            (knn, {"k": 9, "weights": "inverse-square"}),
        )
    ]


def theirs(reference):
    neighbours = reference("sklearn.neighbors").KNeighborsClassifier
    models = [
        reference("sklearn.linear_model").LogisticRegression(C=1e12, solver="newton-cg", tol=1e-10),
        neighbours(1),
        neighbours(9, weights=lambda lengths: lengths**-2.0),
    ]
    return [
        reference("sklearn.pipeline").make_pipeline(
            reference("sklearn.impute").SimpleImputer(strategy="median"),
            reference("sklearn.preprocessing").StandardScaler(),
            model,
        )
        for model in models
    ]


def overlapping(rng, n, columns, classes):
    """Columns in different units, with gaps, so that where they are prepared matters."""
    y = rng.permutation(n) % classes
    X = rng.normal(0, 0.7, (classes, columns))[y] + rng.normal(size=(n, columns))
    X[:, 0][rng.random(n) < 0.1] = float("nan")
    return X * rng.uniform(1, 100, columns), y
