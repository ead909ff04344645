"""Every preset says what its transcript says. `python -m scripts.transcripts` rewrites them."""

import difflib
from dataclasses import replace

import numpy as np
import pytest

from scripts.transcripts import FOLDER, NUMBER, path_of, transcript
from stepmine.lessons.catalogue import lesson_named, page_of
from stepmine.lessons.run import Run
from stepmine.lessons.suiting import dataset
from tests.helpers import PRESETS, preset_run


def alike(one, other):
    """Another processor may round a decimal's last digit the other way; nothing else may differ."""
    if NUMBER.sub("#", one) != NUMBER.sub("#", other):
        return False
    return all(map(same_number, NUMBER.findall(one), NUMBER.findall(other)))


def same_number(*texts):
    if len(set(texts)) == 1:  # also a colour such as #9e4923, which is too large for a float
        return True
    spelt = [text.replace(",", "").replace("−", "-") for text in texts]
    parts = [text.partition("e") for text in spelt]
    unit = min(10.0 ** (int(e or 0) - len(digits.partition(".")[2])) for digits, _, e in parts)
    a, b = map(float, spelt)
    return a == b or ("." in "".join(spelt) and abs(a - b) <= min(1.001 * unit, 0.002 * abs(a)))


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        ("17 rows: it falls to 902.91.", True),
        ("17 rows: it falls to 902.9.", True),
        ("17 rows: it falls to 902.93.", False),
        ("18 rows: it falls to 902.91.", False),
        ("17 rows: it falls to −902.91.", False),
        ("17 rows: it rises to 902.91.", False),
    ],
)
def test_only_a_last_decimal_may_differ(other, expected):
    assert alike("17 rows: it falls to 902.91.", other) is expected


@pytest.mark.parametrize("name", page_of())
def test_the_lesson_says_what_its_transcript_says(name):
    kept, now = path_of(name).read_text("utf-8").splitlines(), transcript(name).splitlines()
    if len(kept) != len(now) or not all(map(alike, kept, now)):
        changes = list(difflib.unified_diff(kept, now, "kept", "now", lineterm="", n=1))
        advice = f"If that is meant and true, run python -m scripts.transcripts {name}"
        pytest.fail("\n".join([*changes[:60], advice]), pytrace=False)


def test_every_transcript_has_a_lesson():
    assert {path.stem for path in FOLDER.iterdir()} == set(page_of())


@pytest.mark.parametrize(
    ("name", "preset"), [(n, p) for n, p in PRESETS if lesson_named(n).text.presets[p].steady_until]
)
def test_a_transcript_is_cut_short_only_if_rounding_decides_the_rest(name, preset, monkeypatch):
    first, steady = preset_run(name, preset), lesson_named(name).text.presets[preset].steady_until
    data = dataset(lesson_named(name), first.experiment.settings, None)
    # Another processor rounds t-SNE differently in every round, which one tiny nudge understates.
    size = 1e-6 if name == "tsne" else 2e-16
    nudged = replace(data, X=data.X * np.random.default_rng(0).normal(1, size, data.X.shape))
    monkeypatch.setattr("stepmine.lessons.experiment.dataset", lambda *_: nudged)
    frames = zip(first.draw(), Run.of(first.experiment).draw(), strict=True)
    agree = [alike(one.sentence, other.sentence) for one, other in frames]
    assert all(agree[:steady])
    assert not all(agree)
