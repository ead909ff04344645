import pytest

from tests.helpers import run
from tests.lessons.test_contract import check_drawn
from viz.table import cell_text

CLASSIFIERS = ["adaboost", "condensing", "logistic", "lda", "svm", "bayes-classifier"]


def said(lesson, label):
    """Of the new case, then of each row."""
    steps = [step.label for step in lesson.recording.steps]
    (table,) = list(lesson.frames())[steps.index(label)].marks
    return [cell_text(row["cells"][2]) for row in table["rows"]]


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_categories_alone_are_shown_as_a_table(name):
    panel = run(f"lesson={name}&data=weather").lesson.panels()
    assert panel.tabular


def test_adaboost_lists_each_weight_and_crosses_the_mistakes():
    # The first stump calls only overcast days "yes": 5 mistakes, which then hold half the weight.
    texts = said(run("lesson=adaboost&data=weather").lesson, "reweight")[1:]
    assert texts.count("✗ no · 10%") == 5
    assert sum(text.endswith("· 5.6%") and "✗" not in text for text in texts) == 9


def test_the_final_store_gets_no_listed_row_wrong():
    lesson = run("lesson=condensing&data=weather").lesson
    assert sum("✗" in text for text in said(lesson, "seed")) in (5, 9)
    assert not any("✗" in text for text in said(lesson, "done"))


@pytest.mark.parametrize(
    "link",
    [
        "adaboost&data=weather&test_share=0.3&variant=real&rounds=5",
        "adaboost&data=penguins&features=island,sex&max_depth=2&rounds=5",
        "condensing&data=weather&test_share=0.3&method=wilson",
        "condensing&data=penguins&features=island,sex",
    ],
)
def test_the_table_draws_with_test_rows_and_with_more_rows_than_it_lists(link):
    done = run(f"lesson={link}")
    assert done.lesson.table
    check_drawn(done)
