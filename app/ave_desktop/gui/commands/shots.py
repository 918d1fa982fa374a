"""Finding, marking and correcting the selected shots."""

from collections.abc import Callable
from typing import Any

from ave_desktop.core.query import Query, Term
from ave_desktop.core.shot import Group, GroupKind, Shot
from ave_desktop.gui.commands.footage import FootageCommands
from ave_desktop.gui.dialogs.nudge import NudgeDialog
from ave_desktop.gui.dialogs.review import ReviewDialog
from ave_desktop.gui.room import Room
from ave_desktop.gui.widgets import ask_name
from ave_desktop.library.library import Library
from ave_desktop.services.correcting import editing, recutting
from ave_desktop.services.searching.bins import set_bin
from ave_desktop.services.undo import Undoable


class ShotCommands:
    def __init__(self, room: Room, footage: FootageCommands) -> None:
        self._room, self._session, self._footage = room, room.session, footage

    @property
    def _ids(self) -> list[int]:
        return self._room.chosen.ids

    def similar(self) -> None:
        if ids := self._ids:
            self._room.finder.find(Query((Term("like", (str(ids[0]),)),)))

    def rest_of(self, kind: GroupKind) -> None:
        if (chosen := self._room.chosen) and (group := chosen[0].group(kind)):
            self._room.show_group(group)

    def save_bin(self) -> None:
        query = self._room.finder.query
        if not query.terms:
            self._session.complained.emit("A bin is a saved search. Search or filter first.")
        elif (name := ask_name(self._room.window, "Save the search as a bin")) is not None:
            self._session.edit("Save bin", lambda library: set_bin(library, name, query))

    def mark(self, title: str, **marks: Any) -> None:
        if ids := self._ids:
            self._session.edit(title, lambda library: editing.mark(library, ids, **marks))

    def type_in(self, field: str) -> None:
        self._room.inspector.fields[field].setFocus()
        self._room.inspector.fields[field].end(False)

    def review(self) -> None:
        self._room.viewer.transport.play(0)
        shots = self._room.finder.arrangement.hits.shots
        ReviewDialog(self._room.window, self._session, self._room.thumbnails, shots).open()

    def merge_groups(self, kind: GroupKind) -> None:
        ids = list(filter(None, dict.fromkeys(self._room.browser.selected.column(kind).tolist())))
        if len(ids) < 2:
            self._session.complained.emit(f"Select shots from two or more {kind}s to merge those.")
        else:
            self._session.edit(f"Merge {kind}s", lambda library: editing.merge_groups(library, kind, ids))

    def split_off(self, kind: GroupKind) -> None:
        if ids := self._ids:
            self._session.edit(f"New {kind}", lambda library: editing.regroup(library, kind, ids))

    def rename(self, group: Group | None) -> None:
        if group and (name := ask_name(self._room.window, f"Name the {group.kind}", group.name or "")) is not None:
            self._session.edit("Rename", lambda library: editing.name_group(library, group.kind, group.id, name))

    def split(self) -> None:
        if shot := self._room.viewed:
            frame = shot.start_frame + self._room.viewer.transport.position
            self._recut("Split shot", shot, recutting.split_shot, frame)
        else:
            self._session.complained.emit(
                "This corrects a cut in the footage, so choose the shot in the browser first."
            )

    def merge(self) -> None:
        selected = self._room.browser.selected
        if len(selected) == 2:
            self._recut("Merge shots", selected[0], recutting.merge_shots, selected[1].id)
        else:
            self._session.complained.emit("Select two shots that follow each other in a clip to merge them.")

    def nudge(self) -> None:
        """The cut at the start of the selected shot; for a clip's first shot, the one at its end."""
        if not (chosen := self._room.chosen):
            return
        shot, catalogue = chosen[-1], self._session.catalogue
        cut = shot.start_frame or shot.end_frame
        before, after = catalogue.shot_at(shot.clip.id, cut - 1), catalogue.shot_at(shot.clip.id, cut)
        if before is None or after is None or before == after:
            self._session.complained.emit("This clip has no cuts.")
            return
        dialog = NudgeDialog(self._room.window, before, after)
        dialog.accepted.connect(lambda: self._recut("Move cut", after, recutting.move_cut, dialog.frame))
        dialog.open()

    def _recut(self, title: str, shot: Shot, service: Callable[[Library, int, int], Undoable], at: int) -> None:
        self._session.edit(
            title, lambda library: service(library, shot.id, at), then=lambda: self._footage.analyse([shot.clip])
        )
