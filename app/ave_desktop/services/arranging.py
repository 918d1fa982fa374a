"""Sorts and groups what a search found."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ave_desktop.core.shot import Group, GroupKind, Hit, Shot
from ave_desktop.core.vocabulary import SIZE

GROUPINGS = ("clip", *map(str, GroupKind))

SORTINGS: dict[str, Callable[[Shot], Any] | None] = {
    "order": None,  # As found: best match first, else by folder, name and frame.
    "recorded": lambda shot: (shot.clip.recorded is None, (shot.clip.recorded or 0) + shot.start),
    "length": lambda shot: -shot.duration,
    "size": lambda shot: (*SIZE.values, None).index(shot.tags[SIZE.name]),
    "rating": lambda shot: -shot.rating,
    "confidence": lambda shot: min((c for c in shot.confidence.values() if c is not None), default=1),
}


class Section(NamedTuple):
    title: str
    size: int
    group: Group | None = None


class Arrangement(NamedTuple):
    hits: Sequence[Hit] = ()
    sections: Sequence[Section] = ()
    """Consecutive runs of the hits; none if they aren't grouped."""
    grouping: str | None = None


def arrange(hits: Sequence[Hit], sorting: str = "order", grouping: str | None = None) -> Arrangement:
    """Groups come in the order of their first shots."""
    if key := SORTINGS[sorting]:
        hits = sorted(hits, key=lambda hit: key(hit.shot))
    if grouping is None:
        return Arrangement(hits)
    members: dict[int | Group | None, list[Hit]] = defaultdict(list)
    for hit in hits:
        members[hit.shot.clip.id if grouping == "clip" else hit.shot.group(GroupKind(grouping))].append(hit)
    sections = [
        Section(owner.title, len(own), owner)
        if isinstance(owner, Group)
        else Section(own[0].shot.clip.name if owner else "Not grouped yet", len(own))
        for owner, own in members.items()
    ]
    return Arrangement([hit for own in members.values() for hit in own], sections, grouping)
