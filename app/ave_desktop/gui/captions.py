"""Shots in a few words."""

from collections.abc import Mapping

from ave_desktop.core.shot import Shot
from ave_desktop.core.vocabulary import ANGLE, ATTRIBUTES, LOCATION, MOTION, SIZE, SUBJECT, TYPE, value_title
from ave_desktop.core.words import running_time

_SHORT = dict(zip(SIZE.values, ("EWS", "WS", "MS", "CU", "ECU"), strict=True))
_SHORT |= {"over-the-shoulder": "OTS", "two-shot": "2-shot", "three-shot": "3-shot", "int": "INT", "ext": "EXT"}
_SHORT |= {"high-angle": "High", "low-angle": "Low"}
JOINT = " · "
_USUAL = {None, "eye-level", "locked", "human", "face", "location"}


def short(value: str | None) -> str:
    return _SHORT.get(value or "") or value_title(value)


def tag_line(tags: Mapping[str, str | None], confidence: Mapping[str, float | None]) -> str:
    """What an editor would write in a log: the size, and whatever is likely and not the usual."""
    likely = (a for a in (TYPE, ANGLE, MOTION, SUBJECT, LOCATION) if (confidence[a.name] or 0) >= 0.5)
    values = (tags[attribute.name] for attribute in (SIZE, *likely))
    return JOINT.join(short(value) for value in values if value not in _USUAL)


def length(shot: Shot) -> str:
    return "Still" if shot.clip.still else running_time(shot.duration)


def summary(shot: Shot) -> str:
    tags = [f"{a.title}: {value_title(shot.tags[a.name])}" for a in ATTRIBUTES.values() if shot.tags[a.name]]
    heading = f"{shot.clip.name}  {shot.clip.timecode_at(shot.start_frame)}"
    return "\n".join(filter(None, [heading, *tags, shot.note[:300], shot.clip.reason]))
