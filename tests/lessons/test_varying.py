import pytest

from algos import BadInput
from stepmine.lessons.catalogue import lesson_named
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.varying import variants
from stepmine.runs.show import screen
from tests.helpers import LESSONS


@pytest.mark.parametrize("name", LESSONS)
def test_each_lesson_has_a_main_setting_whose_values_differ(name):
    found = variants(Experiment.of({"lesson": name, "vary": lesson_named(name).text.vary}))
    assert len({variant.experiment.digest() for variant in found}) == len(found) > 1


@pytest.mark.parametrize(
    ("link", "said"),
    [
        ("vary=k:1,2,3,4,5,6;seed:1,2,3,4,5", "asks for 30 runs"),
        ("vary=depth:1,2", "vary names “depth”"),
        ("vary=k:two", "In vary, k must be a whole number"),
        ("vary=k:3&k=3", "another value"),
        ("vary=k:2;seed:1;rows:20", "one or two settings"),
        (
            "vary=seed:1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20&rows=100000",
            "limit is 50 MB",
        ),
    ],
)
def test_what_cannot_be_varied_is_refused(link, said):
    with pytest.raises(BadInput, match=said):
        screen(Experiment.of(f"lesson=kmeans&{link}"))
