"""Starting the app and a headless browser, for tests, benchmarks and the pictures script."""

import contextlib
import re
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).parents[1]
BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
PLAYER = ".stepmine-player[data-step]"
LAPTOP = {"width": 1366, "height": 768}


@contextlib.contextmanager
def served(*command, port=0, **options):
    """The address of a server started by `command`, in which {port} stands for a free port."""
    command = command or (
        sys.executable,
        "-m",
        "stepmine",
        "serve",
        "--no-browser",
        "--port={port}",
    )
    with socket.create_server(("127.0.0.1", port)) as probe:
        port = probe.getsockname()[1]
    options = {"cwd": ROOT, "stdout": subprocess.DEVNULL} | options
    process = subprocess.Popen([str(part).format(port=port) for part in command], **options)
    try:
        for _ in range(1200):
            with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port), 1):
                break
            if process.poll() is not None:
                raise RuntimeError("The server stopped while starting.")
            time.sleep(0.05)
        yield f"http://127.0.0.1:{port}"
    finally:
        process.kill()
        process.wait()


@contextlib.contextmanager
def chromium():
    """The browser on the PATH, or else Playwright's own."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        path = next(filter(None, map(shutil.which, BROWSERS)), None)
        browser = playwright.chromium.launch(executable_path=path)
        yield browser
        browser.close()


@contextlib.contextmanager
def firefox():
    """The one on the PATH, through WebDriver BiDi, or else Playwright's own."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        path = shutil.which("firefox-esr") or shutil.which("firefox")
        browser = playwright.firefox.launch(executable_path=path, channel=path and "moz-firefox")
        yield browser
        browser.close()


def is_fault(said):
    """Whether a console message is an error, other than Streamlit's search for its base path.

    On a deep link its front end first tries the page's own path, and is answered with a 404.
    """
    from stepmine.lessons.catalogue import PAGES, TOOLS

    search = rf"/({'|'.join([*PAGES, *TOOLS])})/_stcore/(health|host-config)$"
    searching = "status of 404" in said.text and re.search(search, said.location["url"])
    return said.type == "error" and not searching


if __name__ == "__main__":
    with (firefox if "firefox" in sys.argv else chromium)() as started:
        print(started.browser_type.name, started.version)
