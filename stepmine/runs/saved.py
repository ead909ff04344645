"""An experiment or comparison as one JSON file, uploaded data included.

Files that users have saved must open in every later release: change the format only by raising
VERSION and adding a tested migration.
"""

import base64
import json
import re
from typing import NamedTuple

from algos import BadInput
from stepmine.data.files import File
from stepmine.lessons.links import STEP, read_settings
from stepmine.runs.show import Setup, parse

VERSION = 1
MAX_SAVED = 70 * 2**20  # room for the largest data file in base64


class Opened(NamedTuple):
    setup: Setup
    step: int
    problems: list[str]


def save(setup: Setup, step: int = 1) -> bytes:
    file = setup.file and {
        "name": setup.file.name,
        "base64": base64.b64encode(setup.file.data).decode(),
    }
    saved = {
        "stepmine": VERSION,
        "page": setup.page,
        "settings": setup.link,
        "step": step,
        "file": file,
    }
    return json.dumps(saved, indent=1).encode()


def is_saved(data: bytes) -> bool:
    return re.match(rb'(\xef\xbb\xbf)?\s*\{\s*"stepmine"\s*:', data) is not None


def open_saved(data: bytes) -> Opened:
    if len(data) > MAX_SAVED:
        raise BadInput(f"The saved experiment is larger than the limit of {MAX_SAVED // 2**20} MB.")
    try:
        saved = json.loads(data)
        if saved["stepmine"] > VERSION:
            raise BadInput("This experiment was saved by a newer Stepmine: update to open it.")
        link = {key: str(value) for key, value in saved["settings"].items()}
        held = saved["file"]
        file = (
            File(
                held["name"].encode(errors="replace").decode(),
                base64.b64decode(held["base64"], validate=True),
            )
            if held
            else None
        )
        page, step = saved["page"], {"step": str(saved["step"])}
    except BadInput:
        raise
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError, OverflowError):
        raise BadInput("The file is not a saved Stepmine experiment, or it is damaged.") from None
    setup, problems = parse(page, link, file)
    return Opened(setup, read_settings({"step": STEP}, step, problems)["step"] or 1, problems)
