"""The search and the glossary."""

import re

import pytest

from stepmine.data.files import File
from stepmine.lessons.catalogue import PAGES, lessons, page_of
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.glossary import GLOSSARY
from stepmine.lessons.run import Run
from stepmine.lessons.search import matches
from tests.helpers import preset_run


def found(query):
    return {lesson.id for lesson in lessons() if matches(lesson, query)}


@pytest.mark.parametrize(
    ("query", "lesson"),
    [
        ("gini", "decision-tree"),
        ("Entropy", "decision-tree"),
        ("F1", "roc"),
        ("confusion matrix", "roc"),
        ("dendrogram", "agglomerative"),
        ("dendrogram", "divisive"),
        ("kmeans", "kmeans"),
        ("naïve", "naive-bayes"),
        ("chi-square", "correlation"),
    ],
)
def test_a_term_finds_the_lesson_that_teaches_it_and_few_others(query, lesson):
    assert lesson in found(query)
    assert len(found(query)) < len(page_of()) / 4


@pytest.mark.parametrize(
    ("american", "british"),
    [
        ("regularization", "regularisation"),
        ("discretization", "discretisation"),
        ("nearest neighbors", "nearest neighbours"),
        ("color", "colour"),
        ("centers", "centres"),
        ("labeled", "labelled"),
    ],
)
def test_american_spellings_find_the_same(american, british):
    assert found(american) == found(british) != set()


def meaning(run, word):
    terms = run.described["terms"]
    return next((said for pattern, said in terms if re.fullmatch(pattern, word, re.I)), "")


def test_a_word_has_the_meaning_that_its_lesson_gives_it():
    assert "boundary" in meaning(preset_run("svm"), "margin")
    assert "vote" in meaning(preset_run("adaboost"), "Margins")
    assert not meaning(preset_run("kmeans"), "margin")


def test_a_column_s_name_is_not_taken_for_a_term():
    rows = "".join(f"{i % 7},{i % 5},{'ab'[i % 2]}\n" for i in range(12))
    file = File("shops.csv", f"Margin,size,kind\n{rows}".encode())
    run = Run.of(Experiment.of("lesson=svm&data=upload", file))
    assert not meaning(run, "margin")
    assert meaning(run, "slack")


def test_every_term_is_one_line_for_places_that_exist():
    assert max(len(term.meaning) for term in GLOSSARY) <= 100
    assert {place for term in GLOSSARY for place in term.within.split()} <= {*PAGES, *page_of()}
