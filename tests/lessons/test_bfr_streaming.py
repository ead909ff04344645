"""`stepmine run bfr` on small files, with the limits lowered so that they are streamed."""

import io
import json
import tracemalloc

import numpy as np
import pytest

from stepmine.cli import main
from stepmine.data import stream
from stepmine.lessons.experiment import Experiment
from stepmine.runs.streaming import streamed
from tests.helpers import clumps

X, Y = clumps(3, n=900)
ROWS = [f"{a:.4f},{b:.4f}" for a, b in X]


@pytest.fixture
def command(tmp_path, capsys, monkeypatch):
    """Runs on a file's content; gives the summary, or None if refused, and standard error."""
    monkeypatch.setattr(stream, "BLOCK", 4000)

    def call(content, *more, limit=1000):
        monkeypatch.setattr(stream, "MAX_BYTES", limit)
        path = tmp_path / "big.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        status = main(["run", "bfr", "--data", str(path), "--json", "--set", "chunk=100", *more])
        out, err = capsys.readouterr()
        assert status == (0 if out else 2)
        return json.loads(out) if out else None, err

    return call


def text(*lines):
    return "\n".join(lines) + "\n"


FILES = {
    "plain": text("x,y", *ROWS),
    "no header or last line break": "\n".join(ROWS),
    "decimal commas": text("x;y", *(r.replace(",", ";").replace(".", ",") for r in ROWS)),
    "utf-16 with tabs": text("x,y", *ROWS)
    .replace(",", "\t")
    .replace("\n", "\r\n")
    .encode("utf-16"),
    "byte-order mark": text("x,y", *ROWS).encode("utf-8-sig"),
    "cp1252": text("größe,länge", *ROWS).encode("cp1252"),
    "spaces": text("x y", *("  " + r.replace(",", "   ") for r in ROWS)),
    "an id and an empty column": text("id,,x,y", *(f"{i},,{r}" for i, r in enumerate(ROWS))),
    "cells that span lines": text("x,y,note", *(f'{r},"a\nb, c\nd"' for r in ROWS)),
    "clutter": text(
        "Survey", "", "x,y", *ROWS[:500], "", "# part two", "x,y", *ROWS[500:], "Total,9"
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_a_stream_gives_what_reading_the_whole_file_gives(command, name):
    whole, quiet = command(FILES[name], limit=10**6)
    streamed, bar = command(FILES[name])
    assert "labels" not in streamed
    assert quiet == ""
    assert bar.endswith("100%  900 rows\n")
    assert bar.count("\r") > 1
    del whole["metrics"]["silhouette"]  # needs the labels, which a stream does not keep
    for key in ("rows", "steps", "metrics"):
        assert streamed[key] == whole[key]
    assert [c["rows"] for c in streamed["clusters"]] == np.bincount(whole["labels"]).tolist()


def test_the_row_limit_starts_a_stream_too(command, monkeypatch):
    monkeypatch.setattr(stream, "MAX_ROWS", 900)
    assert "labels" in command(FILES["plain"], limit=10**6)[0]
    assert "labels" not in command(text("x,y", *ROWS, "1,1"), limit=10**6)[0]


def test_target_and_features_choose_the_columns(command):
    content = text("x,y,class", *(f"{r},{c}" for r, c in zip(ROWS, Y, strict=True)))
    assert command(content, "--target", "class")[0]["features"] == ["x", "y"]
    assert command(content, "--features", "Y")[0]["features"] == ["y"]


def test_late_gaps_are_filled_or_dropped_and_counted(command):
    content = text("x,y", *ROWS, "1,", "oops,2", *ROWS)
    filled, dropped = command(content)[0], command(content, "--set", "gaps=drop")[0]
    assert (filled["rows"], dropped["rows"]) == (1802, 1800)
    assert "Filled 2 gaps" in " ".join(filled["notes"])
    assert "line 903: “oops”" in " ".join(filled["notes"])


def test_a_column_that_is_constant_at_first_is_kept(command):
    summary, _ = command(text("x,y,z", *(f"{r},{z}" for z in (0, 50, 100) for r in ROWS)))
    assert sorted(c["centroid"][2] for c in summary["clusters"]) == [0, 50, 100]
    assert "sorted" in " ".join(summary["notes"])


@pytest.mark.parametrize(
    ("content", "more", "message"),
    [
        (FILES["plain"], ["-o", "labels.csv"], "keeps no labels"),
        (FILES["plain"], ["--set", "bins=x:3"], "Bins cannot"),
        (FILES["plain"], ["--set", "chunk=200000"], "chunk may be at most"),
        (json.dumps([{"x": i} for i in range(900)]), [], "save this large file as CSV"),
        (b"PK\x03\x04" + bytes(2000), [], "save this large file as CSV"),
        (text("x,y,c", *(r + ",a" for r in ROWS)), ["--features", "x,c"], "Only numbers"),
        (text("x,y", *ROWS, "1,2,3", *ROWS), [], "Line 902 has more cells"),
        (text("x,y", *ROWS, "1,1e200", *ROWS), [], "beyond ±1e100"),
        (text("x,y", *ROWS, *["1,red"] * 2000), [], "“y” stops holding numbers"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_what_cannot_be_streamed_is_refused_on_a_line_of_its_own(command, content, more, message):
    summary, err = command(content, *more)
    assert summary is None
    assert err.splitlines()[-1].startswith("stepmine: ")
    assert message in err


def test_memory_does_not_grow_with_the_rows(tmp_path):
    settings = Experiment.of("lesson=bfr&data=upload&chunk=2000").settings
    peaks = []
    for copies in (5, 15, 60):
        (tmp_path / "big.csv").write_text(text("x,y", *ROWS * copies))
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(stream, "BLOCK", 30_000)
            tracemalloc.start()
            assert streamed(tmp_path / "big.csv", settings, io.StringIO())["rows"] == 900 * copies
            peaks.append(tracemalloc.get_traced_memory()[1])
            tracemalloc.stop()
    assert peaks[2] < 1.3 * peaks[1]
