import io
import struct
import zlib

import numpy as np
import pytest
from PIL import Image, ImageCms, ImageFile
from scipy.stats import multivariate_normal

from algos import BadInput
from stepmine.data.files import File, read
from stepmine.data.photos import photo_in
from stepmine.lessons.clustering.segmentation.byte_grids import coded
from stepmine.runs.show import show
from tests.helpers import check_line, run
from tests.lessons.clusterings import numbers

RED, BLUE = (220, 30, 30), (30, 30, 220)


def preset(name, more=""):
    return run(f"lesson=segmentation&preset={name}{more}")


def saved(image, kind="PNG", **options):
    stream = io.BytesIO()
    image.save(stream, kind, **options)
    return stream.getvalue()


def flag(width=60, height=40):
    """Red on the left and blue on the right."""
    image = Image.new("RGB", (width, height), BLUE)
    image.paste(RED, (0, 0, width // 2, height))
    return image


def opened(data):
    table = read(File("photo", data))
    return photo_in(table).content.pixels, " ".join(table.notes)


def test_colour_alone_copies_well_and_position_makes_regions():
    colours, regions = (preset(name).outcome.metrics for name in ("works", "regions"))
    assert colours["pieces"] > 1000
    assert colours["colour_error"] < 16
    assert regions["pieces"] < colours["pieces"] / 5
    assert regions["colour_error"] > 1.5 * colours["colour_error"]


def test_too_much_position_gives_the_tiles_that_place_alone_would():
    done = preset("tiles")
    lesson = done.lesson
    result = lesson.recording.result
    by_place = ((result.X[:, None, 3:] - result.centres[:, 3:]) ** 2).sum(axis=2).argmin(axis=1)
    assert (by_place == lesson.labels).mean() > 0.98
    assert len(set(saucer(done))) >= 3


def test_superpixels_leave_far_fewer_pieces():
    done, plain = preset("superpixels"), preset("superpixels", "&superpixels=0")
    assert done.outcome.metrics["pieces"] < 30
    assert plain.outcome.metrics["pieces"] > 1000


def test_the_lesson_leaves_its_data_as_it_was():
    done = preset("mean-shift")
    assert done.lesson.data.notes == run("lesson=segmentation&k=1").lesson.data.notes == []


def test_a_pixels_cluster_follows_from_the_listed_normals():
    lesson = preset("em").lesson
    _, centres, weights, *covariances = map(numbers, lesson.fitted(lesson.recording.steps[-1]))
    pixels = lesson.photo.reshape(-1, 3)[::97]
    normals = zip(weights[0], centres.T, covariances, strict=True)
    joint = [w * multivariate_normal(mean, spread).pdf(pixels) for w, mean, spread in normals]
    assert np.argmax(joint, axis=0).tolist() == lesson.labels[::97].tolist()


def saucer(done):
    """The commonest cluster in three lit parts of the saucer, and in its shade."""
    labels = done.outcome.labels.reshape(160, 240)
    places = ((85, 45), (120, 150), (90, 180), (125, 110))
    return [np.bincount(labels[y : y + 6, x : x + 6].ravel()).argmax() for y, x in places]


def test_em_keeps_the_lit_and_shaded_saucer_together_and_kmeans_does_not():
    done = preset("em")
    assert len(set(saucer(done))) == 1
    assert len(set(saucer(preset("em", "&method=kmeans")))) > 1
    widths = np.sqrt(np.linalg.eigvalsh(done.lesson.recording.result.mixture.covariances))
    assert (widths[:, -1] > 3 * widths[:, 0]).all()


def test_a_wider_window_finds_fewer_colours():
    narrow, wide = preset("mean-shift"), preset("mean-shift", "&bandwidth=25")
    assert wide.outcome.metrics["clusters"] < narrow.outcome.metrics["clusters"]
    assert any("sample of 4,000" in note for note in narrow.summary()["notes"])


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP"])
def test_the_rotation_tag_is_obeyed(kind):
    tags = Image.Exif()
    tags[274] = 6  # a quarter turn clockwise, which takes the left side to the top
    photo, notes = opened(saved(flag(900, 600), kind, exif=tags))
    assert photo.shape == (240, 160, 3)
    assert photo[10, 80] == pytest.approx(RED, abs=6)
    assert photo[-10, 80] == pytest.approx(BLUE, abs=6)
    assert "turned upright" in notes
    assert "from 600 × 900 to 160 × 240" in notes


@pytest.mark.parametrize(("mode", "kind"), [("RGBA", "PNG"), ("RGBA", "WEBP"), ("LA", "PNG")])
def test_transparency_is_laid_on_white(mode, kind):
    image = Image.new("RGBA", (40, 20), (0, 0, 0, 0))
    image.paste((0, 0, 0, 255), (0, 0, 20, 20))
    photo, notes = opened(saved(image.convert(mode), kind))
    assert (photo[5, 5].max(), photo[5, 35].min()) == (0, 255)
    assert "laid on white" in notes


@pytest.mark.parametrize(
    ("image", "kind", "options"),
    [
        (Image.new("L", (9, 9), 100), "JPEG", {}),
        (Image.new("I;16", (9, 9), 100 * 257), "PNG", {}),
        (Image.new("L", (9, 9), 100).convert("P"), "PNG", {}),
        (Image.new("CMYK", (9, 9), (155, 155, 155, 0)), "JPEG", {}),
        (Image.new("RGB", (9, 9), (100, 100, 100)), "JPEG", {"icc_profile": b"broken"}),
        (
            Image.new("RGB", (9, 9), (100, 100, 100)),
            "JPEG",
            {"icc_profile": ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()},
        ),
    ],
)
def test_every_way_to_save_a_grey_gives_that_grey(image, kind, options):
    assert opened(saved(image, kind, **options))[0] == pytest.approx(100, abs=1)


def test_fifty_megapixels_are_scaled_down():
    photo, notes = opened(saved(Image.new("L", (8192, 6144), 90), "JPEG"))
    assert photo.shape == (170, 226, 3)
    assert "from 8,192 × 6,144" in notes


@pytest.mark.parametrize("side", [7200, 10_000, 60_000])
def test_a_larger_photo_is_refused_before_it_is_decoded(side, monkeypatch):
    small = saved(flag())
    header = b"IHDR" + struct.pack(">II", side, side) + small[24:29]
    large = small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:]
    monkeypatch.setattr(ImageFile.ImageFile, "load", lambda _: pytest.fail("decoded"))
    with pytest.raises(BadInput, match="50 megapixels"):
        opened(large)


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP"])
def test_a_file_that_is_cut_short_is_named(kind, rng):
    data = saved(Image.fromarray(rng.integers(256, size=(50, 50, 3), dtype=np.uint8)), kind)
    for length in (20, len(data) // 2):
        with pytest.raises(BadInput, match="damaged"):
            opened(data[:length])


def test_other_formats_and_other_data_get_a_clear_message():
    with pytest.raises(BadInput, match="save it as PNG"):
        opened(saved(flag(), "GIF"))
    with pytest.raises(BadInput, match="needs a photo"):
        run("lesson=segmentation&data=iris")
    with pytest.raises(BadInput, match="the data is a photo"):
        run("lesson=coclustering&data=cat")


def test_other_lessons_get_a_table_of_pixels():
    done = run("lesson=kmeans&k=2&features=red,green,blue", saved(flag()))
    assert done.outcome.metrics["sse"] == 0
    assert any("Each row is a pixel" in note for note in done.summary()["notes"])


@pytest.mark.parametrize("method", ["kmeans", "em", "mean-shift"])
@pytest.mark.parametrize("more", ["", "&space=lab&position=1", "&space=lab&superpixels=25"])
def test_plain_grey_and_tiny_pictures_draw(method, more):
    grey = Image.linear_gradient("L").resize((20, 30))
    for image in (flag(), grey, flag(2, 1), flag(300, 2)):
        done = run(f"lesson=segmentation&method={method}{more}", saved(image), max_steps=12)
        assert len(done.described["frames"]) == len(done.lesson.recording.steps)
        assert len(done.outcome.labels) == image.width * image.height
        for working in done.workings(2):
            for line in working.lines:
                check_line(line)


def test_k_is_lowered_to_the_number_of_colours_and_says_so():
    done = run("lesson=segmentation&k=5", saved(flag()))
    assert (done.outcome.metrics["colour_error"], done.outcome.metrics["pieces"]) == (0, 2)
    assert "k is lowered to 2" in done.summary()["notes"][-1]


@pytest.mark.parametrize("name", ["works", "superpixels", "mean-shift"])
def test_every_step_is_painted_with_its_own_clusters_colours(name):
    lesson = preset(name).lesson
    canvas, painted = lesson.canvas, 0
    for step, frame in zip(lesson.recording.steps, lesson.frames(), strict=True):
        state, field = step.state, frame.marks[len(canvas.fixed)]
        if "colors" in field:
            expected = canvas.palette(state.centres)[state.labels[state.point]]
            assert (field["colors"][field["values"].ravel(), :3] == expected).all()
            painted += 1
    assert painted


def test_labellings_with_too_many_histories_for_a_byte_take_several_grids():
    labellings = list(np.random.default_rng(0).integers(6, size=(7, 50, 60)))
    found = coded(labellings)
    assert len({id(code.grid) for code in found}) == 3  # 6³ fit in a byte, and 6⁴ do not
    assert np.array_equal([code.clusters[code.grid] for code in found], labellings)


def test_a_long_run_is_sent_in_under_a_megabyte():
    done = preset("works", "&seed=2")
    assert len(done.lesson.recording.steps) > 40
    assert len(show(done.experiment, [done])) < 1e6
