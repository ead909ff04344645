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


@pytest.mark.parametrize("name", [*CLASSIFIERS, "knn", "naive-bayes", "decision-tree", "pruning"])
def test_a_listed_row_has_its_own_values_in_full_and_can_be_followed(name):
    head = ["Department of the hospital at admission", "Department of the hospital at discharge"]
    wings = [f"Department of internal medicine {wing} wing" for wing in ("east", "west", "north")]
    rows = [
        [
            wings[i % 3],
            wings[i // 3 % 3],
            f"Responded to the treatment within {2 + i % 3 // 2} days",
        ]
        for i in range(18)
    ]
    text = "\n".join(",".join(row) for row in [[*head, "outcome"], *rows])
    marks = run(f"lesson={name}&test_share=0", text).draw()[-1].marks
    (table,) = (mark for mark in marks if mark.get("mark") == "table" and "row" in mark["head"])
    listed = {row["id"]: [*map(cell_text, row["cells"])] for row in table["rows"] if "id" in row}
    assert table["head"][-2:] == head
    assert len(listed) >= 15
    for number, cells in listed.items():
        assert [cells[0], *cells[-2:], cells[1]] == [str(number), *rows[number - 1]]
