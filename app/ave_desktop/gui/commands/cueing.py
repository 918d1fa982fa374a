"""Marking a film's ad cue points, and going to them."""

from ave_desktop.core.cues import AD_CUE, Cue
from ave_desktop.core.query import Query, Term
from ave_desktop.gui.dialogs.cues import CuesDialog
from ave_desktop.gui.room import Room
lazy from ave_desktop.services.cutting.cueing import SceneChanges, find_scene_changes, mark_cues


def show_cues(room: Room) -> None:
    room.finder.find(Query((Term("keyword", (AD_CUE,)),)))


def choose_cues(room: Room) -> None:
    """For the clip of the selected shots."""
    clips = room.chosen.clip_ids()
    if len(clips) != 1:
        room.session.complained.emit("Select a shot of one edited film to find its ad cue points.")
        return

    clip = room.chosen[0].clip

    def find() -> SceneChanges:
        return find_scene_changes(room.session.library, clip)

    def mark(cues: list[Cue]) -> None:
        room.session.edit("Mark ad cues", lambda library: mark_cues(library, clip, cues))
        if cues:
            show_cues(room)

    def preview(changes: SceneChanges) -> None:
        room.viewer.transport.play(0)
        dialog = CuesDialog(room.window, room.thumbnails, changes)
        dialog.accepted.connect(lambda: mark(dialog.cues))
        dialog.open()

    room.chores.run(find, preview)
