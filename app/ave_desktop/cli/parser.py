"""Puts the commands together, and tells a command from a folder to open."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from ave_desktop.cli import correcting, cueing, exchanging, finding, importing, suggesting, timelines, training, upkeep
from ave_desktop.cli.commands import add_common_options
from ave_desktop.services.libraries import open_library
lazy from ave_desktop.gui.application import run_window

_TAKE_A_VALUE = ("--library", "--device", *training.TAKE_A_VALUE)


def parse(arguments: Sequence[str]) -> Namespace:
    parser = ArgumentParser(
        prog="ave-desktop",
        usage="%(prog)s [FOLDER]\n       %(prog)s COMMAND ...\n       %(prog)s --train [TASK ...] [--data DIR]",
        description="Organises footage into tagged shots, setups and scenes. Without a command it opens the window, "
        "and imports FOLDER.",
        allow_abbrev=False,
    )
    add_common_options(parser)
    parser.add_argument("--version", action="version", version=f"ave-desktop {version('ave-desktop')}")
    training.add_options(parser)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", prog="ave-desktop")
    for module in (importing, finding, correcting, timelines, suggesting, cueing, exchanging, upkeep):
        module.add_commands(commands)
    options = Namespace(library=None, device="auto", json=False, folders=[])
    places = [
        i for i, word in enumerate(arguments) if word[:1] != "-" and (not i or arguments[i - 1] not in _TAKE_A_VALUE)
    ]
    if places and arguments[places[0]] not in commands.choices and "--train" not in arguments:
        options.folders = [Path(arguments[place]) for place in places]
        if missing := [str(folder) for folder in options.folders if not folder.exists()]:
            parser.error(f"“{missing[0]}” is neither a command nor a folder that exists")
        arguments = [word for place, word in enumerate(arguments) if place not in places]
    parser.parse_args(finding.protect_exclusions(arguments), options)
    if stray := training.stray_option(options):
        parser.error(f"{stray} goes with --train")
    if "run" not in options:
        options.run = _open_window if options.train is None else training.train
    return options


def _open_window(options: Namespace) -> int:
    with open_library(options.library) as library:
        return run_window(library, options.folders, options.device)
