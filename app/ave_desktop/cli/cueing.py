"""The command that lists a film's ad cue points."""

import re
from argparse import ArgumentTypeError, Namespace
from functools import reduce

from ave_desktop.cli.commands import Commands, add_command, number
from ave_desktop.cli.output import Columns, Record, complain, show
from ave_desktop.core.cues import AD_CUE, Cue
from ave_desktop.core.words import running_time
from ave_desktop.library.library import Library
lazy from ave_desktop.services.catalogue.naming import named_clip
lazy from ave_desktop.services.cutting.cueing import find_scene_changes, mark_cues

_COLUMNS: Columns = {
    "timecode": lambda cue: cue.shot.clip.timecode_at(cue.shot.start_frame),
    "after": lambda cue: running_time(cue.shot.start),
    "frame": lambda cue: cue.shot.start_frame,
    "shot": lambda cue: cue.shot.id,
    "opening": lambda cue: cue.shot.opening.kind,
    "score": lambda cue: f"{cue.score:.2f}",
}


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "cues", "List a film's ad cue points: its strongest scene changes", _cues)
    parser.add_argument("clip", metavar="CLIP", help="a clip of the library: its path, file name or id")
    parser.add_argument("--count", metavar="N", type=number, help="how many at most (default: one every 10 minutes)")
    spacing = "the shortest part of the film that cues may leave, as 90 or 1:30 (default: half of an even part)"
    parser.add_argument("--spacing", metavar="TIME", type=_seconds, help=spacing)
    parser.add_argument("--mark", action="store_true", help=f"give their shots, and no others, the keyword “{AD_CUE}”")


def _seconds(typed: str) -> int:
    if not re.fullmatch(r"[0-9]{1,6}(:[0-5][0-9]){0,2}", typed):
        raise ArgumentTypeError(f"“{typed}” is not a time such as 90, 1:30 or 1:00:00")
    return reduce(lambda total, part: total * 60 + int(part), typed.split(":"), 0)


def _record(cue: Cue) -> Record:
    shot = cue.shot
    return {
        "shot": shot.id,
        "frame": shot.start_frame,
        "seconds": float(shot.start),
        "timecode": str(shot.clip.timecode_at(shot.start_frame)),
        "opening": shot.opening.kind,
        "score": round(cue.score, 3),
    }


def _cues(library: Library, options: Namespace) -> None:
    changes = find_scene_changes(library, named_clip(library, options.clip))
    count = changes.usual_count if options.count is None else options.count
    spacing = changes.usual_spacing(count) if options.spacing is None else options.spacing
    cues = changes.cues(count, spacing)
    if options.mark:
        mark_cues(library, changes.clip, cues)
    if shortfall := changes.shortfall(count, spacing):
        complain(shortfall)
    show(options, cues, _record, _COLUMNS)
