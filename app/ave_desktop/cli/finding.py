"""Commands that list what the library holds, and make it searchable."""

import re
from argparse import Namespace
from collections.abc import Iterable, Sequence

import numpy as np

from ave_desktop.cli.commands import Commands, add_command, add_family, always, text
from ave_desktop.cli.output import Columns, complain, reporting, show, show_rows
from ave_desktop.cli.records import HIT_COLUMNS, clip_record, hit_record, show_summary
from ave_desktop.core.clip import Clip
from ave_desktop.core.progress import Report
from ave_desktop.core.query import WORDS, Query
from ave_desktop.core.query_parser import parse_query
from ave_desktop.core.shot import Hit
from ave_desktop.core.speech import line_at
from ave_desktop.core.words import rate_title
from ave_desktop.library.library import Library
from ave_desktop.services.catalogue.catalogue import Catalogue
from ave_desktop.services.catalogue.shot_lists import Hits
from ave_desktop.services.recognising import check_files
from ave_desktop.services.searching.bins import bin_query, set_bin
from ave_desktop.services.searching.indexing import index_pictures
from ave_desktop.services.searching.matching.vectors import make_shelves
from ave_desktop.services.searching.search import search
from ave_desktop.services.searching.transcribing import lines_of, transcribe
from ave_desktop.services.searching.word_models import LocalWordModel

_QUERY_HELP = 'such as size:cu,ecu -location:int said:"good morning"'
_NO_FOOTAGE = "There is no footage. Add some with: ave-desktop import FOLDER"


def add_commands(commands: Commands) -> None:
    add_command(commands, "clips", "List every file that was imported, and those that could not be", _clips)

    parser = add_command(commands, "shots", "List the shots that a search finds, or all", _shots)
    parser.add_argument("query", metavar="QUERY", nargs="*", type=text, help=_QUERY_HELP)
    parser.add_argument("--bin", type=text, help="search within a bin")

    add_command(commands, "index", "Prepare the pictures for searches with free words", _index)
    add_command(commands, "transcribe", "Turn speech into text, for said: and free words", _transcribe)

    actions = add_family(commands, "bin", "Keep searches as bins")
    add_command(actions, "list", "List the bins", _bins)
    parser = add_command(actions, "save", "Save a search as a bin", _save_bin, makes_library=always)
    parser.add_argument("name", metavar="NAME", type=text)
    parser.add_argument("query", metavar="QUERY", nargs="+", type=text, help=_QUERY_HELP)
    add_command(actions, "delete", "Delete a bin. Its shots stay", _delete_bin).add_argument("name", type=text)


def protect_exclusions(arguments: Sequence[str]) -> list[str]:
    """`-size:cu` is part of a search, and argparse would take it for an option."""
    searching = "shots" in arguments or "bin" in arguments
    return [
        f" {word}" if searching and re.match(r"-[^-]", word) and word not in ("-h", "-o") else word
        for word in arguments
    ]


def typed_query(words: Iterable[str]) -> Query:
    """The shell has eaten the quotes of `said:"two words"`, so they are put back."""
    phrase = r'^(\s*-?(?:said|clip|note|keyword|scene|setup):)([^":]+\s[^":]+)$'
    return parse_query(" ".join(re.sub(phrase, r'\1"\2"', word) for word in words))


def _clips(library: Library, options: Namespace) -> None:
    catalogue = Catalogue().refreshed(library)
    if catalogue.unchecked:
        with reporting() as report:
            check_files(library, (entry.whereabouts for entry in catalogue.unchecked), report)
        catalogue = catalogue.refreshed(library)
    columns: Columns = {
        "path": lambda clip: clip.path,
        "status": lambda clip: clip.status,
        "frames": lambda clip: getattr(clip, "frames", None),
        "rate": lambda clip: rate_title(clip.rate) if isinstance(clip, Clip) and not clip.still else None,
        "size": lambda clip: f"{clip.width}x{clip.height}" if isinstance(clip, Clip) else None,
        "timecode": lambda clip: getattr(clip, "timecode", None),
        "reason": lambda clip: clip.reason,
    }
    show(options, [*catalogue.clips.values(), *catalogue.unreadable], clip_record, columns, _NO_FOOTAGE)


def find(library: Library, query: Query, device: str, report: Report) -> tuple[Hits, str | None]:
    """The hits, and why the pictures could not be searched, if they couldn't. Free words bring the index up to date."""
    words, unfinished = None, None
    if any(term.field == WORDS for term in query.terms):
        if not library.read_only:
            unfinished = index_pictures(library, report=report, device=device).unfinished
        words = LocalWordModel(report)
    catalogue = Catalogue().refreshed(library)
    found = search(library, catalogue, query, words=words)
    owners = np.unique(catalogue.owners[found.hits.shots.places]).tolist()
    if check_files(library, (catalogue.entries[owner].whereabouts for owner in owners), report):
        found = search(library, catalogue.refreshed(library), query, words=words)
    if found.notice:
        complain(found.notice)
        if any(term.field in (WORDS, "said") for term in query.terms) and library.transcripts.waiting():
            complain("To search their speech as well, run: ave-desktop transcribe")
    return found.hits, unfinished


def _shots(library: Library, options: Namespace) -> int:
    query = typed_query(options.query)
    if options.bin:
        query = Query(bin_query(library, options.bin).terms + query.terms)
    with reporting() as report:
        hits, unfinished = find(library, query, options.device, report)
    if unfinished:
        complain(unfinished)

    def said(hit: Hit) -> str:
        return "" if hit.frame is None else line_at(lines_of(library, hit.shot), hit.frame)

    columns = {**HIT_COLUMNS, "said": said} if any(term.field == "said" for term in query.terms) else HIT_COLUMNS
    show(options, hits, hit_record, columns, "No shots match." if hits.shots.catalogue.clips else _NO_FOOTAGE)
    return int(bool(unfinished))


def _index(library: Library, options: Namespace) -> int:
    with reporting() as report:
        summary = index_pictures(library, report=report, device=options.device)
        make_shelves(library, report)  # Even if no picture was waiting, as after an upgrade.
    return show_summary(options, summary)


def _transcribe(library: Library, options: Namespace) -> int:
    with reporting() as report:
        summary = transcribe(library, report=report, device=options.device)
    return show_summary(options, summary)


def _bins(library: Library, options: Namespace) -> None:
    rows = [{"name": name, "query": query} for name, query in library.settings.bins().items()]
    show_rows(options, rows, ("name", "query"), "There are no bins.")


def _save_bin(library: Library, options: Namespace) -> None:
    set_bin(library, options.name, typed_query(options.query))
    _bins(library, options)


def _delete_bin(library: Library, options: Namespace) -> None:
    bin_query(library, options.name)
    set_bin(library, options.name, None)
    _bins(library, options)
