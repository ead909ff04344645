import numpy as np
import pytest
from scipy.stats import chi2_contingency, contingency, entropy

from algos import BadInput
from stepmine.worksheets.sheets import drawn, sheet_of
from tests.helpers import calculator, check_drawn, check_line, run
from tests.screens import fitted_numbers
from viz.table import cell_text
from viz.text import unmarked


def preset(name):
    return run(f"lesson=correlation&preset={name}")


def test_points_along_a_line():
    assert preset("works").outcome.metrics["r"] > 0.9


def test_dependence_that_r_misses():
    parabola, ring = preset("parabola"), preset("ring")
    assert parabola.outcome.metrics["r"] == 0
    assert parabola.outcome.metrics["mutual_information"] > 1
    assert abs(ring.outcome.metrics["r"]) < 0.05
    assert ring.outcome.metrics["mutual_information"] > 0.7
    assert not ring.lesson.recording.result.counts[2:4, 2:4].any()


def test_chance_gives_information_only_in_a_small_sample():
    assert preset("independent").outcome.metrics["mutual_information"] > 0.5
    assert "chance" in preset("independent").warnings[0]
    assert preset("independent&rows=10000").outcome.metrics["mutual_information"] < 0.01


def test_a_third_variable_reverses_the_sign():
    done = preset("cause")
    X, y = done.lesson.data.X, done.lesson.data.y
    assert done.outcome.metrics["r"] < -0.2
    assert all(np.corrcoef(X[y == c].T)[0, 1] > 0.3 for c in range(3))
    assert "other sign" in done.warnings[0]


@pytest.mark.parametrize("name", ["works", "parabola", "independent", "mixed", "few"])
def test_every_row_s_arithmetic_holds(name):
    lesson = preset(name).lesson
    for line in {line for i in range(lesson.n) for w in lesson.explain(i) for line in w.lines}:
        check_line(line)


def test_worksheet_answers_match_numpy():
    for experiment, sheet in drawn("correlation", 0, 8):
        X = np.loadtxt(experiment.settings["data.table"].split()[1:], delimiter=",")
        table = np.histogram2d(*X.T, 2)[0]
        bits = [entropy(t, base=2) for t in (table.sum(axis=0), table.sum(axis=1), table.ravel())]
        r, information = (calculator(sheet.solution[p].blocks[-1].result) for p in (0, 2))
        assert not (X.mean(axis=0) % 1).any()
        assert r == pytest.approx(np.corrcoef(X.T)[0, 1], abs=5.1e-4)
        assert information == pytest.approx(bits[0] + bits[1] - bits[2], abs=5.1e-4)


def test_the_listed_sums_and_counts_give_r_and_the_information():
    done = preset("cause")
    ((xy, xx, yy),), counts = fitted_numbers(done, "Rows added"), fitted_numbers(done, "Counts")
    assert xy / (xx * yy) ** 0.5 == pytest.approx(np.corrcoef(done.lesson.data.X.T)[0, 1], abs=1e-4)
    hx, hy, hxy = (entropy(c, base=2) for c in (counts.sum(0), counts.sum(1), counts.ravel()))
    metrics = done.outcome.metrics
    assert (metrics["entropy_x"], metrics["entropy_y"]) == pytest.approx((hx, hy))
    assert done.questions[-1].answer[0] == pytest.approx(hx + hy - hxy)
    assert (counts[-1] == done.lesson.recording.result.counts[:, 0]).all()


@pytest.mark.parametrize(("sign", "word"), [(1, "rising"), (-1, "falling")])
def test_a_value_on_its_mean_adds_0_and_the_trend_has_its_direction(sign, word):
    done = run("lesson=correlation", f"x,y\n0.2,{3 * sign}\n0.1,{sign}\n0.3,{9 * sign}")
    sentences = [unmarked(frame.sentence) for frame in done.draw()]
    assert sentences[1] == "Row 1 lies on a mean, so it adds 0. Sxy is now 0."
    assert ("same side" in sentences[2]) == (sign > 0)
    assert f"strong {word}" in sentences[4]


