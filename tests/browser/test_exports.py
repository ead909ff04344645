"""Pictures that are large or crowded, and exports that fail."""

import io
from itertools import combinations

import pytest
from PIL import Image

KMEANS = "clustering?lesson=kmeans&preset=works"
TEXTS = """() => [...document.querySelectorAll(":root > svg > text")].map((text) => {
  const { left, right, top, bottom } = text.getBoundingClientRect();
  return { words: text.textContent, left, right, top, bottom };
})"""


def test_four_panes_words_are_whole_and_clear_of_each_other(tab, tmp_path):
    tab.open("compare?preset=ensembles&step=60")
    titles = tab.locator(".sm-title").all_text_contents()
    (tmp_path / "panes.svg").write_bytes(drawing := tab.export("SVG"))
    width, height = Image.open(io.BytesIO(tab.export("PNG"))).size
    assert f'viewBox="0 0 {width // 2} {height // 2}"'.encode() in drawing
    tab.goto((tmp_path / "panes.svg").as_uri())
    texts = tab.evaluate(TEXTS)
    assert all(title in " ".join(text["words"] for text in texts) for title in titles)
    for text in texts:
        assert text["left"] // (width / 8) == text["right"] // (width / 8), text
        assert text["bottom"] < height / 2
    for a, b in combinations(texts, 2):
        across = a["left"] < b["right"] and b["left"] < a["right"]
        assert not (across and a["top"] < b["bottom"] and b["top"] < a["bottom"]), (a, b)


@pytest.mark.thorough
def test_a_gif_too_large_for_one_message_comes_whole(new_tab):
    tab = new_tab(viewport={"width": 1920, "height": 1080})
    sent = []
    tab.on("websocket", lambda line: line.on("framesent", lambda data: sent.append(len(data))))
    tab.set_default_timeout(120_000)
    tab.open("clustering?lesson=segmentation&data=coffee&k=12").button("Export").click()
    tab.get_by_label("to", exact=True).fill("36")
    film = Image.open(io.BytesIO(tab.export("GIF")))
    assert film.n_frames == 36
    assert film.width == round(tab.locator(".sm-scene").bounding_box()["width"])
    assert max(sent) < 8e6 < sum(sent)


def test_a_failed_export_says_so_and_the_next_one_works(tab):
    tab.open(KMEANS)
    for name, method, spoilt in (
        ("This step as PNG", "toBlob", "(give) => give(null)"),  # as when the canvas is too large
        ("GIF", "toDataURL", "() => 'data:,'"),
    ):
        canvas = f"HTMLCanvasElement.prototype.{method}"
        tab.evaluate(f"() => {{ window.sound = {canvas}; {canvas} = {spoilt}; }}")
        tab.button("Export").click()
        tab.button(name).click()
        tab.says("The export failed.", ".sm-popup")
        tab.evaluate(f"() => {{ {canvas} = window.sound; }}")
        tab.press("Escape")
        assert Image.open(io.BytesIO(tab.export(name))).width > 500
        tab.press("Escape")
