import numpy as np
import pytest

from stepmine.data.drawing import points

NAMES = ["Income (k$)", "<b>x</b>", "身高 ![](http://127.0.0.1:9/x.png) %{y}", "=1+1"]
CLASSES = [">50K", "<img src=x onerror=alert(1)>"]


def nasty_csv(rows=40):
    X = np.random.default_rng(0).normal(size=(rows, 3)) + 3 * (np.arange(rows) % 2)[:, None]
    lines = [
        [f"<i>{i}</i>", *(f"{v:.2f}".replace(".", ",") for v in x), CLASSES[i % 2]]
        for i, x in enumerate(X)
    ]
    return "My survey\n\n" + "\n".join(map(";".join, [["name", *NAMES], *lines]))


def test_an_upload_follows_its_visitor_through_the_lessons_and_reaches_no_one_else(tab, new_tab):
    tab.open("clustering").upload(nasty_csv())
    tab.says("40 points")
    tab.choose("Target", "=1+1")
    tab.has(target=r"=1\+1")
    tab.says("All 3 features are used", ".sm-notes")
    for section, page, lesson in [
        ("Finding structure", "Mixtures", "em"),
        ("Finding structure", "Matrices", "vat"),
        ("Combining and judging", "Ensembles", "adaboost"),
    ]:
        tab.visit(section, page)
        if lesson == "adaboost":
            tab.locator(".st-key-control-lesson").get_by_text("AdaBoost").click()
        tab.wait_for_selector(f".stepmine-player[data-lesson={lesson}]")
        tab.has(data="upload")
        tab.says("“My survey”", ".sm-notes")
    for name in CLASSES:
        tab.says(name, ".sm-legend")
    titles = tab.locator(".sm-scene .xtitle, .sm-scene .ytitle").all_text_contents()
    assert len(set(titles) & set(NAMES)) == 2

    stranger = new_tab().open(tab.evaluate("location.href"), "[role=alert]")
    stranger.says("A link cannot carry an uploaded file")
    stranger.upload(nasty_csv(20).replace("My survey", "Theirs"))
    stranger.says("“Theirs”", ".sm-notes")
    tab.visit(None, "Data")
    tab.says("mine.csv: 40 rows, 5 columns")
    tab.says("=1+1", ".app-table")
    assert set(NAMES) <= set(tab.locator(".app-table th").all_text_contents())


@pytest.mark.parametrize(
    ("content", "cause"), [("", "The file is empty"), ("a,b\n1,x\n1,x\n1,x\n", "is constant")]
)
def test_a_bad_file_is_named_and_can_be_undone(tab, content, cause):
    tab.open("clustering?lesson=kmeans&data=iris&k=5").upload(content)
    tab.says(cause, "[role=alert]")
    tab.has(k=5)
    tab.button("Undo that change").click()
    tab.has(data="iris", k=5, step=1)


def test_the_data_page_shows_and_corrects_what_was_understood(tab):
    tab.open("data", ".app-table").get_by_text("File", exact=True).click()
    tab.get_by_text("Or paste a table").click()
    tab.locator("textarea").fill("a\tcode\n1,234\t1\n2,500\t2\n-999\t1\n3,000\t2\n")
    tab.press("Control+Enter")
    tab.says("could have a decimal mark or a thousands separator", "[role=alert]")
    tab.choose("Decimal mark", "Comma: 1.234,5")
    tab.says("−999 to 3", ".app-table")
    tab.get_by_role("textbox", name="Missing-value codes").fill("-999")
    tab.press("Enter")
    tab.says("1.234 to 3", ".app-table")
    tab.choose("Read this column", "code")
    tab.choose("Kind", "category")
    tab.says("(2 different)", ".app-table")
    tab.choose("Watch it with", "k-means")
    tab.says("Filled 1 gap", ".sm-notes")


