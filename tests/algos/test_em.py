import numpy as np
import pytest
from scipy.stats import multivariate_normal

from algos import BadInput, fit, record
from algos.em import em, likeliest, log_likelihood, maximise, responsibilities
from algos.parts.clusters.gaussians import bic
from tests.helpers import classic, clumps

FAITHFUL, _ = classic("faithful")
SHAPES = {"full": "full", "tied": "tied", "diagonal": "diag", "spherical": "spherical"}


def weighted_densities(X, mixture):
    return np.array(
        [w * multivariate_normal(m, c).pdf(X) for w, m, c in zip(*mixture, strict=True)]
    )


def test_old_faithful(rng):
    result = fit(em(FAITHFUL, rng, k=2, tolerance=1e-12))
    order = result.mixture.weights.argsort()
    assert result.log_likelihood == pytest.approx(-1130.26396, abs=1e-5)
    assert result.mixture.weights[order] == pytest.approx([0.355873, 0.644127], abs=1e-6)
    means = [[2.036388, 54.478516], [4.289662, 79.968115]]
    assert result.mixture.means[order] == pytest.approx(np.array(means), abs=1e-5)
    assert bic(result.log_likelihood, 272, 2, 2, "full") == pytest.approx(2322.1917, abs=1e-4)


@pytest.mark.parametrize(("shape", "value"), [("tied", -1140.186759), ("diagonal", -1147.806353)])
def test_old_faithful_with_simpler_covariances(shape, value, rng):
    result = fit(em(FAITHFUL, rng, k=2, covariance=shape, tolerance=1e-12))
    assert result.log_likelihood == pytest.approx(value, abs=1e-5)


@pytest.mark.filterwarnings("ignore:.*did not converge")
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("d", "rounds"), [(1, 3), (2, 1), (4, 6)])
def test_agrees_with_scikit_learn_from_the_same_start(shape, d, rounds, reference, rng):
    X, _ = clumps(d, n=200, d=d)
    unit = {
        "full": [np.eye(d)] * 3,
        "tied": np.eye(d),
        "diagonal": np.ones((3, d)),
        "spherical": np.ones(3),
    }
    theirs = (
        reference("sklearn.mixture")
        .GaussianMixture(
            3,
            covariance_type=SHAPES[shape],
            means_init=X[:3],
            weights_init=[0.2, 0.3, 0.5],
            precisions_init=unit[shape],
            reg_covar=0,
            tol=0,
            max_iter=rounds,
        )
        .fit(X)
    )
    start = {"means": X[:3], "weights": [0.2, 0.3, 0.5], "variances": [1, 1, 1]}
    ours = fit(em(X, rng, covariance=shape, tolerance=0, max_rounds=rounds, **start))
    assert ours.mixture.means == pytest.approx(theirs.means_)
    assert pytest.approx(theirs.predict_proba(X)) == ours.responsibilities.T
    assert bic(ours.log_likelihood, 200, 3, d, shape) == pytest.approx(theirs.bic(X))


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("hard", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_the_objective_never_falls_even_at_the_floor(shape, hard, seed):
    X, _ = clumps(seed, n=24)
    options = {"covariance": shape, "hard": hard, "floor": 0.02, "max_rounds": 20}
    steps = record(em(X, np.random.default_rng(seed), k=5, start="random", **options)).steps
    climb = [value for step in steps for value in (step.state.bound, step.state.objective)]
    assert (np.diff(climb) > -1e-9).all()


@pytest.mark.parametrize("hard", [False, True])
def test_objective_and_bound_are_what_their_formulas_say(hard, rng):
    X, _ = clumps(0, n=60)
    for step in record(em(X, rng, start="random", hard=hard, max_rounds=4)).steps[1:]:
        p, r = weighted_densities(X, step.state.mixture), step.state.responsibilities
        bound = (r[r > 0] * np.log(p[r > 0] / r[r > 0])).sum()
        assert step.state.bound == pytest.approx(bound)
        assert step.state.objective == pytest.approx(bound if hard else np.log(p.sum(axis=0)).sum())


def test_units_and_offsets_change_nothing(rng):
    X, _ = clumps(2)
    plain = fit(em(X, rng, means=X[:3]))
    moved = X * [1e-9, 1e6] + [0, 1e9]
    assert fit(em(moved, rng, means=moved[:3])).responsibilities == pytest.approx(
        plain.responsibilities, abs=1e-6
    )


def test_a_component_far_from_every_point_is_left_empty(rng):
    result = fit(em(FAITHFUL, rng, k=2, means=[[3, 70], [1e6, 1e6]]))
    assert result.mixture.weights == pytest.approx([1, 0])
    assert result.log_likelihood == pytest.approx(fit(em(FAITHFUL, rng, k=1)).log_likelihood)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"weights": [0.5, 0.9]}, "add up to 1"),
        ({"variances": [[1], [-1]]}, "positive"),
        ({"variances": [[1, 2, 3], [1, 2, 3]]}, "needs 2 rows"),
    ],
)
def test_a_bad_start_names_its_cause(options, cause, rng):
    with pytest.raises(BadInput, match=cause):
        fit(em(FAITHFUL, rng, k=2, **options))


def test_a_constant_feature_is_named(rng):
    with pytest.raises(BadInput, match="Feature 2 is constant"):
        fit(em([[1, 5], [2, 5], [3, 5]], rng, k=1))


@pytest.mark.parametrize("shift", [0, -5000])  # exp(−5000) is 0 as a float
def test_an_e_step_by_hand(shift):
    log_p = np.log([[0.3, 0.1], [0.1, 0.1]]) + shift
    assert responsibilities(log_p) == pytest.approx(np.array([[0.75, 0.5], [0.25, 0.5]]))
    assert likeliest(log_p).tolist() == [[1, 1], [0, 0]]
    assert log_likelihood(log_p) - 2 * shift == pytest.approx(np.log(0.4 * 0.2))


def test_an_m_step_by_hand():
    pi, mu, Sigma = maximise(np.array([[0.0], [3], [6]]), np.array([[1, 0.5, 0], [0, 0.5, 1]]))
    assert pi == pytest.approx([0.5, 0.5])
    assert mu.ravel() == pytest.approx([1, 5])
    assert Sigma.ravel() == pytest.approx([2, 2])
