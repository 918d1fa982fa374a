"""The tags and notes of the chosen shots. A change here applies to all of them."""

from functools import partial
from html import escape

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QApplication, QFrame, QGridLayout, QLabel, QLineEdit, QScrollArea

from ave_desktop.core.shot import GroupKind
from ave_desktop.core.speech import Line, line_at
from ave_desktop.core.vocabulary import ATTRIBUTES, value_title
from ave_desktop.core.words import counted, rate_title
from ave_desktop.gui import captions, theme
from ave_desktop.gui.session import Session
from ave_desktop.gui.tasks import Lane
from ave_desktop.gui.widgets import STRETCH, Choice, column, holder, label
from ave_desktop.services.catalogue.shot_lists import Shots
from ave_desktop.services.correcting import editing
from ave_desktop.services.searching.transcribing import lines_of

_NONE, _PREDICTED = "none", "predicted"
_MOST_LINES = 200


class Inspector(QScrollArea):
    moment_chosen = Signal(int)
    finished = Signal()
    """The editor is done typing, so the keys should work on shots again."""

    def __init__(self, session: Session) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._session, self._lane = session, Lane(self)
        self._lane.failed.connect(session.complained)
        self.shots = session.catalogue.shots[:0]
        self._lines: list[Line] = []
        self._matched: int | None = None
        self.facts, self.said = label(role="muted", wrap=True), label(wrap=True)
        self.choices, self._confidences = (
            {name: Choice() for name in ATTRIBUTES},
            {name: label() for name in ATTRIBUTES},
        )
        self.fields = {name: QLineEdit() for name in (*map(str, GroupKind), "keywords", "note")}
        self._shown = dict.fromkeys(self.fields, "")
        self.moments = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.moments.linkActivated.connect(lambda frame: self.moment_chosen.emit(int(frame)))
        self.moments.hide()
        grid = QGridLayout()
        grid.setSpacing(4)
        for place, (name, attribute) in enumerate(ATTRIBUTES.items()):
            choice, left = self.choices[name], place // 4 * 3
            for value in (*attribute.values, None):
                choice.addItem(value_title(value), value or _NONE)
            choice.addItem("As predicted", _PREDICTED)
            choice.setMinimumWidth(70)
            choice.activated.connect(partial(self._correct, name))
            self._confidences[name].setFixedWidth(32)
            for offset, widget in enumerate((label(attribute.title, "muted"), choice, self._confidences[name])):
                grid.addWidget(widget, place % 4, left + offset)
            grid.setColumnStretch(left + 1, 4 if left else 5)
        cells = ((4, 0, 2), (4, 3, 2), (5, 0, 5), (6, 0, 5))
        for (name, field), (line, left, span) in zip(self.fields.items(), cells, strict=True):
            grid.addWidget(label(name.capitalize(), "muted"), line, left)
            grid.addWidget(field, line, left + 1, 1, span)
            field.editingFinished.connect(partial(self._save, name))
            field.returnPressed.connect(self.finished)
        self.setWidget(holder(column(self.facts, self.said, grid, self.moments, STRETCH, margin=8), "panel"))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.show_shots(self.shots)

    def shut(self) -> None:
        self._save_typing()
        self._lane.close()

    @property
    def in_use(self) -> bool:
        return self.isAncestorOf(QApplication.focusWidget() or self.window()) or bool(QApplication.activePopupWidget())

    def quote(self, frame: int | None) -> None:
        """Puts what is said at that frame above the tags, where a search for dialogue shows what it found."""
        self._matched = frame
        line = "" if frame is None else line_at(self._lines, frame)
        self.said.setText(f"“{line}”" if line else "")
        self.said.setVisible(bool(line))

    def show_shots(self, shots: Shots) -> None:
        same = np.array_equal(shots.column("id"), self.shots.column("id"))
        if not same:
            self._save_typing()
            self._lines = []
        self.quote(self._matched if same else None)
        self.shots = shots
        self.facts.setText(_facts(shots))
        for name, choice in self.choices.items():
            shared = _alike(shots.tags(ATTRIBUTES[name]))
            choice.setEnabled(bool(shots))
            choice.setPlaceholderText("Mixed" if shots else " ")
            choice.setCurrentIndex(choice.findData(shots[0].tags[name] or _NONE) if shared else -1)
            self._show_confidence(name)
        for name, field in self.fields.items():
            if not (same and field.isModified()):  # News from an import must not wipe what is being typed.
                self._show_field(name, field)
        if len(shots) == 1:
            self._lane.run_instead(partial(lines_of, self._session.library, shots[0]), self._show_moments)
        if not same:
            self.moments.hide()

    def _show_confidence(self, name: str) -> None:
        shots, text = self.shots, self._confidences[name]
        confidence = shots[0].confidence[name] if len(shots) == 1 else None
        corrected = bool(shots) and shots.corrected(ATTRIBUTES[name]).all()
        colour = theme.GOOD if corrected else theme.WARNING if (confidence or 0) < theme.UNSURE else theme.MUTED
        palette = text.palette()
        palette.setColor(text.foregroundRole(), colour)
        text.setPalette(palette)
        text.setText("✓" if corrected else "" if confidence is None else f"{min(confidence, 0.99):.0%}")
        text.setToolTip("Set by you" if corrected else "How sure the model is")

    def _show_field(self, name: str, field: QLineEdit) -> None:
        shots, enabled, hint = self.shots, bool(self.shots), ""
        if name == "keywords":
            shared = (
                [w for w in shots[0].keywords if all(w in own.keywords for own in shots.writings())] if shots else []
            )
            text, hint = ", ".join(shared), "Separated by commas"
        elif name == "note":
            note = shots[0].note if shots else ""
            text, hint = (note, "") if _same_note(shots) else ("", "Mixed. What you type is added to each")
        else:
            alike = _alike(shots.column(name))
            group = shots[0].group(GroupKind(name)) if alike else None
            text, enabled, hint = group.title if group else "", bool(group), "Not grouped yet" if alike else "Mixed"
        field.setEnabled(enabled)
        field.setPlaceholderText(hint if shots else "")
        field.setText(text)
        field.setCursorPosition(0)
        self._shown[name] = text

    def _show_moments(self, lines: list[Line]) -> None:
        if len(self.shots) == 1:
            shot, self._lines = self.shots[0], lines
            self.quote(self._matched)
            moments = [(m.frame, f"{ATTRIBUTES[m.attribute].title}: {value_title(m.value)}") for m in shot.moments]
            link = f'<a href="{{}}" style="text-decoration:none; color:{theme.ACCENT.name()}">{{}}</a>&nbsp; {{}}'
            self.moments.setVisible(bool(moments or lines))
            rows = sorted([*moments, *((line.frame, f"“{line.text}”") for line in lines)])[:_MOST_LINES]
            self.moments.setText(
                "<br>".join(link.format(n, shot.clip.timecode_at(n), escape(text)) for n, text in rows)
            )

    def _correct(self, name: str, _index: int) -> None:
        ids, value = self.shots.ids, self.choices[name].currentData()
        if value == _PREDICTED:
            self._session.edit("Reset tag", lambda library: editing.uncorrect(library, ids, [name]))
        else:
            tags = {name: None if value == _NONE else value}
            self._session.edit("Correct tag", lambda library: editing.correct(library, ids, tags))
        self.finished.emit()

    def _save_typing(self) -> None:
        for name in self.fields:
            self._save(name)

    def _save(self, name: str) -> None:
        field = self.fields[name]
        text, before = field.text(), self._shown[name]
        field.setModified(False)
        if text == before or not self.shots:
            return
        self._shown[name], ids = text, self.shots.ids
        if name == "keywords":
            words, old = ([word.strip() for word in each.split(",") if word.strip()] for each in (text, before))
            added, gone = [word for word in words if word not in old], [word for word in old if word not in words]
            self._session.edit("Change keywords", lambda library: editing.mark(library, ids, add=added, remove=gone))
        elif name == "note" and not _same_note(self.shots):
            self._session.edit("Add to notes", lambda library: editing.add_to_notes(library, ids, text))
        elif name == "note":
            self._session.edit("Change note", lambda library: editing.mark(library, ids, note=text))
        elif group := self.shots[0].group(GroupKind(name)):
            self._session.edit(f"Name {name}", lambda library: editing.name_group(library, group.kind, group.id, text))


def _alike(values: np.ndarray) -> bool:
    return len(values) > 0 and bool((values == values[0]).all())


def _same_note(shots: Shots) -> bool:
    return len({own.note for own in shots.writings()}) < 2


def _facts(shots: Shots) -> str:
    if len(shots) != 1:
        return f"{counted(len(shots), 'shot')} selected" if shots else "Select a shot to see its tags."
    shot, clip = shots[0], shots[0].clip
    facts = [
        f"Shot {shot.id}",
        captions.length(shot),
        f"{clip.width}×{clip.height}" if clip.has_picture else "sound only",
    ]
    facts += [] if clip.still else [f"{rate_title(clip.rate)} fps" + " (variable)" * clip.variable_rate]
    facts += [f"{shot.opening.kind} in"] if shot.opening.start_frame < shot.opening.end_frame else []
    return " · ".join(facts) + (f"\n{clip.reason}" if clip.reason else "")
