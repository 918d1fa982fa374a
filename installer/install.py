"""Installs ave-desktop for this user, or upgrades or uninstalls it. Libraries and footage are never touched.

install.sh and install.ps1 start this. Each run builds a new version beside the one in use and tries it out, and only
then points the launchers at it.
"""

import os
import shutil
import subprocess
import sys
from argparse import SUPPRESS, ArgumentParser, Namespace
from pathlib import Path
from secrets import token_hex

from building import Builder, BuildError, downloads_name, say, unmet_need
from launchers import NAME, System, draw_icon, this_system
from prerequisites import QT_LIBRARIES, missing_libraries, program, require_system_packages
from record import DOWNLOADS, VERSIONS, Record, delete_folder


def parse(system: System) -> Namespace:
    parser = ArgumentParser(prog="install", description=__doc__.splitlines()[0], allow_abbrev=False)
    add = parser.add_argument
    add("action", nargs="?", choices=("install", "uninstall"), default="install", help="installing again upgrades")
    add("--folder", metavar="DIR", type=Path, default=system.folder, help="for the program (default: %(default)s)")
    add("--torch", metavar="BUILD", help="auto, default, cpu, or one of uv's backends, such as cu126")
    add("--with", dest="extras", action="append", default=[], choices=("train", "cluster"), help="add an extra")
    add("--fresh", action="store_true", help="download every package again, to mend a damaged installation")
    add("--uv", default="uv", help=SUPPRESS)
    return parser.parse_args()


def install(record: Record, system: System, options: Namespace) -> None:
    if need := unmet_need():
        sys.exit(f"{NAME} needs {need}.")
    require_system_packages(missing_libraries(QT_LIBRARIES))
    record.claim()
    extras, torch = sorted({"train", *record.extras, *options.extras}), options.torch or record.torch
    environment = record.folder / VERSIONS / token_hex(3)
    if options.fresh:  # An installed file is a link to the cache's, so damage to one is in both.
        record.keep_only(DOWNLOADS)
    try:
        Builder(options.uv, record.folder, environment).build(extras, torch)
        icon = draw_icon(program(environment, "python"), system.icon_format)
    except BaseException:
        delete_folder(environment, if_possible=True)
        raise
    add_launchers(record, system, environment, icon)
    previous, record.version, record.extras, record.torch = record.version, environment.name, extras, torch
    record.save()
    record.keep_only(VERSIONS, environment.name, previous)  # An open window still starts work from the previous one.
    record.keep_only(DOWNLOADS, downloads_name())
    say(f"{NAME} is {'upgraded' if previous else 'installed'} in {record.folder}. Open it from your applications.")
    if Path(shutil.which(NAME) or "").parent != system.commands:
        command = program(environment, NAME).name
        say(f"The command is {record.folder / command}. To call it by name, put {system.commands} first on your PATH.")


def add_launchers(record: Record, system: System, environment: Path, icon: bytes) -> None:
    """The menu and a pinned icon point at copies of the programs, whose paths stay the same through upgrades."""
    command, window = program(environment, NAME), program(environment, f"{NAME}-window")
    foreign = record.place(
        {
            record.folder / window.name: window.read_bytes(),
            record.folder / command.name: command.read_bytes(),
            system.commands / command.name: command.read_bytes(),
        }
    )
    foreign += record.place(system.entry(system.menu, record.folder / window.name, icon))
    for path in foreign:
        say(f"{path} was made or changed by someone else, and is left as it is.")


def uninstall(record: Record) -> None:
    if not record.exists:
        sys.exit(f"{NAME} is not installed in {record.folder}. If you chose another folder, name it with --folder.")
    for path in record.remove_all():
        say(f"{path} was changed by someone else, and is left as it is.")
    say(f"{NAME} is uninstalled. Your libraries and the downloaded models are still there.")


def main() -> None:
    system = this_system()
    options = parse(system)
    record = Record(Path(os.path.abspath(options.folder.expanduser())))  # noqa: PTH100 - it also drops ".."
    kept = " The version that you had still works." if record.version and options.action == "install" else ""
    try:
        if options.action == "install":
            install(record, system, options)
        else:
            uninstall(record)
    except (BuildError, subprocess.CalledProcessError) as error:
        sys.exit(f"{error}{kept}")
    except OSError as error:
        in_use = f" Close {NAME}, and run this again." if os.name == "nt" and isinstance(error, PermissionError) else ""
        sys.exit(f"{error}.{in_use}{kept}")
    except KeyboardInterrupt:
        sys.exit(f"Stopped.{kept}")


if __name__ == "__main__":
    main()
