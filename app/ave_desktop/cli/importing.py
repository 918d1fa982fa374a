"""Commands that bring footage in, and take it out."""

import os
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from ave_desktop.cli.commands import Commands, add_command, always, text
from ave_desktop.cli.output import complain, reporting, show_one, show_rows
from ave_desktop.cli.records import show_summary
from ave_desktop.core.errors import AveError, UsageError
from ave_desktop.core.words import counted
from ave_desktop.library.library import Library
from ave_desktop.services.catalogue.catalogue import Catalogue
lazy from ave_desktop.services.importing import import_footage
lazy from ave_desktop.services.viewing.luts import set_lut


def add_commands(commands: Commands) -> None:
    summary = "Find the cuts, tags, setups and scenes of files and folders"
    parser = add_command(commands, "import", summary, _import, makes_library=always)
    parser.add_argument("paths", metavar="PATH", nargs="+", type=Path)
    parser.add_argument("--reanalyze", action="store_true", help="analyse known clips again; corrections are kept")
    parser.add_argument("--cluster", metavar="ADDRESS", help="analyse on a Dask cluster that sees the same paths")

    parser = add_command(commands, "forget", "Take clips out of the library. The files stay", _forget)
    parser.add_argument("paths", metavar="PATH", nargs="+", type=Path)
    parser.add_argument("--force", action="store_true", help="even if they have corrections or notes")

    summary = "View log footage through a .cube LUT; without arguments, list LUTs"
    parser = add_command(commands, "lut", summary, _lut, makes_library=lambda options: bool(options.cube))
    parser.add_argument("cube", metavar="CUBE", nargs="?", help="the file, or `none` to take it off")
    target = parser.add_mutually_exclusive_group()
    target.add_argument("--folder", type=Path)
    target.add_argument("--camera", type=text, help="as `clips --json` names it")


def run_import(
    library: Library, options: Namespace, paths: Sequence[Path], *, reanalyze: bool = False, cluster: str | None = None
) -> int:
    with reporting() as report:
        summary = import_footage(library, paths, report, reanalyze=reanalyze, device=options.device, cluster=cluster)
    return show_summary(options, summary)


def _import(library: Library, options: Namespace) -> int:
    return run_import(library, options, options.paths, reanalyze=options.reanalyze, cluster=options.cluster)


def _forget(library: Library, options: Namespace) -> None:
    roots = {Path(os.path.normpath(path.absolute())) for path in options.paths}
    catalogue = Catalogue().refreshed(library)
    ids = [id_ for id_, clip in catalogue.clips.items() if roots & {clip.path, *clip.path.parents}]
    failures = [file.path for file in catalogue.unreadable if roots & {file.path, *file.path.parents}]
    if not ids and not failures:
        raise AveError("The library has no clip there.")
    with library.writing():
        library.clips.forget(ids, with_work=options.force)
        library.clips.forget_unreadable(failures)
    show_one(
        options, {"forgotten": len(ids) + len(failures)}, f"{counted(len(ids) + len(failures), 'clip')} forgotten."
    )


def _lut(library: Library, options: Namespace) -> None:
    target = options.folder or options.camera
    if bool(target) != bool(options.cube):
        raise UsageError("Give a LUT together with --folder or --camera.")
    if target:
        set_lut(library, target, None if options.cube == "none" else Path(options.cube))
        complain("Import the footage again to bring its tags and thumbnails up to date.")
    rules = library.settings.luts()
    rows = [
        {"for": str(target), "cube": str(cube)} for target, cube in (*rules.folders.items(), *rules.cameras.items())
    ]
    show_rows(options, rows, ("for", "cube"))
