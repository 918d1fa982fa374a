"""Commands that say what comes next and what is missing."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ave_desktop.cli.commands import Commands, add_command, add_family, number, text
from ave_desktop.cli.output import Columns, Record, complain, show, show_one, show_rows
from ave_desktop.cli.timelines import show_timeline
from ave_desktop.core.errors import AveError, UsageError
from ave_desktop.core.timeline import Excerpt, Gap, Item, Timeline
from ave_desktop.core.words import counted, running_time
from ave_desktop.library.library import Library
from ave_desktop.services.catalogue.catalogue import Catalogue
from ave_desktop.services.cutting.coverage import SceneCoverage, coverage, export_pickups
from ave_desktop.services.cutting.timelines import change_timeline, empty_timeline, find_timeline, load_timeline
lazy from ave_desktop.services.cutting.ordering import suggest_order
lazy from ave_desktop.services.cutting.suggesting import Suggestion, suggest_missing, suggest_next

_SUGGESTION_COLUMNS: Columns = {
    "id": lambda each: each.shot.id,
    "clip": lambda each: each.shot.clip.name,
    "in": lambda each: each.shot.clip.timecode_at(each.excerpt.start_frame),
    "length": lambda each: running_time(each.excerpt.end - each.excerpt.start),
    "score": lambda each: f"{each.score:.2f}",
    "reason": lambda each: each.reason,
}
_SCENE_COLUMNS: Columns = {
    "scene": lambda scene: scene.scene.title,
    "setups": lambda scene: len(scene.setups),
    "takes": lambda scene: sum(len(setup.takes) for setup in scene.setups),
    "sizes": lambda scene: ", ".join(dict.fromkeys(setup.size for setup in scene.setups if setup.size)),
    "missing": lambda scene: ", ".join(pickup.what for pickup in scene.missing),
}


class _Place(NamedTuple):
    after: list[Excerpt]
    before: list[Excerpt]
    gap_seconds: float | None = None
    timeline: Timeline | None = None
    edge: int = 0


def add_commands(commands: Commands) -> None:
    actions = add_family(commands, "suggest", "Suggest the next shot, a missing shot or an order")
    parser = add_command(actions, "next", "Rank shots to come next. With nothing before, rank openers", _next)
    _add_place(parser)
    parser.add_argument("--among", metavar="ID", nargs="+", type=number, help="rank all of these, and no others")
    parser.add_argument("--limit", metavar="N", type=number, default=12, help="how many to list (default: 12)")
    parser.add_argument("--allow-repeats", action="store_true", help="offer jump cuts, and used or rejected shots")
    parser.set_defaults(before=[])

    parser = add_command(actions, "missing", "Describe the shot that belongs between others, and find it", _missing)
    _add_place(parser)
    parser.add_argument("--before", metavar="ID", nargs="+", type=number, default=[], help="the shots that follow")

    parser = add_command(actions, "order", "Put shots in an order that cuts well", _order)
    parser.add_argument("ids", metavar="ID", nargs="+", type=number)

    parser = add_command(commands, "coverage", "List each scene's setups, and what was never shot", _coverage)
    parser.add_argument("-o", "--output", metavar="FILE", type=Path, help="also write the pick-up list, as CSV")
    parser.add_argument("--force", action="store_true", help="replace FILE if it exists")


def _add_place(parser: ArgumentParser) -> None:
    parser.add_argument("--after", metavar="ID", nargs="+", type=number, default=[], help="the shots so far, in order")
    parser.add_argument("--timeline", metavar="NAME", type=text, help="take the shots from a timeline")
    at = "the position that the new shot would take (default: the end; for a missing shot, the first gap if any)"
    parser.add_argument("--at", metavar="POSITION", type=number, help=at)
    parser.add_argument("--take", metavar="ID", type=number, help="put that suggestion's range into the timeline")


def _place(library: Library, catalogue: Catalogue, options: Namespace, *, seek_gap: bool) -> _Place:
    if options.timeline is None:
        if options.at is not None or options.take is not None:
            raise UsageError(f"{'--take' if options.at is None else '--at'} needs --timeline.")
        return _Place(_excerpts(catalogue, options.after), _excerpts(catalogue, options.before))
    if options.after or options.before:
        raise UsageError("Give either --timeline or shot ids.")
    stored = (load_timeline if options.take is None else find_timeline)(library, options.timeline)
    timeline = stored or empty_timeline(options.timeline)
    items = timeline.items
    gaps = {index: float(item.frames / timeline.rate) for index, item in enumerate(items) if isinstance(item, Gap)}
    index = min(gaps if seek_gap else (), default=len(items)) if options.at is None else options.at - 1
    if not 0 <= index <= len(items):
        raise AveError(f"A shot can go into “{timeline.name}” at positions 1 to {len(items) + 1}, not {options.at}.")
    return _Place(_footage(items[:index]), _footage(items[index:]), gaps.get(index), stored, index)


def _take(library: Library, options: Namespace, place: _Place, suggestions: Sequence[Suggestion]) -> None:
    """In place of the gap, if the position is one."""
    excerpt = next((each.excerpt for each in suggestions if each.shot.id == options.take), None)
    if excerpt is None:
        raise AveError(f"Shot {options.take} is not suggested there. `timeline add` appends any shot whole.")
    before = place.timeline or empty_timeline(options.timeline)
    after = before.spliced(place.edge, [excerpt], int(place.gap_seconds is not None))
    change_timeline(library, place.timeline, after)
    show_timeline(options, after)


def _footage(items: Sequence[Item]) -> list[Excerpt]:
    return [item for item in items if isinstance(item, Excerpt)]


def _excerpts(catalogue: Catalogue, ids: Sequence[int]) -> list[Excerpt]:
    return [Excerpt.of(catalogue.shot(id_)) for id_ in ids]


def _record(suggestion: Suggestion) -> Record:
    excerpt = suggestion.excerpt
    return {
        "id": suggestion.shot.id,
        "score": suggestion.score,
        "reason": suggestion.reason,
        "path": str(excerpt.clip.path),
        "start_frame": excerpt.start_frame,
        "end_frame": excerpt.end_frame,
    }


def _next(library: Library, options: Namespace) -> None:
    catalogue = Catalogue().refreshed(library)
    place = _place(library, catalogue, options, seek_gap=False)
    suggestions = suggest_next(
        library,
        catalogue,
        place.after,
        before=place.before,
        among=options.among and [catalogue.shot(id_) for id_ in options.among],
        limit=options.limit,
        allow_repeats=options.allow_repeats,
    )
    if options.take is None:
        show(options, suggestions, _record, _SUGGESTION_COLUMNS, "Nothing unused would cut there.")
    else:
        _take(library, options, place, suggestions)


def _missing(library: Library, options: Namespace) -> None:
    if options.timeline is None and not (options.after or options.before):
        raise UsageError("Say where the shot is missing, with --after and --before or with --timeline.")
    catalogue = Catalogue().refreshed(library)
    place = _place(library, catalogue, options, seek_gap=True)
    missing = suggest_missing(library, catalogue, place.after, place.before, seconds=place.gap_seconds)
    if options.take is not None:
        _take(library, options, place, missing.matches)
        return
    record = {"tags": missing.tags, "confidence": missing.confidence, "matches": list(map(_record, missing.matches))}
    likely = ", ".join(f"{name}={tag} ({missing.confidence[name]:.0%})" for name, tag in missing.tags.items() if tag)
    found = "" if missing.matches else " No footage matches."
    show_one(options, record, f"Likely: {likely}.{found}" if likely else "There is nothing to go by.")
    if missing.matches and not options.json:
        show(options, missing.matches, _record, _SUGGESTION_COLUMNS)


def _order(library: Library, options: Namespace) -> None:
    catalogue = Catalogue().refreshed(library)
    ids = [options.ids[index] for index in suggest_order(library, catalogue, _excerpts(catalogue, options.ids))]
    show_rows(options, [{"id": id_, "path": str(catalogue.shot(id_).clip.path)} for id_ in ids], ("id", "path"))


def _scene_record(scene: SceneCoverage) -> Record:
    return {
        "scene": scene.scene.id,
        "scene_name": scene.scene.name,
        "setups": [
            {"setup": s.setup.id, "setup_name": s.setup.name, "size": s.size, "takes": s.takes.ids}
            for s in scene.setups
        ],
        "missing": [vars(pickup) for pickup in scene.missing],
    }


def _coverage(library: Library, options: Namespace) -> None:
    catalogue = Catalogue().refreshed(library)
    scenes = coverage(catalogue)
    if options.output:
        export_pickups(library, catalogue, options.output, overwrite=options.force)
        complain(f"Wrote {counted(sum(len(scene.missing) for scene in scenes), 'pick-up')} to {options.output}.")
    show(options, scenes, _scene_record, _SCENE_COLUMNS, "There are no scenes yet.")
