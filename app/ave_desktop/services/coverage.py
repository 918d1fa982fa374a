"""What each scene has been shot with, and what an editor would send the crew back for."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ave_desktop.core.shot import Group, Pick, Shot
from ave_desktop.core.vocabulary import PEOPLE, SIZE, SOUND, SUBJECT, TYPE, Attribute
from ave_desktop.library.library import Library
from ave_desktop.services.catalogue import Catalogue
from ave_desktop.services.exporting import write_table
from ave_desktop.services.reasons import ON_ONE_PERSON, is_black

WIDE, CLOSE = SIZE.values[:2], SIZE.values[-2:]
PERSON = ("human", "face")
PLAYED_SECONDS = 10
"""Of people with their own sound, which makes a scene dialogue or an interview rather than B-roll."""


@dataclass(frozen=True)
class SetupCoverage:
    setup: Group
    size: str | None
    """That of most of its takes."""
    takes: list[Shot]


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
    """Scenes in the catalogue's order. Rejected takes and plain black don't count."""
    scenes: dict[Group, dict[Group, list[Shot]]] = defaultdict(lambda: defaultdict(list))
    for shot in catalogue.shots:
        if shot.scene and shot.setup and shot.pick is not Pick.REJECT and not is_black(shot):
            scenes[shot.scene][shot.setup].append(shot)
    covered = []
    for scene, own in scenes.items():
        setups = [SetupCoverage(setup, _usual(takes, SIZE), takes) for setup, takes in own.items()]
        setups.sort(key=lambda setup: ((*SIZE.values, None).index(setup.size), setup.setup.id))
        covered.append(SceneCoverage(scene, setups, list(_pickups(setups))))
    return covered


def export_pickups(library: Library, catalogue: Catalogue, out: Path, *, overwrite: bool = False) -> None:
    """A row for each pick-up, with a clip by which the crew can tell the scene."""
    rows = []
    for scene in coverage(catalogue):
        shot = scene.setups[0].takes[0]
        reference = shot.clip.name, str(shot.clip.timecode_at(shot.start_frame))
        rows += [(scene.scene.title, pickup.what, pickup.why, *reference) for pickup in scene.missing]
    write_table(library, out, ("Scene", "Missing", "Why", "Reference clip", "Timecode"), rows, overwrite=overwrite)


def _usual(takes: Sequence[Shot], attribute: Attribute) -> str | None:
    """Where the editor has corrected some takes, only those have a say."""
    voters = [take for take in takes if attribute.name in take.corrected] or takes
    return Counter(take.tags[attribute.name] for take in voters).most_common(1)[0][0]


def _shows(shot: Shot, attribute: Attribute, values: Sequence[str]) -> bool:
    """At any moment, so a take that begins wide and ends close covers both."""
    moments = (moment.value for moment in shot.moments if moment.attribute == attribute.name)
    return any(value in values for value in (shot.tags[attribute.name], *moments))


def _pickups(setups: Sequence[SetupCoverage]) -> Iterator[PickUp]:
    shots = [take for setup in setups for take in setup.takes]
    filmed = [shot for shot in shots if not shot.clip.still and shot.tags[SUBJECT.name] != "text"]
    people = [shot for shot in filmed if _shows(shot, SUBJECT, PERSON)]
    played = sum(shot.duration for shot in people if _shows(shot, SOUND, ["on-screen"])) >= PLAYED_SECONDS
    # A lone shot of something is B-roll, and a title or a photograph can't be shot again.
    if len(filmed) < 2 and not played:
        return
    if not any(_shows(shot, SIZE, WIDE) for shot in shots):
        yield PickUp("No wide", "Nothing establishes where the scene takes place.")
    if not played and len({shot.setup for shot in people}) < 2:
        return
    if not any(_shows(shot, SIZE, CLOSE) for shot in people):
        yield PickUp("No close-up", "There are people in the scene, but no face is seen close.")
    kinds = [(_usual(setup.takes, TYPE), setup) for setup in setups]
    facing = [(kind, setup) for kind, setup in kinds if kind in ON_ONE_PERSON]
    if len(facing) == 1:
        kind, setup = facing[0]
        if kind == "over-the-shoulder":
            yield PickUp("No reverse", f"{setup.setup.title} looks over someone's shoulder, and nothing looks back.")
        elif played and any(kind in ("two-shot", "three-shot") for kind, _ in kinds):
            yield PickUp("No reverse", f"People share the scene, but only one has a single ({setup.setup.title}).")
    away = (_shows(shot, TYPE, ["insert"]) or shot.tags[PEOPLE.name] == "0" for shot in shots)
    if played and not any(away):
        yield PickUp("No insert", "Every shot shows people, so there is nothing to cut away to.")
