"""`--train` without a task: learning from the editor."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from operator import itemgetter
from pathlib import Path
from textwrap import fill

from ave_desktop.cli.output import reporting, show, show_one
from ave_desktop.services.libraries import open_library
lazy from ave_desktop.services.learning import activating, training
lazy from ave_desktop.services.learning.results import HEADINGS, LEGEND, Learning


def add_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("learning from the editor, with --train alone").add_mutually_exclusive_group()
    group.add_argument("--labels", metavar="CSV", type=Path, help="save a sheet's labels as corrections first")
    summary = "go back to the models that were in use before, or to the shipped ones"
    group.add_argument("--revert", nargs="?", const="previous", choices=("previous", "shipped"), help=summary)


def learn(options: Namespace) -> None:
    with open_library(options.library) as library, reporting() as report:
        result = (
            activating.go_back(library, report, to_shipped=options.revert == "shipped")
            if options.revert
            else training.learn(library, report, labels=options.labels)
        )
    if isinstance(result, Learning) and not options.json:
        rows = [verdict.cells() for verdict in result.models]
        show(options, rows, dict, {name: itemgetter(i) for i, name in enumerate(HEADINGS)})
        print(f"\n{fill(LEGEND, 100)}\n" if any(verdict.held_out for verdict in result.models) else "")
    show_one(options, asdict(result), str(result))
