import os
import re
from urllib.parse import parse_qsl, urlsplit

import pytest

from scripts.driver import LAPTOP, PLAYER, chromium, firefox, is_fault, served

FIREFOX = os.environ.get("STEPMINE_BROWSER") == "firefox"


@pytest.fixture(scope="session")
def server():
    with served() as address:
        yield address


@pytest.fixture(scope="session")
def browser(reference):
    reference("playwright.sync_api").expect.set_options(timeout=30_000)
    with (firefox if FIREFOX else chromium)() as started:
        yield started


class Tab:
    """A visitor's page, with shortcuts. Anything else is passed on to Playwright's page."""

    def __init__(self, page, server):
        self.page, self.server = page, server
        self.player = page.locator(".stepmine-player")

    def __getattr__(self, name):
        return getattr(self.page, name)

    def open(self, link, ready=PLAYER):
        self.goto(link if "://" in link else f"{self.server}/{link}")
        self.wait_for_selector(ready)
        return self

    def at(self, step):
        self.wait_for_selector(f'.stepmine-player[data-step="{step}"]')

    def press(self, *keys):
        for key in keys:
            self.keyboard.press(key)

    def write(self, text):
        """Types, with the Tab key for a tab."""
        self.press(*({"\t": "Tab", "\n": "Enter"}.get(letter, letter) for letter in text))

    def button(self, name):
        return self.get_by_role("button", name=name, exact=True)

    def says(self, text, where="[data-testid=stApp]"):
        self.locator(where).filter(has_text=text).first.wait_for()

    def has(self, **settings):
        """Waits for the address bar to hold these values; returns all that it holds."""
        for key, value in settings.items():
            check = (
                "([k, v]) => new RegExp(`^(${v})$`, 's').test(new "
                "URLSearchParams(location.search).get(k) ?? '')"
            )
            self.wait_until(check, [key.replace("__", "."), str(value)])
        return dict(parse_qsl(urlsplit(self.evaluate("location.href")).query))

    def wait_until(self, check, argument=None):
        # Playwright's own wait_for_function needs eval, which the content policy forbids.
        for _ in range(600):
            if self.evaluate(check, argument):
                return
            self.wait_for_timeout(50)
        pytest.fail(f"{check} stayed false for {argument} at {self.evaluate('location.href')}")

    def rests(self):
        """Waits until the server has nothing more to send."""
        self.wait_for_selector(
            "body:not(.app-restoring) [data-test-connection-state=CONNECTED]"
            "[data-test-script-state=notRunning]:not(:has(.app-waiting))"
        )

    def source(self, name):
        self.locator(".st-key-control-source").get_by_text(name, exact=True).click()

    def cell(self, row, column):
        """Of the typed table, whose row 0 holds the names."""
        return self.locator(".sm-sheet tr").nth(row).locator("input").nth(column)

    def paste(self, text, times=1):
        self.evaluate(
            """([text, times]) => {
              const clipboardData = new DataTransfer();
              clipboardData.setData("text/plain", text.repeat(times));
              const options = { clipboardData, bubbles: true, cancelable: true };
              document.activeElement.dispatchEvent(new ClipboardEvent("paste", options));
            }""",
            [text, times],
        )

    def ranges(self):
        return self.locator(".sm-scene .sm-chart").first.evaluate(
            "c => [...c._fullLayout.xaxis.range, ...c._fullLayout.yaxis.range]"
        )

    def pixel(self, x, y, panel="main"):
        """Where Plotly puts a point of a panel, on the screen."""
        return self.locator(".sm-scene .sm-chart").first.evaluate(
            """(c, [x, y, panel]) => {
              const n = c.layout.meta.panels[panel].axes;
              const { left, top } = c.getBoundingClientRect();
              const [xaxis, yaxis] = [c._fullLayout[`xaxis${n}`], c._fullLayout[`yaxis${n}`]];
              return [left + xaxis._offset + xaxis.l2p(x), top + yaxis._offset + yaxis.l2p(y)];
            }""",
            [float(x), float(y), panel],
        )

    def drag(self, start, end):
        self.mouse.move(*start)
        self.mouse.down()
        self.mouse.move(*end, steps=4)
        self.mouse.up()

    def choose(self, label, option, which=0):
        box = self.get_by_role("combobox", name=re.compile(re.escape(label))).nth(which)
        item = self.get_by_role("option", name=option, exact=True)
        for _ in range(20):  # the list closes if the page is still scrolling or being redrawn
            box.click()
            self.wait_for_timeout(300)
            if item.count():
                break
        item.click()

    def visit(self, section, page):
        if section:
            self.get_by_text(section, exact=True).locator("visible=true").first.click()
        self.locator("a").filter(has_text=re.compile(f"^{page}$")).locator(
            "visible=true"
        ).first.click()

    def upload(self, content, name="mine.csv"):
        file = {
            "name": name,
            "mimeType": "text/plain",
            "buffer": content if isinstance(content, bytes) else content.encode(),
        }
        if not self.locator("input[type=file]").count():
            self.source("File")
        self.locator("input[type=file]").set_input_files(file)

    def export(self, name):
        if not self.locator(".sm-popup").is_visible():
            self.button("Export").click()
        return self.saved_by(self.get_by_role("button", name=name))

    def saved_by(self, button):
        """The file that a click saves."""
        if not FIREFOX:
            with self.expect_download() as download:
                button.click()
            return download.value.path().read_bytes()
        # Its driver reports no download of a blob, so the blob is read on its way out.
        self.evaluate("""() => {
          const made = URL.createObjectURL;
          window.saved = null;
          URL.createObjectURL = (blob) => made((window.saved = blob));
        }""")
        button.click()
        self.wait_until("() => Boolean(window.saved)")
        return bytes(self.evaluate("async () => [...await window.saved.bytes()]"))


@pytest.fixture
def new_tab(browser, server):
    """Each is a separate visitor. A console error or a request to another host fails the test."""
    contexts, faults = [], []

    def make(server=server, allowed="^$", **options):
        contexts.append(browser.new_context(**{"viewport": LAPTOP} | options))
        page = contexts[-1].new_page()

        def hear(said):
            if is_fault(said) and not re.search(allowed, said.text):
                faults.append(said.text)

        page.on("console", hear)
        page.on("pageerror", lambda error: faults.append(error.stack))
        local = r"(data|blob|file):|http://(127\.0\.0\.1|class\.localhost):"
        page.on("request", lambda asked: re.match(local, asked.url) or faults.append(asked.url))
        return Tab(page, server)

    yield make
    for context in contexts:
        assert not context.pages[0].locator("[data-testid=stException]").count()
        context.close()
    assert not faults


@pytest.fixture
def tab(new_tab):
    return new_tab()
