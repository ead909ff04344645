import csv
import re
from fractions import Fraction
from math import prod

import pytest

from stepmine.lessons.experiment import Experiment
from stepmine.worksheets.sheets import drawn, solved
from tests.helpers import case_file, run
from tests.screens import frame_texts


def preset(name, more=""):
    return run(f"lesson=naive-bayes&preset={name}&{more}")


def yes(done):
    lesson = done.lesson
    return lesson.model.probabilities(lesson.new.x[None])[0, lesson.data.classes.index("yes")]


def sentences(done):
    return " ".join(frame.sentence for frame in done.lesson.frames())


@pytest.mark.parametrize(
    ("name", "more", "answer"),
    [
        ("weather", "", 0.204583),
        ("weather", "smoothing=1", 0.279933),
        ("zero", "", 1),
        ("laplace", "", 0.721583),
    ],
)
def test_the_weather(name, more, answer):
    assert yes(preset(name, more)) == pytest.approx(answer, abs=1e-6)


def test_the_product_is_written_as_by_hand_and_the_zero_is_named():
    lines = preset("weather").workings(None)[-1].lines
    assert lines[1].expression == "9/14 × 2/9 × 3/9 × 3/9 × 3/9"
    assert "No “no” row has \x02outlook = overcast" in sentences(preset("zero"))


def test_an_unseen_category_is_left_out_and_said():
    rest = "temperature:cool,humidity:high,windy:true"
    foggy = preset("weather", f"case=outlook:foggy,{rest}")
    assert yes(foggy) == pytest.approx(
        yes(preset("weather", f"features=temperature,humidity,windy&case={rest}"))
    )
    assert "left out" in sentences(foggy)


def test_all_products_zero_is_said():
    done = run(
        "lesson=naive-bayes&smoothing=0&test_share=0&case=a:p,b:s", "a,b,y\np,r,u\nq,s,v\nq,s,v"
    )
    assert "Every product is 0, so the priors" in sentences(done)


def test_numbers_and_mixed_tables():
    assert preset("iris").outcome.metrics["test_accuracy"] > 0.9
    labels = [step.label for step in preset("mixed").lesson.recording.steps]
    assert labels.count("count") == 2
    assert labels.count("normal") >= 4


def test_correlated_features_cost_it_what_lda_gets_right():
    naive = preset("correlated")
    assert naive.outcome.metrics["test_accuracy"] < 0.92
    assert run(naive.experiment.moved_to("lda").query).outcome.metrics["test_accuracy"] == 1


def test_worksheets_agree_with_exact_fractions():
    for experiment, sheet in drawn("naive-bayes", 0, 8):
        rows = list(csv.DictReader(experiment.settings["data.table"].splitlines()))
        a, products = int(experiment.settings["smoothing"]), {}
        for name in ("yes", "no"):
            own = [row for row in rows if row["ripe"] == name]
            products[name] = Fraction(len(own), len(rows)) * prod(
                Fraction(sum(r[k] == v for r in own) + a, len(own) + a * len({r[k] for r in rows}))
                for k, v in experiment.settings["case"]
            )
        best = max(products, key=products.get)
        line, verdict = sheet.solution[-1].blocks
        assert float(line.result) == pytest.approx(
            products[best] / sum(products.values()), abs=6e-5
        )
        assert f"\x02{best}\x03" in verdict


def test_a_table_with_numbers_can_be_solved():
    page = solved(Experiment.of("lesson=naive-bayes&data=weather-numeric"))
    assert "<td>mean</td><td>74.6</td><td>73</td>" in page


def test_a_count_is_of_the_new_cases_category_and_lights_its_rows():
    frame = run("lesson=naive-bayes").draw()[4]
    assert "“true” is in 3 of the 5 “no” rows" in frame.sentence
    rows, lit = (mark for mark in frame.marks if mark["panel"] == "rows")
    assert [rows["rows"][at]["id"] for at in lit["rows"]] == [2, 6, 14]
    factors, box = (mark for mark in frame.marks if mark["panel"] == "main")
    ((row, cell),) = box["cells"]
    cells = factors["rows"][row]["cells"]
    assert (cells[0], factors["head"][cell]["text"], cells[cell]["text"]) == ("true", "no", "3/5")


def test_the_lit_factors_are_those_of_the_product():
    marks = run("lesson=naive-bayes").draw()[-1].marks
    factors, lit = (mark for mark in marks if mark["panel"] == "main")
    read = [factors["rows"][row]["cells"] for row in reversed(lit["rows"])]
    assert [cells[0] for cells in read] == ["sunny", "cool", "high", "true"]
    assert [cells[2]["text"] for cells in read] == ["2/9", "3/9", "3/9", "3/9"]


def test_a_class_with_no_spread_does_not_outvote_the_other_features():
    assert (
        run("lesson=naive-bayes&test_share=0", case_file("spike")).outcome.metrics["train_accuracy"]
        >= 0.7
    )


def test_a_small_but_real_spread_is_left_alone():
    table = run(
        "lesson=naive-bayes&test_share=0", "x,y\n1,a\n1.2,a\n90,b\n99,b"
    ).lesson.model.tables[0]
    assert table.variances == pytest.approx([0.02, 40.5])


@pytest.mark.parametrize("name", ["laplace", "mixed"])
def test_the_unsmoothed_share_is_not_accepted(name):
    asked = [q for q in preset(name).questions if q and "added to each" in q.prompt]
    assert asked
    for question in asked:
        count, size = map(int, re.search(r"is in (\d+) of the (\d+)", question.prompt).groups())
        assert abs(count / size - question.answer[0]) > question.tolerance[0]


def test_the_class_is_asked_with_the_cases_values_and_the_posterior_is_not_shown_early():
    done = preset("weather")
    asked = next(q for q in done.questions if q and q.kind == "choice")
    assert "outlook = sunny, temperature = cool" in asked.given[0].expression
    shown = ["79.5" in " ".join(frame_texts(frame)) for frame in done.draw()]
    assert shown == [False] * 10 + [True]


def test_a_presets_claim_goes_when_the_case_that_it_names_is_changed():
    first = preset("weather").experiment
    moved = first.changed({"case": "outlook:overcast"})
    assert moved.preset is None
    assert moved.changed({"case": first.link["case"]}).preset == "weather"
    assert moved.changed({"data": "iris"}).settings["smoothing"] == 1
    assert preset("iris").experiment.changed({"case": "petal width:2"}).preset == "iris"
