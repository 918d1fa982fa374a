"""The parts of the window, and how they follow one another."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QWidget

from ave_desktop.core.query import Query, Term
from ave_desktop.core.shot import Group, Hit, Shot
from ave_desktop.core.timeline import MAX_ITEMS, TOO_LONG, Excerpt
from ave_desktop.gui.browser.browser import Browser
from ave_desktop.gui.browser.finder import Finder
from ave_desktop.gui.browser.search_bar import SearchBar
from ave_desktop.gui.carrying import Carrier
from ave_desktop.gui.images import Decoded, Thumbnails
from ave_desktop.gui.panels.filters import Filters
from ave_desktop.gui.panels.inspector import Inspector
from ave_desktop.gui.panels.suggestions import Suggestions
from ave_desktop.gui.session import Session
from ave_desktop.gui.tasks import Lane
from ave_desktop.gui.timeline.cutting import Cutting
from ave_desktop.gui.timeline.view import TimelineView
from ave_desktop.gui.viewer.reel import SourceReel
from ave_desktop.gui.viewer.viewer import Viewer
from ave_desktop.library.library import Library
from ave_desktop.services.catalogue.shot_lists import Shots

if TYPE_CHECKING:
    from ave_desktop.services.cutting.suggesting import Suggestion


class Room:
    def __init__(self, window: QWidget, library: Library, timeline_name: str) -> None:
        self.window = window
        session = self.session = Session(library, window, timeline_name)
        self.chores = Lane(window)
        """For whatever a command has to work out before it can go on."""
        self.thumbnails, self._scrubbed, self._strips = (
            Thumbnails(library, window),
            Decoded(window, 60),
            Decoded(window, 80),
        )
        self.finder = Finder(session, window)
        self.search_bar, self.filters = SearchBar(self.finder), Filters(session, self.finder)
        self.browser = Browser(session, self.finder, self.thumbnails, self._scrubbed)
        self.viewer, self.inspector = Viewer(self.thumbnails), Inspector(session)
        self.cutting = Cutting(session, self.viewer, window)
        self.timeline = TimelineView(session, self.cutting, self.viewer.transport, self.thumbnails, self._strips)
        self.suggestions = Suggestions(session, self.cutting, self.thumbnails)
        self._viewed: Shot | None = None
        self._suggested: Excerpt | None = None
        self._browsing = True
        """Whether what is in the viewer came from the browser, and not from the suggestions or the timeline."""

        self.chores.failed.connect(session.complained)
        self.search_bar.objected.connect(self.browser.object)
        self.search_bar.left.connect(self.browser.go_to_results)
        self.viewer.refused.connect(session.complained)
        self.viewer.left.connect(self.browser.resume)
        self.inspector.finished.connect(self._give_keys_back)
        self.browser.picked.connect(self._view_hit)
        self.browser.selection_changed.connect(self._inspect)
        self.viewer.transport.moved.connect(self._follow_viewer)
        self.inspector.moment_chosen.connect(self._go_to_moment)
        self.suggestions.picked.connect(self._view_suggestion)
        self.suggestions.placeholders_described.connect(self.timeline.describe_placeholders)
        session.catalogue_changed.connect(self._follow_catalogue)
        for view in (self.browser.grid, self.browser.table):
            Carrier(view.viewport(), self._carried_from_browser, self.timeline)
        Carrier(self.suggestions.list.viewport(), self.suggestions.carried_from, self.timeline)
        Carrier(self.viewer.screen_, lambda _: [marked] if (marked := self._marked) else [], self.timeline)

    def close(self) -> None:
        self.inspector.shut()
        self.suggestions.shut()
        self.chores.drop()
        for part in (self.viewer.transport, self.finder, self.chores, self.thumbnails, self._scrubbed, self._strips):
            part.close()
        self.session.close()

    @property
    def viewed(self) -> Shot | None:
        """The shot in the viewer, unless that shows the timeline."""
        return self._viewed if isinstance(self.viewer.transport.reel, SourceReel) else None

    @property
    def chosen(self) -> Shots:
        """What tags and marks apply to: the selection while the editor is browsing, else the shot on screen."""
        if self._browsing and self.browser.selected:
            return self.browser.selected
        catalogue, transport = self.session.catalogue, self.viewer.transport
        source = transport.reel.source_at(transport.position) if transport.reel else None
        shot = catalogue.shot_at(source[0].id, source[1]) if source else None
        return catalogue.shots_with([shot.id]) if shot else catalogue.shots[:0]

    @property
    def _marked(self) -> Excerpt | None:
        """It counts as a suggestion until the editor moves its marks."""
        return self._suggested if self._suggested == self.viewer.marked else self.viewer.marked

    def view(self, shot: Shot, frame: int | None = None, marked: Excerpt | None = None) -> None:
        self._viewed, self._suggested = shot, marked
        self.viewer.show_excerpt(Excerpt.of(shot), frame, marked)

    def show_group(self, group: Group) -> None:
        self.finder.find(Query((Term(group.kind, (str(group.id),)),)))

    def source(self) -> list[Excerpt]:
        """What an edit puts in the timeline: the viewer's marked range, or else the selected shots."""
        selected, viewed, marked = self.browser.selected, self.viewed, self._marked
        if viewed and marked and (len(selected) < 2 or viewed not in selected):
            return [marked]
        if len(selected) > MAX_ITEMS:
            self.session.complained.emit(TOO_LONG)
            return []
        return [Excerpt.of(shot) for shot in selected]

    def _carried_from_browser(self, point: QPoint) -> list[Excerpt]:
        return self.source() if self.browser.view.indexAt(point).isValid() else []

    def _view_hit(self, hit: Hit) -> None:
        self.cutting.select([])  # Or Delete, pressed in the browser, would take shots out of the cut.
        was_browsing, self._browsing = self._browsing, True
        if self.viewed != hit.shot or hit.frame is not None:
            self.view(hit.shot, hit.frame)
        if not was_browsing:
            self.suggestions.list.clearSelection()
            self._inspect()
        self.inspector.quote(hit.frame if self.finder.seeks_words else None)

    def _go_to_moment(self, frame: int) -> None:
        """Within the shot that is on screen the marks stay, so that a line can be marked from its start to the next."""
        shot = self.inspector.shots[0]
        if self.viewed == shot:
            self.viewer.transport.seek(frame - shot.start_frame)
        else:
            self.view(shot, frame)

    def _view_suggestion(self, suggestion: Suggestion) -> None:
        self._browsing = False
        self.view(suggestion.shot, suggestion.excerpt.start_frame, suggestion.excerpt)

    def _follow_viewer(self) -> None:
        self._browsing = self._browsing and not self.cutting.on_screen
        if not self._browsing and self.chosen.ids[:1] != self.inspector.shots[:2].ids:
            self._inspect()

    def _inspect(self) -> None:
        """A timeline that plays on must not take the shot away from under a note or an open list of tags."""
        if not (self.viewer.transport.speed and self.cutting.on_screen and self.inspector.in_use):
            self.inspector.show_shots(self.chosen)

    def _give_keys_back(self) -> None:
        if self._browsing:
            self.browser.focus()
        else:
            (self.viewer if self.cutting.on_screen else self.suggestions.list).setFocus()

    def _follow_catalogue(self) -> None:
        """The viewed shot may have been recut, relinked or forgotten. If it has only been tagged, it plays on."""
        if old := self.viewed:
            frame = old.start_frame + self.viewer.transport.position
            new = self._viewed = self.session.catalogue.shot_at(old.clip.id, frame)
            if new is None:
                self.viewer.show_reel(None)
            elif Excerpt.of(new) != Excerpt.of(old):
                self.view(new, frame)
