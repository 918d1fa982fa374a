"""`--train`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ave_desktop.core.errors import UsageError
from ave_desktop.services.rebuilding import MODELS, rebuild


def add_options(parser: ArgumentParser) -> None:
    summary = f"rebuild shipped models and print their evaluation: {', '.join(MODELS)} (default: all)"
    parser.add_argument("--train", metavar="TASK", nargs="*", help=summary)
    parser.add_argument("--data", metavar="DIR", type=Path, help="the training data, for --train")


def train(options: Namespace) -> None:
    if unknown := [task for task in options.train if task not in MODELS]:
        raise UsageError(f"There is no task “{unknown[0]}”. There are: {', '.join(MODELS)}.")
    if options.data is None:
        raise UsageError("--train needs --data DIR. docs/training.md describes the folder.")
    for name in options.train or MODELS:
        print(rebuild(name, options.data), flush=True)