def test_two_species_keep_to_one_island():
    done = preset("categories")
    assert fitted_numbers(done, "Counts").tolist() == [[44, 56, 52], [0, 68, 0], [124, 0, 0]]
    assert done.outcome.metrics["p_value"] < 1e-50
    assert not done.warnings


def test_flipper_length_says_much_about_species():
    assert preset("mixed").outcome.metrics["cramers_v"] > 0.6


def test_fourteen_days_are_too_few():
    done = preset("few")
    assert done.outcome.metrics["p_value"] > 0.05
    assert fitted_numbers(done, "Expected").max() < 5
    assert "under 5 in 6 of the 6 cells" in done.warnings[0]
    assert done.experiment.controls["count"].idle


@pytest.mark.parametrize(
    ("link", "names"),
    [
        ("data=penguins&features=sex,island", ["sex", "island"]),
        ("data=penguins&features=species,sex&target=species", ["species", "sex"]),
        ("data=penguins&features=body_mass_g,species&target=species", ["body_mass_g", "species"]),
        ("data=penguins&features=sex,body_mass_g&target=bill_depth_mm", ["sex", "body_mass_g"]),
        ("data=penguins&features=sex,body_mass_g&target=body_mass_g", ["sex", "body_mass_g"]),
        ("data=penguins&features=body_mass_g", ["body_mass_g", "species"]),
        ("data=iris&features=sepal length,petal length&bins=petal length:3", None),
        ("data=weather", ["outlook", "temperature"]),
    ],
)
def test_any_pair_with_a_category_is_tested_as_scipy_tests_it(link, names):
    done = run(f"lesson=correlation&{link}")
    data = done.lesson.data
    check_drawn(done)
    assert data.names == (names or ["sepal length", "petal length"])
    x, y = (
        values if f in data.levels else np.digitize(values, np.histogram(values, 4)[1][1:-1] + 1e-9)
        for f, values in enumerate(data.X.T)
    )
    theirs = chi2_contingency(contingency.crosstab(x, y).count, correction=False)
    ours = [done.outcome.metrics[key] for key in ("chi_squared", "p_value", "degrees_of_freedom")]
    assert ours == pytest.approx(theirs[:3], rel=1e-9, abs=0)


@pytest.mark.parametrize("features", ["town,job", "job,town"])
def test_many_categories_are_drawn_in_part_and_summed_whole(features):
    town, job = np.random.default_rng(0).integers(0, (90, 40), (2000, 2)).T
    text = "town,job\n" + "".join(f"t{a}x,j{b}x\n" for a, b in zip(town, job, strict=True))
    done = run(f"lesson=correlation&features={features}", text)
    check_drawn(done)
    theirs = chi2_contingency(contingency.crosstab(town, job).count).statistic
    assert done.outcome.metrics["chi_squared"] == pytest.approx(theirs)
    *rows, totals = (row["cells"] for row in done.draw()[-1].marks[0]["rows"])
    assert (rows[-1][0], cell_text(totals[-1])) == ("78 others", "2,000")
    terms = [float(cell["above"]) for row in rows for cell in row[1:-1]]
    assert sum(terms) == pytest.approx(theirs, rel=1e-3)


def test_a_constant_column_of_the_pair_is_not_swapped_for_another():
    with pytest.raises(BadInput, match="two columns that vary"):
        run("lesson=correlation&features=a,b&target=c", "a,b,c\n1,5,2\n2,5,7\n4,5,3")


def test_a_table_of_categories_has_a_worked_solution():
    total = sheet_of(preset("few").experiment).solution[1].blocks[-3]
    theirs = chi2_contingency([[0, 4], [2, 3], [3, 2]]).statistic
    assert calculator(total.expression) == pytest.approx(theirs, abs=1e-3)
