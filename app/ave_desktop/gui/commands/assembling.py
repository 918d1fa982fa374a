"""The timeline commands that ask the editor something."""

from dataclasses import replace

from ave_desktop.core.timeline import Excerpt
from ave_desktop.gui.dialogs.order import OrderDialog
from ave_desktop.gui.room import Room
from ave_desktop.gui.widgets import ask_name
lazy from ave_desktop.services.cutting.ordering import MAX_ORDERED, suggest_order


class AssemblyCommands:
    def __init__(self, room: Room) -> None:
        self._room, self._cutting = room, room.cutting

    def new_timeline(self) -> None:
        if (name := ask_name(self._room.window, "New timeline", self._cutting.unused_name())) is not None:
            self._cutting.create(name)

    def rename_timeline(self) -> None:
        if (name := ask_name(self._room.window, "Rename the timeline", self._cutting.timeline.name)) is not None:
            self._cutting.create(name, rename=True)

    def order(self) -> None:
        """Of the timeline's selection if the timeline is on screen, else of the browser's."""
        room, timeline = self._room, self._cutting.timeline
        in_place = self._cutting.on_screen or len(room.browser.selected) < 2
        chosen = {i: item for i in self._cutting.selection if isinstance(item := timeline.items[i], Excerpt)}
        selected = room.browser.selected
        pictured = selected[selected.column("has_picture")][: MAX_ORDERED + 1]  # Enough to be refused.
        excerpts = list(chosen.values() if in_place else map(Excerpt.of, pictured))
        if len(excerpts) < 2:
            room.session.complained.emit("Select two or more shots, in the browser or in the timeline, to order them.")
            return
        library, catalogue = room.session.library, room.session.catalogue

        def apply(order: list[int]) -> None:
            ordered = [replace(excerpts[index], suggested=True) for index in order]
            if not in_place:
                self._cutting.append(ordered)
            elif self._cutting.timeline == timeline:
                placed = dict(zip(chosen, ordered, strict=True))
                items = tuple(placed.get(index, item) for index, item in enumerate(timeline.items))
                self._cutting.save("Apply order", replace(timeline, items=items))

        def preview(order: list[int]) -> None:
            room.viewer.transport.play(0)
            verb = "Reorder" if in_place else "Append to the timeline"
            dialog = OrderDialog(room.window, room.thumbnails, excerpts, order, verb)
            dialog.accepted.connect(lambda: apply(order))
            dialog.open()

        room.chores.run(lambda: suggest_order(library, catalogue, excerpts), preview)
