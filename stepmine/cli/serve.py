"""Start the app."""

import argparse


def declare(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, help="by default the first free one from 8501")
    parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets other machines in")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")


def act(args: argparse.Namespace) -> None:
    from stepmine.launch import launch

    launch(args.host, args.port, browser=not args.no_browser)
