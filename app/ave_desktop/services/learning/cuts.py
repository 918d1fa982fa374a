"""The library's timelines and edited files, as lessons for the suggestions."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from ave_desktop.core.timeline import Excerpt, Item
from ave_desktop.core.vocabulary import ATTRIBUTES
from ave_desktop.library.library import Library
from ave_desktop.services.analysis.version import analysis_version
from ave_desktop.services.catalogue.catalogue import Catalogue
from ave_desktop.services.cutting.candidates import StoredFeatures, with_shot
from ave_desktop.services.cutting.ranges import Placed
from ave_desktop.services.cutting.timelines import find_timeline
from ave_models.learning.cuts import Length, MissingSize, MissingTags, NextAndOrder, Questions, Step

EDITED_FROM = 8
"""A file of so many shots is taken to be an edit, and not a take with a flash or two in it."""
MOST_CUTS = 3000


def questions(library: Library) -> dict[str, Questions]:
    with library.reading():
        catalogue = Catalogue().refreshed(library)
        runs = list(_distinct(_cuts(library, catalogue)))
        stored = StoredFeatures(library, catalogue, (each.shot for run, _ in runs for each in run))
    met: Counter[tuple[int, int]] = Counter()
    steps = [list(_steps(stored, run, in_one_file, met)) for run, in_one_file in runs]
    return {
        "next-shot": NextAndOrder(steps),
        "missing-size": MissingSize(steps),
        "missing-tags": MissingTags(steps, {name: attribute.values for name, attribute in ATTRIBUTES.items()}),
        "length": Length(steps),
    }


def _cuts(library: Library, catalogue: Catalogue) -> Iterator[tuple[list[Placed], bool]]:
    """Shots that follow each other, and whether they do so in one file. The editor's own timelines come first."""
    for name in library.timelines.names():
        timeline = find_timeline(library, name, catalogue)
        for _, items in groupby(map(_chosen_by_editor, timeline.items if timeline else ()), bool):
            yield [with_shot(catalogue, item, item.middle_frame) for item in items if item], False
    for clip_id in library.learned.edited_clips(analysis_version(), EDITED_FROM):
        yield [Placed(shot, Excerpt.of(shot)) for shot in catalogue.shots_of(clip_id)], True


def _chosen_by_editor(item: Item) -> Excerpt | None:
    return item if isinstance(item, Excerpt) and not item.suggested else None


def _distinct(cuts: Iterator[tuple[list[Placed], bool]]) -> Iterator[tuple[list[Placed], bool]]:
    """Without the cuts that have come before, as in an earlier version of a timeline: they would test their copies."""
    met: set[tuple[int, int]] = set()
    room = MOST_CUTS
    for placed, in_one_file in cuts:
        names = [(earlier.shot.id, later.shot.id) for earlier, later in pairwise(placed[: room + 1])]
        new = [name not in met for name in names]
        for is_new, places in groupby(range(len(names)), new.__getitem__):
            if is_new:
                own = list(places)
                room -= len(own)
                yield placed[own[0] : own[-1] + 2], in_one_file
        met.update(names)
        if not room:
            return


def _steps(
    stored: StoredFeatures, run: Sequence[Placed], in_one_file: bool, met: Counter[tuple[int, int]]
) -> Iterator[Step]:
    """Sound that runs on across the cuts of one file would give every answer away, and takes have none of it.

    A cut is named by its two shots and by how often they have `met`, so it keeps its name when it is trimmed.
    """
    pieces = stored.pieces(run)
    for number, ((shot, excerpt), piece) in enumerate(zip(run, pieces, strict=True)):
        pair = run[max(number - 1, 0)].shot.id, shot.id
        met[pair] += 1
        whole = excerpt.clip.still or excerpt.end_frame - excerpt.start_frame == excerpt.clip.frames
        key = hash((*pair, met[pair])) % 2**61
        yield Step(key, piece._replace(head=None, tail=None) if in_one_file else piece, timed=not whole)
