import pytest

from stepmine.cli import main
from stepmine.course.lecture import SHIPPED, markdown_of, opened, slides_of
from stepmine.course.slides import page
from stepmine.data.classic import classic_file

TEXT = """\
Groups
======

## Round *groups*
What happens?
http://localhost:8501/app/clustering?lesson=kmeans&k=3&step=2
And then?

[Side by side](/compare?preset=starts)

### Words
```
# no heading
/clustering?lesson=kmeans
```
https://example.org/clustering
"""


def test_headings_start_slides_and_links_are_their_players():
    slides = slides_of(TEXT)
    assert [(s.heading, s.line) for s in slides] == [
        ("Groups", 0),
        ("Round *groups*", 6),
        ("Round *groups*", 9),
        ("Words", 0),
    ]
    assert slides[1].caption == "What happens?\nAnd then?"
    setup, step = opened(slides[1], None)
    assert (setup.settings["k"], step) == (3, 2)
    assert "# no heading" in slides[3].caption
    assert markdown_of(slides_of(saved := markdown_of(slides))) == saved


def test_a_caption_cannot_run_or_fetch_anything():
    text = "# <i>x</i></script>\n<script>alert(1)</script> ![a](http://h/a.png) [b](javascript:c)"
    made = page(slides_of(text), [""], {})
    body = made[made.index("<nav") : made.index("<main")]
    assert not any(markup in body for markup in ("<i>", "<script", "<img", 'href="javascript'))
    assert made.count("</script>") == 2


@pytest.mark.parametrize("name", SHIPPED)
def test_each_shipped_slide_with_a_player_opens_and_asks_something(name):
    played = [slide for slide in slides_of(SHIPPED[name].read_text("utf-8")) if slide.link]
    assert len(played) >= 5
    assert all(opened(slide, None) and "?" in slide.caption for slide in played)


@pytest.mark.parametrize(
    ("link", "said"),
    [
        ("/clustering?lesson=kmeans&data=flowers.csv&k=3", None),
        ("/clustering?lesson=kmeans&k=many", "line 3: k must be"),
        ("/clusters?lesson=kmeans", "line 3: There is no page"),
        ("/clustering?lesson=kmeans&step=999", "line 3: step is 999"),
        ("/clustering?lesson=kmeans&data=../outside.csv", "nor a file beside the lecture"),
    ],
)
def test_a_lecture_is_exported_with_files_beside_it_or_its_bad_line_is_named(
    link, said, tmp_path, capsys
):
    (folder := tmp_path / "week").mkdir()
    for path in (folder / "flowers.csv", tmp_path / "outside.csv"):
        path.write_bytes(classic_file("iris").data)
    (folder / "l.md").write_text(f"# One\r\n\r\n{link}\r\n", "utf-8-sig", newline="")
    status = main(["export", str(folder / "l.md"), "-o", str(tmp_path / "l.html")])
    assert (status, (tmp_path / "l.html").exists()) == ((2, False) if said else (0, True))
    assert (said or "") in capsys.readouterr().err
