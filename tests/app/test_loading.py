import subprocess
import sys

from scripts.driver import ROOT
from stepmine.lessons.catalogue import page_of

VISIT = """
import sys
from streamlit.testing.v1 import AppTest

import stepmine.ui.navigation

assert not AppTest.from_file("pages/clustering.py", default_timeout=60).run().exception
print(*sys.modules)
"""


def test_a_page_imports_only_its_own_lessons():
    done = subprocess.run(
        [sys.executable, "-c", VISIT], cwd=ROOT, capture_output=True, text=True, check=True
    )
    imported = {
        name
        for name, page in page_of().items()
        if f"stepmine.lessons.{page}.{name.replace('-', '_')}" in done.stdout.split()
    }
    assert imported == {name for name, page in page_of().items() if page == "clustering"}


def loaded_by(code):
    code += "\nimport sys; print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split())


def test_the_readers_load_only_when_a_file_is_read():
    own = ("arff", "charsets", "delimited", "photo_files", "records", "workbooks")
    readers = {"chardet", "python_calamine", *(f"stepmine.data.{name}" for name in own)}
    command = "from stepmine.cli import main; main({!r}.split())".format
    assert not loaded_by(command("list")) & {*readers, "streamlit"}
    assert loaded_by(command("run kmeans --data iris")) >= readers


def test_importing_the_package_and_asking_for_help_are_light():
    code = "import stepmine.cli; stepmine.cli.parser().format_help()"
    assert not loaded_by(code) & {"pandas", "streamlit", "stepmine.data.files"}
