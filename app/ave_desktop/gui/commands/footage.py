"""Bringing footage in, and keeping its analysis up to date."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QMessageBox

from ave_desktop.core.clip import Clip, Status
from ave_desktop.core.progress import Progress
from ave_desktop.core.words import counted
from ave_desktop.gui.preferences import Preferences
from ave_desktop.gui.room import Room
from ave_desktop.gui.work import Errand, WorkQueue
from ave_desktop.services.background import Outcome
from ave_desktop.services.searching.follow_up import waiting_work
lazy from ave_desktop.services.viewing.luts import clips_with_edited_luts, set_lut

_IMPORT = "ave_desktop.services.importing:import_footage"
_CHECK = "ave_desktop.services.recognising:check_clips"
_PREVIEW = "ave_desktop.services.previews:preview_footage"


class FootageCommands:
    def __init__(self, room: Room, settings: Preferences, device: str) -> None:
        self._room, self._settings, self._device = room, settings, device
        self.analysis = WorkQueue(room.session, room.window)
        self.analysis.progressed.connect(self._search_again)
        self.analysis.progressed.connect(lambda progress: room.browser.set_working(progress is not None))
        room.browser.finish_wanted.connect(lambda: self.follow_up(asked=True))
        self.previews = WorkQueue(room.session, room.window)
        for queue in (self.analysis, self.previews):
            queue.progressed.connect(room.browser.arrivals.follow)
        self._checked: set[object] = set()
        """The changes of files and LUTs that have been looked into, so that none is twice."""
        room.session.catalogue_changed.connect(self._check_files)

    def close(self) -> None:
        self.previews.close()
        self.analysis.close()

    def choose_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(
            self._room.window, "Import a folder", self._settings.place("import")
        ):
            self._settings.setValue("places/import", folder)
            self.import_paths([Path(folder)])

    def choose_files(self) -> None:
        names, _ = QFileDialog.getOpenFileNames(self._room.window, "Import files", self._settings.place("import"))
        self.import_paths([Path(name) for name in names])

    def import_paths(self, paths: Sequence[Path]) -> None:
        if paths:
            self.previews.add(Errand(_PREVIEW, {"paths": [path.absolute() for path in paths]}))
        self.analyse_paths(paths)

    def analyse_paths(self, paths: Sequence[Path], *, reanalyze: bool = False) -> None:
        """Without previews, which only new files have."""
        if paths:
            arguments = {"paths": [path.absolute() for path in paths], "reanalyze": reanalyze, "device": self._device}
            self._room.browser.set_importing(True)
            self.analysis.add(Errand(_IMPORT, arguments, "Looking for footage", then=self._imported))

    def analyse(self, clips: Sequence[Clip], *, again: bool = False) -> None:
        """Brings those clips up to date, as after a cut has been moved."""
        self.analyse_paths(sorted({c.path for c in clips if c.status is not Status.OFFLINE}), reanalyze=again)

    def look_for_changes(self) -> None:
        """While the editor was in another program, a drive may have come or gone, or a file or a LUT been rewritten."""
        session = self._room.session
        session.refresh(check_drives=True)

        def analyse(edited: dict[int, str]) -> None:
            clips, new = session.catalogue.clips, edited.items() - self._checked
            self._checked |= new
            self.analyse([clips[id_] for id_, _ in new if id_ in clips])

        if not session.library.read_only:
            self._room.chores.run(lambda: clips_with_edited_luts(session.library), analyse)

    def _check_files(self) -> None:
        unchecked = {(e.listing.clip_id, e.whereabouts.stamp) for e in self._room.session.catalogue.unchecked}
        if new := unchecked - self._checked:
            self._checked |= new
            arguments = {"clip_ids": sorted(id_ for id_, _ in new)}
            self.analysis.add(Errand(_CHECK, arguments, "Checking changed files", then=lambda _: self.follow_up()))

    def reanalyze(self) -> None:
        selected = self._room.chosen
        clips, ids = selected.catalogue.clips, selected.clip_ids()
        self._room.chores.run(lambda: [clips[id_] for id_ in ids], lambda own: self.analyse(own, again=True))

    def follow_up(self, *, asked: bool = False) -> None:
        """Picture search and speech come after the tags, and only while the editor wants nothing else done."""

        def start(services: list[str]) -> None:
            for service in services if not self.analysis.busy and (asked or self.in_background) else ():
                self.analysis.add(Errand(service, {"device": self._device}, "Preparing search", yields=True))

        self._room.chores.run(lambda: waiting_work(self._room.session.library), start)

    @property
    def in_background(self) -> bool:
        return bool(self._settings.value("follow_up", True, bool))

    def set_in_background(self, wanted: bool) -> None:
        self._settings.setValue("follow_up", wanted)
        self.follow_up()

    def forget(self) -> None:
        ids, session = self._room.chosen.clip_ids(), self._room.session
        question = (
            f"Remove {counted(len(ids), 'clip')} from the library, with all of their shots, corrections and notes?\n"
            "The files stay. This can't be undone."
        )
        if ids and QMessageBox.question(self._room.window, "Remove clips", question) == QMessageBox.StandardButton.Yes:
            session.write(lambda: session.library.clips.forget(ids, with_work=True), session.undo_stack.clear)

    def set_lut(self, *, for_camera: bool = False, remove: bool = False) -> None:
        session, selected = self._room.session, self._room.chosen
        if not selected or (for_camera and not selected[0].clip.camera):
            session.complained.emit("This clip doesn't name its camera." if selected else "Select a shot first.")
            return
        clip, cube = selected[0].clip, ""
        target: Path | str = clip.camera if for_camera and clip.camera else clip.path.parent
        if remove:
            target = session.library.settings.luts().rule_for(clip.path, clip.camera) or target
        else:
            cube, _ = QFileDialog.getOpenFileName(
                self._room.window, "Choose a LUT", self._settings.place("lut"), "LUT (*.cube)"
            )
            if not cube:
                return
            self._settings.setValue("places/lut", str(Path(cube).parent))
        clips = session.catalogue.clips.values()

        def changed() -> None:
            self._room.chores.run(lambda: [c for c in clips if target in (c.camera, *c.path.parents)], self.analyse)

        session.edit("Change LUT", lambda library: set_lut(library, target, Path(cube) if cube else None), then=changed)

    def _search_again(self, progress: Progress | None) -> None:
        """Indexing and transcribing change no shots, but they do change what words find."""
        if (progress is None or progress.stored) and self._room.finder.seeks_words:
            self._room.finder.refresh()

    def _imported(self, outcome: Outcome) -> None:
        self._room.browser.set_importing(False)
        if not self.analysis.has_waiting:
            self.previews.drop()
            self._room.browser.arrivals.empty()
        self._room.thumbnails.expire()
        if not outcome.cancelled and not outcome.error:
            self.follow_up()
