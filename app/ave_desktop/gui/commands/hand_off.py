"""Handing cuts and lists over, and reading a cut that was begun elsewhere."""

import re
from fractions import Fraction
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QInputDialog, QMessageBox

from ave_desktop.core.clip import printable
from ave_desktop.core.errors import RateNeededError
from ave_desktop.core.frame_index import STANDARD_RATES
from ave_desktop.core.words import rate_title
from ave_desktop.gui.preferences import Preferences
from ave_desktop.gui.room import Room
from ave_desktop.gui.work import Errand, WorkQueue
from ave_desktop.services.cutting.timelines import added_timeline
lazy from ave_desktop.services.cutting.coverage import export_pickups
lazy from ave_desktop.services.hand_off.conforming import TIMELINE_ENDINGS, ConformResult, import_timeline
lazy from ave_desktop.services.hand_off.exporting import TARGETS

_EXPORTING = "ave_desktop.services.hand_off.exporting"


class HandOffCommands:
    def __init__(self, room: Room, settings: Preferences) -> None:
        self._room, self._settings = room, settings
        self.exports = WorkQueue(room.session, room.window)

    def export_timeline(self) -> None:
        name = self._room.cutting.timeline.name
        self._export(name, "export_timeline", {"name": name}, bool(self._room.cutting.timeline.excerpts))

    def export_shots(self) -> None:
        """The selection if it is several shots, else everything that the search found."""
        room = self._room
        shots = room.browser.selected if len(room.browser.selected) > 1 else room.finder.arrangement.hits.shots
        title = next((name for name, text in room.session.bins.items() if text == str(room.finder.query)), "Shots")
        self._export(title, "export_shots", {"title": title, "shot_ids": shots.ids}, bool(shots))

    def export_pickups(self) -> None:
        session = self._room.session
        if chosen := self._ask_where("Pick-ups", {"Spreadsheet (*.csv)": ".csv"}):
            out, _, overwrite = chosen
            write = partial(export_pickups, session.library, session.catalogue, out, overwrite=overwrite)
            self._room.chores.run(write, lambda _: session.said.emit(f"Exported the pick-up list to {printable(out)}."))

    def import_timeline(self) -> None:
        kinds, place = f"Timelines (*{' *'.join(TIMELINE_ENDINGS)})", self._settings.place("export")
        if name := QFileDialog.getOpenFileName(self._room.window, "Import a timeline", place, kinds)[0]:
            self._conform(Path(name), None)

    def _conform(self, path: Path, rate: Fraction | None) -> None:
        session = self._room.session

        def read() -> ConformResult | None:
            try:
                return import_timeline(session.library, path, rate=rate)
            except RateNeededError:
                if rate:
                    raise
                return None

        def show(result: ConformResult | None) -> None:
            if result:
                session.edit("Import timeline", lambda library: added_timeline(library, result.timeline))
                session.open_timeline(result.timeline.name)
                session.said.emit(str(result))
                return
            rates, question = (
                {rate_title(r): r for r in sorted(STANDARD_RATES) if 23 < r <= 60},
                "The list's frame rate:",
            )
            typed, chosen = QInputDialog.getItem(
                self._room.window, "Import a timeline", question, list(rates), 2, False
            )
            if chosen:
                self._conform(path, rates[typed])

        self._room.chores.run(read, show)

    def _export(self, title: str, function: str, arguments: dict[str, object], has_shots: bool) -> None:
        if not has_shots:
            self._room.session.complained.emit("There are no shots to export.")
            return
        kinds = {f"{target.title} (*{target.suffix})": name for name, target in TARGETS.items()}
        if chosen := self._ask_where(title, {kind: TARGETS[name].suffix for kind, name in kinds.items()}):
            out, kind, overwrite = chosen
            arguments |= {"target": kinds[kind], "out": out, "overwrite": overwrite}
            self.exports.add(Errand(f"{_EXPORTING}:{function}", arguments, "Exporting"))

    def _ask_where(self, title: str, suffixes: dict[str, str]) -> tuple[Path, str, bool] | None:
        """The file, its kind, and whether the editor has agreed to replace it."""
        start = Path(self._settings.place("export"), re.sub(r"[^\w -]", "_", title))
        last = str(self._settings.value("export_kind", ""))
        name, kind = QFileDialog.getSaveFileName(self._room.window, "Export", str(start), ";;".join(suffixes), last)
        if not name:
            return None
        self._settings.setValue("places/export", str(Path(name).parent))
        self._settings.setValue("export_kind", kind)
        out = Path(name if name.lower().endswith(suffixes[kind]) else name + suffixes[kind])
        if out == Path(name) or not out.exists():  # The dialog has asked about the name as it was typed.
            return out, kind, out.exists()
        answer = QMessageBox.question(self._room.window, "Export", "A file of that name exists already. Replace it?")
        return (out, kind, True) if answer == QMessageBox.StandardButton.Yes else None
