"""List the lessons."""

import argparse
import json

from stepmine.cli.options import (
    add_json,
)


def declare(parser: argparse.ArgumentParser) -> None:
    add_json(parser)


def act(args: argparse.Namespace) -> None:
    from stepmine.lessons.catalogue import listing

    if args.json:
        return print(json.dumps(listing()))
    for lesson in listing():
        print(f"{lesson['id']:<18}{lesson['page']:<12}{lesson['title']}")
        print(f"  presets: {', '.join(lesson['presets'])}")
        print(f"  parameters: {', '.join(lesson['parameters'])}")
