"""Starting the app's server, and a browser on it."""

import os
import socket
import threading
import time
import webbrowser
from pathlib import Path

from streamlit import net_util
from streamlit.web import cli

from algos import BadInput

LOOPBACK = ("127.0.0.1", "localhost", "::1")
EVERYWHERE = ("0.0.0.0", "::")


def launch(host: str, port: int | None, browser: bool) -> None:
    package = Path(__file__).parent
    app = next(
        path for path in (package / "site/app.py", package.parent / "app.py") if path.exists()
    )
    port = free_port(host, port)
    local = "127.0.0.1" if host in EVERYWHERE else host
    options = {"server.address": host, "server.port": port, "browser.serverAddress": local}
    if host not in LOOPBACK:
        public = net_util.get_internal_ip() if host in EVERYWHERE else host
        print(f"Give the class this address: {address(public or local, port)}", flush=True)
    if browser:
        threading.Thread(target=open_when_ready, args=(local, port), daemon=True).start()
    # Through Streamlit's command line, because App.run() would not find the config file.
    cli.main(["run", str(app), *(f"--{name}={value}" for name, value in options.items())])


def address(host: str, port: int) -> str:
    under = os.environ.get("STREAMLIT_SERVER_BASE_URL_PATH", "").strip("/")
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/{under}"


def free_port(host: str, asked: int | None) -> int:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in range(8501, 8601) if asked is None else [asked]:
        if not 0 < port < 65536:
            raise BadInput(f"--port must be from 1 to 65535, not {port}.")
        try:
            socket.create_server((host, port), family=family).close()
            return port
        except OSError as error:
            reason = str(error.strerror).partition(" (")[0]
    raise BadInput(f"Cannot listen on {host}, port {port}: {reason}.")


def open_when_ready(host: str, port: int) -> None:
    for _ in range(600):
        try:
            socket.create_connection((host, port), 1).close()
        except OSError:
            time.sleep(0.1)
        else:
            webbrowser.open(address(host, port))
            return
