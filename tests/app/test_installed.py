"""The package as a user gets it, away from the checkout."""

import os
import subprocess
import sys
import tomllib
import urllib.request
import zipfile

import pytest
from packaging.requirements import Requirement

from scripts.driver import PLAYER, ROOT, chromium, is_fault, served


@pytest.fixture(scope="module")
def installed(tmp_path_factory, reference):
    reference("hatchling")
    folder = tmp_path_factory.mktemp("installed")
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder],
        cwd=ROOT,
        check=True,
        capture_output=True,
    )
    zipfile.ZipFile(next(folder.glob("*.whl"))).extractall(folder / "site")
    return {"cwd": folder, "env": os.environ | {"PYTHONPATH": str(folder / "site")}}


def test_only_three_names_are_installed_and_algos_needs_no_interface(installed):
    names = {
        path.name for path in (installed["cwd"] / "site").iterdir() if "dist-info" not in path.name
    }
    assert names == {"algos", "stepmine", "viz"}
    code = "import algos.em, sys; print(algos.__file__, {'pandas', 'streamlit'} & set(sys.modules))"
    printed = subprocess.check_output([sys.executable, "-c", code], text=True, **installed)
    assert printed.split() == [str(installed["cwd"] / "site/algos/__init__.py"), "set()"]


@pytest.mark.browser
def test_the_installed_app_runs_with_its_safe_settings_and_under_a_sub_path(installed):
    options = installed | {"env": installed["env"] | {"STREAMLIT_SERVER_BASE_URL_PATH": "course"}}
    with served(**options) as address, chromium() as browser:
        page, asked = browser.new_page(), []
        page.on("request", lambda request: asked.append(request.url))
        page.on("console", lambda said: is_fault(said) and asked.append(said.text))
        page.goto(f"{address}/course/mixtures?preset=faithful&step=3")
        page.wait_for_selector(f'{PLAYER}[data-step="3"]')
        assert (
            page.locator(".stepmine-player").evaluate("p => getComputedStyle(p.parentNode).color")
            == "rgb(27, 35, 48)"
        )
        assert all(url.startswith((address, "blob:", "data:")) for url in asked), asked
        with urllib.request.urlopen(f"{address}/course/") as response:
            assert "default-src 'self'" in response.headers["Content-Security-Policy"]


def test_the_server_s_linear_algebra_keeps_to_one_thread():
    code = (
        "import app, algos.spectral, threadpoolctl;"
        "print({pool['num_threads'] for pool in threadpoolctl.threadpool_info()})"
    )
    env = os.environ | {"OPENBLAS_NUM_THREADS": "2"}
    assert (
        subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, env=env).strip() == b"{1}"
    )


def test_the_shipped_settings_are_private():
    config = tomllib.loads((ROOT / ".streamlit/config.toml").read_text())
    assert config["server"]["address"] == "127.0.0.1"
    assert config["browser"]["gatherUsageStats"] is False


def pinned(file):
    """Each of the project's requirements, with the versions that this file pins for it."""
    wanted = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    lines = (ROOT / file).read_text().splitlines()
    pins = [line.partition(";")[0].strip().split("==") for line in lines if "==" in line]
    for need in map(Requirement, [*wanted, "pytest"]):
        versions = [version for name, version in pins if name == need.name]
        assert versions, f"run scripts/lock for {need}"
        yield need, versions


def test_the_pinned_requirements_satisfy_pyproject():
    for need, versions in pinned("requirements.txt"):
        assert all(version in need.specifier for version in versions)


def test_the_floors_that_are_tested_are_those_that_are_declared():
    for need, versions in pinned("requirements-floors.txt"):
        for floor in (one.version for one in need.specifier if one.operator == ">="):
            assert all(version.startswith(f"{floor}.") for version in versions), need
