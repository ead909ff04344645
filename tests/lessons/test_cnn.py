from functools import cache

import numpy as np
import pytest

from algos import BadInput
from algos.cnn import forward
from stepmine.lessons.experiment import Experiment
from tests.helpers import calculator, check_line, classic, run
from tests.screens import numbers_in, table_numbers


@cache
def preset(name):
    return run(f"lesson=cnn&preset={name}")


def wrong(name):
    return 1 - preset(name).outcome.metrics["test_accuracy"]


def table(X):
    header = ",".join([*(f"p{j}" for j in range(X.shape[1])), "label"])
    return "\n".join(
        [header, *(",".join([*map(str, row), "ab"[i % 2]]) for i, row in enumerate(X))]
    )


def test_a_few_images_teach_the_shared_filters():
    lesson = preset("works").lesson
    assert len(lesson.data.X) == 300
    assert lesson.errors[0][1] > 0.8 > 0.15 > wrong("works")
    start, end = lesson.epochs[0].network.filters, lesson.recording.result.filters
    assert start.shape == (1, 1, 8, 9)
    assert np.abs(end - start).mean() > 0.5 * np.abs(start).mean()
    assert not lesson.troubles()


def test_it_reads_over_95_percent_of_unseen_digits():
    assert len(preset("all").lesson.classes.test) == 539
    assert wrong("all") < 0.05


def test_each_small_tile_shows_its_own_filter_map_and_pooled_map():
    lesson = preset("works").lesson
    network = lesson.recording.result
    seen = forward(network, lesson.example)
    tiles = [m for m in list(lesson.frames())[-1].marks if m.get("mark") == "field"][4:]
    filters = [w.reshape(3, 3) / np.abs(w).max() for w in network.filters[0, 0]]
    maps = [m[:, :, f, 0] / seen.maps.max() for m in (seen.maps, seen.pooled) for f in range(8)]
    for tile, values in zip(tiles, filters + maps, strict=True):
        assert tile["values"][::-1] / 127 - 1 == pytest.approx(values, abs=0.005)


def test_shared_filters_find_digits_anywhere():
    assert wrong("moved") < 0.1


def test_without_sharing_there_are_64_times_the_weights_and_twice_the_errors():
    shared, own = (preset(p).lesson.recording.result.filters.size for p in ("moved", "unshared"))
    assert own == 64 * shared
    assert wrong("unshared") > 2 * wrong("moved")


def test_filters_of_one_pixel_only_guess():
    assert wrong("pixels") > 0.8


def test_constant_pixels_keep_their_place():
    lesson = preset("all").lesson
    assert len(lesson.data.names) < 64
    assert "Left out" not in str(preset("all").notes())
    digits = classic("digits")[0][:, :64].reshape(-1, 8, 8)
    assert np.array_equal(lesson.images, digits[lesson.data.train] / 16)


def test_an_upload_keeps_a_bright_constant_pixel_and_is_scaled_by_training_rows(rng):
    X = rng.uniform(0, 200, (40, 9))
    X[:, 4] = 255
    train = run("lesson=cnn&epochs=1", table(X)).lesson.data.train
    X[np.flatnonzero(~train)[0], 0] = 1000
    low = X[train].min()
    images = run("lesson=cnn&epochs=1", table(X)).lesson.images
    np.testing.assert_allclose(images, (X[train].reshape(-1, 3, 3) - low) / (255 - low))


def test_other_rows_are_images_one_pixel_high():
    done = run("lesson=cnn&data=wine")
    assert done.lesson.images.shape[1:] == (1, 13)
    assert any("1 × 13" in note for note in done.summary()["notes"])
    assert done.outcome.metrics["test_accuracy"] > 0.9


def test_a_column_in_large_units_does_not_drown_the_other_pixels(rng):
    X = rng.normal(size=(300, 4)) * [1, 1, 1, 1e6]
    X[::2, 0] += 6
    done = run("lesson=cnn", table(X))
    assert np.array_equal(np.ptp(done.lesson.images, axis=0), np.ones((2, 2)))
    assert done.outcome.metrics["test_accuracy"] > 0.9


def test_it_samples_many_rows_and_refuses_large_images(rng):
    lesson = Experiment.of("lesson=cnn&data=moons&rows=12000").prepared()
    assert "Using a random 10,000 of the 12,000 rows." in lesson.data.notes
    assert np.corrcoef(lesson.classes.data.X[:, 0], lesson.data.X[:, 0])[0, 1] > 1 - 1e-12
    with pytest.raises(BadInput, match="1,024 pixels"):
        run("lesson=cnn", table(rng.random((6, 33 * 33))))


@pytest.mark.parametrize(("name", "W"), [("works", 6), ("unshared", 8)])
def test_a_followed_cell_adds_up_to_its_own_value(name, W):
    done = preset(name)
    workings = done.workings(2 * W * W + 3 * W + 4 + 1)
    assert workings[-1].title == "filter 3, row 4, column 5"
    for line in {line for working in workings for line in working.lines}:
        check_line(line)
    z = forward(done.lesson.recording.result, done.lesson.example).sums[3, 4, 2, 0]
    assert calculator(workings[-1].lines[-2].expression) == pytest.approx(z, abs=0.005)


def test_the_example_changes_no_result():
    assert run("lesson=cnn&data=digits&example=7").summary() == preset("all").summary()
    with pytest.raises(BadInput, match="45 test rows"):
        run("lesson=cnn&data=iris&example=46")


def test_the_scores_can_be_worked_out_from_the_result_tab():
    lesson = run("lesson=cnn&data=digits&images=100&filters=2&epochs=1").lesson
    filters, dense = lesson.fitted(lesson.recording.steps[-1])
    image, numbers, pooled = lesson.example.reshape(8, 8), table_numbers(filters), []
    for name, *_ in dense[1:-1]:
        f, row, column = (int(number) - 1 for number in numbers_in([name]))
        corners = [(2 * row + i, 2 * column + j) for i in (0, 1) for j in (0, 1)]
        sums = [np.append(image[r : r + 3, c : c + 3], 1) @ numbers[:, f] for r, c in corners]
        pooled.append(max(0, *sums))
    scores = lesson.recording.result.scores(lesson.example)[0]
    assert np.array([*pooled, 1]) @ table_numbers(dense) == pytest.approx(scores, abs=0.001)
