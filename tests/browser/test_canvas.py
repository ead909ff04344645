"""The canvas under a chart."""

import io

import numpy as np
from PIL import Image

from viz import theme

# As Firefox answers under privacy.resistFingerprinting.
NOISE = """for (const kind of [CanvasRenderingContext2D, OffscreenCanvasRenderingContext2D]) {
  kind.prototype.getImageData = (x, y, width, height) =>
    new ImageData(new Uint8ClampedArray(4 * width * height).map(() => 256 * Math.random()), width);
}"""


def test_the_picture_is_the_same_in_a_browser_that_will_not_read_a_canvas(new_tab):
    pictures = []
    for script in ("", NOISE):
        tab = new_tab(reduced_motion="reduce")
        tab.add_init_script(script)
        tab.open("clustering?lesson=kmeans&preset=works&step=3").rests()
        shot = tab.locator(".sm-scene").screenshot()
        pictures.append(np.array(Image.open(io.BytesIO(shot)).convert("RGB"), int))
    assert np.array_equal(*pictures)
    for group in range(3):
        assert (np.abs(pictures[1] - theme.rgb(theme.colour(group))).max(axis=2) < 45).sum() > 1500
