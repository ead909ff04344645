"""python -m bench [PART ...] [LESSON ...] prints the figures of docs/performance.md."""

import importlib
import sys

PARTS = (
    "steps",
    "beyond",
    "skewed",
    "real",
    "defaults",
    "reading",
    "look",
    "commands",
    "predicting",
    "page",
    "lessons",
    "cold",
    "offline",
    "classroom",
    "loads",
    "limits",
)

parts = [name for name in sys.argv[1:] if name in PARTS] or PARTS
for part in parts:
    importlib.import_module(f"bench.{part}").main([n for n in sys.argv[1:] if n not in PARTS])
