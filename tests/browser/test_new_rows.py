"""The Result tab's confusion matrix, and a second file from upload to download."""

import io

import pandas as pd
import pytest

from stepmine.data.files import File

LDA = "classifiers?lesson=lda&data=iris"
NEW = (
    b"Petal Width,petal length,sepal width,sepal length,<b>\n0.2,1.4,3.5,5.1,=1+1\n2.3,6,3,7.1,b\n"
)
PICTURE = "() => document.querySelector('.sm-scene canvas').toDataURL()"
# As when a control changes just after an upload, the request that names the file is sent again.
ECHO = """
const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (data) {
  send.call(this, data);
  if (!/second-[^]*new.csv/.test(new TextDecoder().decode(data))) return;
  const copy = data.slice();
  setTimeout(() => { send.call(this, copy); window.echoed = true; }, 60);
};"""


def give(tab, content):
    file = {"name": "new.csv", "mimeType": "text/plain", "buffer": content}
    tab.locator("input[type=file]").set_input_files(file)


def test_a_second_file_is_predicted_explained_kept_and_private(new_tab):
    tab = new_tab().open(LDA)
    tab.get_by_text("Predict new rows", exact=True).click()
    give(tab, NEW)
    tab.locator(".sm-predictions").get_by_role("button", name="row 2").click()
    tab.says("new case at (7.1, 3, 6, 2.3)", ".sm-follow")
    tab.says("virginica", ".sm-working .sm-strong")
    tab.rests()
    give(tab, b"petal width\n1\n")
    tab.says("needs “sepal length”, “sepal width” and “petal length”", "[role=alert]")

    tab.reload()
    tab.player.wait_for()
    tab.rests()
    tab.button("Result").click()
    with tab.expect_download() as download:
        tab.button("Download them with their predictions").click()
    saved = pd.read_csv(io.BytesIO(download.value.path().read_bytes()))
    assert saved.prediction.tolist() == ["setosa", "virginica"]
    assert saved["<b>"].tolist() == ["'=1+1", "b"]

    other = new_tab().open(tab.evaluate("location.href"))
    other.button("Result").click()
    other.says("Bring a second file", ".sm-predictions")

    tab.get_by_text("Predict new rows", exact=True).first.click()
    tab.button("Remove new.csv").click()
    tab.says("Bring a second file", ".sm-predictions")
    gone = "(file) => !Object.keys(sessionStorage).some((key) => key.endsWith(file))"
    tab.wait_until(gone, File("", NEW).fingerprint)


@pytest.mark.parametrize("rows", [1, 400_000])
def test_a_file_arrives_though_a_rerun_overtakes_its_reading(tab, rows):
    tab.add_init_script(ECHO)
    tab.open(LDA).get_by_text("Predict new rows", exact=True).click()
    give(tab, NEW + b"0.2,1.4,3.5,5.1,a\n" * rows)
    tab.wait_until("() => window.echoed")
    tab.rests()
    tab.says("The Result tab has the predictions for new.csv")


def test_a_cell_of_the_confusion_matrix_rings_its_rows(tab):
    tab.open(LDA + "&step=5").rests()
    tab.button("Result").click()
    cell = tab.locator(".sm-judge button").first
    cell.click()
    tab.says("True class “setosa”, predicted “setosa”: 15 rows.", ".sm-detail")
    tab.wait_for_timeout(200)
    ringed = tab.evaluate(PICTURE)
    assert "Not in the picture" not in tab.locator(".sm-detail").inner_text()
    cell.press("Enter")
    tab.wait_until(f"(ringed) => ({PICTURE})() !== ringed", ringed)
    cell.click()
    row = tab.locator(".sm-detail button").first
    row.click()
    tab.has(follow=row.inner_text())
