"""Gives new shots their setups and scenes, from stored features. Shots that have them keep them."""

from collections.abc import Sequence

from ave_desktop.core.shot import GroupKind, Shot
from ave_desktop.library.library import Library
from ave_desktop.services.analysis.version import analysis_version
from ave_models.grouping.scenes import assign_scenes
from ave_models.grouping.setups import assign_setups
from ave_models.grouping.shots import SeenShot


def group_new_shots(library: Library) -> bool:
    """Whether there were any."""
    if not library.analyses.has_ungrouped(analysis_version()):
        return False
    with library.reading():
        looks = library.analyses.features("look", analysis_version())
        by_clip = library.shots.of_clips(library.clips.load(library.clips.revisions()))
    # In order of path, so that the result doesn't depend on which worker finished first.
    shots = [s for own in sorted(by_clip.values(), key=lambda own: own[0].clip.path) for s in own if s.id in looks]
    seen = [
        SeenShot(
            shot.clip.id,
            looks[shot.id].vectors,
            float(shot.duration),
            shot.opening.kind,
            shot.clip.recorded,
            shot.setup and shot.setup.id,
            shot.scene and shot.scene.id,
        )
        for shot in shots
    ]
    setups = _join_chapters(shots, assign_setups(seen), GroupKind.SETUP)
    seen = [shot._replace(setup=setup) for shot, setup in zip(seen, setups, strict=True)]
    scenes = _join_chapters(shots, assign_scenes(seen), GroupKind.SCENE)
    with library.writing():
        for kind, labels in ((GroupKind.SETUP, setups), (GroupKind.SCENE, scenes)):
            existing = {group.id for shot in shots if (group := shot.group(kind))}
            library.analyses.place(kind, {shot.id: label for shot, label in zip(shots, labels, strict=True)}, existing)
    return True


def _join_chapters(shots: Sequence[Shot], labels: list[int], kind: GroupKind) -> list[int]:
    """A take that the camera split across files is still one take."""
    closing = {shot.clip.path: place for place, shot in enumerate(shots)}
    for place, shot in enumerate(shots):
        if shot.start_frame == 0 and shot.clip.follows in closing and shot.group(kind) is None:
            labels[place] = labels[closing[shot.clip.follows]]
    return labels