def test_controls_whose_options_were_relabelled_change_nothing(tab):
    tab.open("density?lesson=dbscan").get_by_text("Columns, scaling and view").click()
    tab.get_by_role("combobox", name="Target").wait_for()
    tab.locator(".st-key-control-lesson button").nth(1).click()
    tab.has(lesson="mean-shift")
    tab.upload(nasty_csv())
    tab.has(data="upload")
    tab.choose("Scaling", "Min-max: 0 to 1")
    tab.has(scale="minmax", target="", data="upload")
    assert not tab.locator(".app-alert").count()


def test_scaling_is_offered_in_one_click(tab):
    tab.open("clustering?lesson=kmeans&preset=wine").says("“proline” makes up over 99%")
    tab.button("Scale the features").click()
    tab.has(scale="standard")
    tab.says("scaled to mean 0", ".sm-notes")
    tab.button("Result").click()
    tab.says("0.897", ".sm-result")
    with tab.expect_download() as download:
        tab.button("Download the rows with their result").click()
    assert (
        download.value.path()
        .read_text("utf-8-sig")
        .splitlines()[0]
        .endswith("proline,cultivar,cluster")
    )


def test_drawing_by_mouse_touch_and_keyboard(new_tab):
    tab = new_tab(has_touch=True).open("clustering?lesson=kmeans&data=blobs&k=2")
    tab.get_by_text("Draw", exact=True).click()
    pad = tab.locator(".stepmine-pad canvas")
    tab.says("8 points, no cluster")
    tab.button("Dot").click()
    tab.button("Class 3").click()
    pad.tap()
    assert points(tab.has(data__points=".{45}")["data.points"])[-1] == pytest.approx(
        (5, 5, 2), abs=0.1
    )
    tab.button("Erase").click()
    pad.click()
    tab.has(data__points=".{40}")
    tab.button("Undo").click()
    tab.has(data__points=".{45}")
    tab.button("Spray").click()
    pad.click(delay=300)
    sprayed = len(points(tab.has(data__points=".{55,}")["data.points"]))
    pad.focus()
    tab.press("ArrowUp", "Enter")
    tab.has(data__points=f".{{{5 * sprayed + 10}}}")
    new_tab().open(tab.evaluate("location.href")).says(f"{sprayed + 2} points, no cluster")


def test_a_preset_s_table_does_not_become_the_visitor_s_data(tab):
    tab.open("networks?lesson=backprop").has(data="typed")
    tab.visit("Finding structure", "Clustering")
    tab.has(lesson="kmeans", data="blobs")
    tab.get_by_text("Type", exact=True).click()
    tab.says("10 points, no cluster")


def test_the_data_outlasts_a_dropped_connection(tab):
    tab.add_init_script("""window.sockets = []; window.WebSocket = class extends WebSocket {
      constructor(...given) { super(...given); sockets.push(this); } };""")
    tab.open("clustering").upload(nasty_csv())
    tab.says("40 points")
    tab.evaluate("sockets[0].close()")
    tab.wait_until("() => sockets[1]?.readyState === 1")
    tab.button("New random seed").click()
    tab.has(seed=1, data="upload", step=1)
    tab.says("40 points")


def test_a_change_made_while_the_player_is_still_loading_gets_its_picture(tab):
    held = []
    tab.route("**/streamlit.js", lambda route: held.append(route))
    tab.goto(f"{tab.server}/clustering?lesson=kmeans&data=upload", wait_until="commit")
    tab.wait_for_selector("input[type=file]", state="attached")
    tab.upload(nasty_csv())
    tab.says("Using mine.csv")
    tab.wait_for_selector(".st-key-show", state="attached")
    held[0].continue_()
    tab.says("“My survey”", ".sm-notes")


def test_names_in_a_picture_s_labels_show_as_typed(tab):
    name = "<br>&lt;%{y}"
    rows = (f"{i + 0.5},{'ab'[i > 9]}" for i in range(20))
    tab.open("trees?lesson=decision-tree").upload("\n".join([f"{name},class", *rows]))
    tab.has(data="upload")
    tab.says("14 training", ".sm-notes")
    tab.locator(".sm-scrubber").press("End")
    tab.says(f"{name} ≤", ".sm-overlay tspan")
