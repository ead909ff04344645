import json
import socket

import pytest

from stepmine.cli import main
from stepmine.data.files import File
from stepmine.lessons.catalogue import page_of
from stepmine.lessons.experiment import Experiment
from stepmine.runs.comparison import Comparison
from stepmine.runs.saved import save
from tests.helpers import run

TABLE = "Survey\n\nid;x;y;Kind\n1;1,5;1;a\n2;1,0;?;a\n3;8,0;9;b\n4;9,5;8;b\n"


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.csv").write_text(TABLE)

    def call(line):
        status, (out, err) = main(line.split()), capsys.readouterr()
        return status, json.loads(out) if "--json" in line and out else out, err

    return call


def test_list(command):
    status, lessons, _ = command("list --json")
    assert (status, {lesson["id"]: lesson["page"] for lesson in lessons}) == (0, page_of())
    assert list(lessons[0]) == ["id", "page", "title", "presets", "parameters"]
    assert lessons[0]["parameters"]["k"]["default"] == 3
    assert "presets: works, bad-start" in command("list")[1]


def test_inspect(command):
    _, found, _ = command("inspect mine.csv --json")
    assert found["rows"] == 4
    assert [tuple(column.values()) for column in found["columns"]] == [
        ("id", "id", 0, None),
        ("x", "number", 0, 5),
        ("y", "number", 1, 6),
        ("Kind", "category", 0, None),
    ]
    assert "“Survey”" in " ".join(found["notes"])
    assert "y: number, 2 missing, mean 4.5" in command("inspect mine.csv --set data.missing=9")[1]


def test_run(command, tmp_path):
    status, found, _ = command(
        "run kmeans --data mine.csv --target kind --features x --set centroids=0;10 --json "
        "-o out.csv"
    )
    assert list(found) == ["lesson", "rows", "steps", "converged", "metrics", "labels", "notes"]
    assert (status, found["rows"], found["steps"], found["labels"]) == (0, 4, 4, [0, 0, 1, 1])
    assert found["metrics"] == {"sse": 1.25, "adjusted_rand": 1}
    assert (tmp_path / "out.csv").read_text("utf-8-sig").splitlines()[-1] == "4;9,5;8;b;B"
    assert "sse: 78.851441" in command("run kmeans --preset iris")[1]


def test_the_command_line_runs_what_the_link_and_the_saved_file_do(command, tmp_path):
    linked = run("lesson=em&data=moons&rows=90&k=2&seed=4")
    (tmp_path / "saved.json").write_bytes(save(linked.experiment))
    assert (
        command("run em --data moons --seed 4 --set rows=90 --set k=2 --json")[1]
        == linked.summary()
    )
    assert command("run saved.json --json")[1] == linked.summary()


@pytest.mark.parametrize(
    "line",
    [
        "export em --set follow=3",
        "export compare --preset depth",
        "worksheet vat --variants 2",
        "worksheet kmeans --data mine.csv --set k=2",
    ],
)
def test_commands_that_write_a_page(command, tmp_path, line):
    assert command(f"{line} -o out.html")[0] == 0
    assert (tmp_path / "out.html").read_text("utf-8").startswith("<!doctype html>")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("run kmeens", "no lesson “kmeens”"),
        ("run kmeans --data nowhere.csv", "neither a file nor one of blobs"),
        pytest.param("run kmeans --data " + "x" * 300, "neither a file", id="long name"),
        ("worksheet kmeans --features nope -o x.html", "no column “nope”"),
        ("run kmeans --data .", "Cannot open"),
        ("run kmeans --preset nope", "preset must be one of works"),
        ("run kmeans --set k", "NAME=VALUE"),
        ("run kmeans --set k=0", "k must be"),
        ("run kmeans --set kk=3", "“kk” is not a setting"),
        ("run kmeans --data mine.csv --set k=9", "only 4 distinct rows"),
        ("run kmeans --data mine.csv -o mine.csv", "overwrite the input"),
        ("run kmeans --set edits=99:A:1,1", "step 99"),
        ("export em --set step=999 -o x.html", "step is 999"),
        ("export em -o no/such/folder.html", "Cannot write"),
        ("export em", "--output"),
        ("serve --port 70000", "--port must be"),
        ("frobnicate", "invalid choice"),
    ],
)
def test_bad_input_exits_2_with_one_line(command, line, cause):
    status, out, err = command(line)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_options_that_a_saved_file_cannot_take_are_refused(command, tmp_path):
    (tmp_path / "one.JSON").write_bytes(save(Experiment.of("lesson=kmeans")))
    (tmp_path / "two.json").write_bytes(save(Comparison.parse({})[0]))
    assert "takes no preset" in command("run one.JSON --preset iris")[2]
    assert "“k” is not a setting" in command("export two.json --set k=2 -o out.html")[2]
    assert command("export two.json --set a.k=2 -o out.html")[0] == 0


def test_a_saved_file_with_too_many_rows_is_refused_and_not_streamed(command, tmp_path):
    file = File("long.csv", b"a,b,c,d\n" + b"1,2,3,4\n" * 1_002_000)
    (tmp_path / "long.json").write_bytes(save(Experiment.of("lesson=bfr&data=upload", file)))
    assert "limit of 1,000,000 rows" in command("run long.json")[2]


def test_a_busy_port_is_named(command):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        assert f"port {port}" in command(f"serve --port {port}")[2]
