"""What each scene has been shot with, and what an editor would send the crew back for."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ave_desktop.core.shot import Group, GroupKind, Pick
from ave_desktop.core.vocabulary import PEOPLE, SIZE, SOUND, SUBJECT, TYPE, Attribute
from ave_desktop.library.library import Library
from ave_desktop.library.listing import PICKS, TAG_BITS, VALUES
from ave_desktop.services.catalogue.catalogue import Catalogue
from ave_desktop.services.catalogue.shot_lists import Mask, Shots
from ave_desktop.services.cutting.reasons import ON_ONE_PERSON
from ave_desktop.services.outputs import write_table

WIDE, CLOSE = SIZE.values[:2], SIZE.values[-2:]
PERSON = ("human", "face")
PLAYED_SECONDS = 10
"""Of people with their own sound, which makes a scene dialogue or an interview rather than B-roll."""


@dataclass(frozen=True)
class SetupCoverage:
    setup: Group
    size: str | None
    """That of most of its takes."""
    takes: Shots


@dataclass(frozen=True)
class PickUp:
    what: str
    why: str


@dataclass(frozen=True)
class SceneCoverage:
    scene: Group
    setups: list[SetupCoverage]
    """Widest first."""
    missing: list[PickUp]


def coverage(catalogue: Catalogue) -> list[SceneCoverage]:
    """Scenes by their numbers. Rejected takes and plain black don't count."""
    shots, names = catalogue.shots, {group[:2]: group.name for group in catalogue.named_groups}
    grouped = (shots.column("scene") > 0) & (shots.column("setup") > 0)
    shots = shots[grouped & (shots.column("pick") != PICKS.index(Pick.REJECT)) & ~shots.column("black")]

    def split(shots: Shots, kind: GroupKind) -> Iterator[tuple[Group, Shots]]:
        members = defaultdict(list)
        for index, id_ in enumerate(shots.column(kind).tolist()):
            members[id_].append(index)
        return ((Group(kind, id_, names.get((kind, id_))), shots[np.array(own)]) for id_, own in members.items())

    covered = []
    for scene, own in split(shots, GroupKind.SCENE):
        setups = [SetupCoverage(setup, _usual(takes, SIZE), takes) for setup, takes in split(own, GroupKind.SETUP)]
        setups.sort(key=lambda setup: ((*SIZE.values, None).index(setup.size), setup.setup.id))
        covered.append(SceneCoverage(scene, setups, list(_pickups(own, setups))))
    return sorted(covered, key=lambda each: each.scene.rank)


def export_pickups(library: Library, catalogue: Catalogue, out: Path, *, overwrite: bool = False) -> None:
    """A row for each pick-up, with a clip by which the crew can tell the scene."""
    rows = []
    for scene in coverage(catalogue):
        shot = scene.setups[0].takes[0]
        reference = shot.clip.name, str(shot.clip.timecode_at(shot.start_frame))
        rows += [(scene.scene.title, pickup.what, pickup.why, *reference) for pickup in scene.missing]
    write_table(library, out, ("Scene", "Missing", "Why", "Reference clip", "Timecode"), rows, overwrite=overwrite)


def _usual(takes: Shots, attribute: Attribute) -> str | None:
    """Where the editor has corrected some takes, only those have a say."""
    tags, corrected = takes.tags(attribute), takes.corrected(attribute)
    return VALUES[attribute.name][Counter(tags[corrected].tolist() or tags.tolist()).most_common(1)[0][0]]


def _shows(shots: Shots, attribute: Attribute, values: Iterable[str]) -> Mask:
    """At any moment, so a take that begins wide and ends close covers both."""
    return shots.column("held") & np.uint64(sum(TAG_BITS[attribute.name, value] for value in values)) != 0


def _pickups(shots: Shots, setups: Sequence[SetupCoverage]) -> Iterator[PickUp]:
    filmed = shots[~shots.column("still") & (shots.tags(SUBJECT) != SUBJECT.values.index("text"))]
    people = filmed[_shows(filmed, SUBJECT, PERSON)]
    played = round(people.column("duration")[_shows(people, SOUND, ["on-screen"])].sum(), 6) >= PLAYED_SECONDS
    # A lone shot of something is B-roll, and a title or a photograph can't be shot again.
    if len(filmed) < 2 and not played:
        return
    if not _shows(shots, SIZE, WIDE).any():
        yield PickUp("No wide", "Nothing establishes where the scene takes place.")
    if not played and len(set(people.column("setup").tolist())) < 2:
        return
    close = shots[_shows(shots, SIZE, CLOSE)]
    if not close:
        yield PickUp("No close-up", "There are people in the scene, but no face is seen close.")
    elif not (_shows(close, SUBJECT, PERSON) | _shows(close, TYPE, ON_ONE_PERSON) | close.corrected(SIZE)).any():
        yield PickUp("No face seen close", "There are people in the scene, but its close-ups show other things.")
    kinds = [(_usual(setup.takes, TYPE), setup) for setup in setups]
    facing = [(kind, setup) for kind, setup in kinds if kind in ON_ONE_PERSON]
    if len(facing) == 1:
        kind, setup = facing[0]
        if kind == "over-the-shoulder":
            yield PickUp("No reverse", f"{setup.setup.title} looks over someone's shoulder, and nothing looks back.")
        elif played and any(kind in ("two-shot", "three-shot") for kind, _ in kinds):
            yield PickUp("No reverse", f"People share the scene, but only one has a single ({setup.setup.title}).")
    away = _shows(shots, TYPE, ["insert"]) | (shots.tags(PEOPLE) == PEOPLE.values.index("0"))
    if played and not away.any():
        yield PickUp("No insert", "Every shot shows people, so there is nothing to cut away to.")
