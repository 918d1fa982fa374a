"""The papers' benchmarks: what to run, and what came of it."""

import json
import os
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QCheckBox, QFileDialog, QFormLayout, QFrame, QGridLayout, QLineEdit, QPlainTextEdit

from ave_desktop.core.errors import UsageError
from ave_desktop.gui.preferences import Preferences
from ave_desktop.gui.room import Room
from ave_desktop.gui.training.page import Page
from ave_desktop.gui.widgets import TAB_FOCUS, Choice, button, column, configured, holder, label, row
from ave_desktop.gui.work import WorkQueue
from ave_desktop.services.background import Outcome
from ave_desktop.services.benchmarking import TASKS, read_setting, report_path, tasks_for

_RUN = "ave_desktop.services.benchmarking:run_benchmarks"
_RECIPES: dict[str, object] = {"This program's models": "default", "The paper's recipe": "paper"}
_LAST, _UNFINISHED = "benchmarks/last", "benchmarks/unfinished"
TASKS_ACROSS = 3


class BenchmarksPage(Page):
    def __init__(self, room: Room, settings: Preferences, queue: WorkQueue, device: str) -> None:
        super().__init__(queue)
        self._room, self._settings, self._device = room, settings, device
        self._report = report_path(room.session.library.folder)
        self.data = QLineEdit(placeholderText="A folder with the AVE or MovieNet files")
        self.weights = QLineEdit(placeholderText="A folder of pretrained weights, if they are not to be downloaded")
        self.changes = QLineEdit(placeholderText="Settings, such as epochs=10")
        self.tasks = {name: configured(QCheckBox(task.title), focusPolicy=TAB_FOCUS) for name, task in TASKS.items()}
        self.recipe, self.reduced, self.variants = (
            Choice(_RECIPES),
            QCheckBox("Reduced size"),
            QCheckBox("All variants"),
        )
        self.run = button("Run", partial(self._start, check_only=False), "primary")
        self.check = button("Check data", partial(self._start, check_only=True))
        self.open = button("Open report", lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(self._report)))
        self.output = configured(QPlainTextEdit(readOnly=True), objectName="figures", frameShape=QFrame.Shape.NoFrame)
        self.output.setPlaceholderText("The published figures come here, beside those of the paper's recipe and ours.")
        self._form = holder(self._lay_out_form())
        buttons = self.button_bar((self.run, self.check), (self.open,))
        layout = column(buttons, self.trouble, self._form, self.output, self.curves, spacing=1)
        layout.setStretchFactor(self.output, 3)
        layout.setStretchFactor(self.curves, 2)
        self.setLayout(layout)
        self._restore()
        for field in (self.data, self.weights, self.changes):
            field.textChanged.connect(self.offer)
        for box in (*self.tasks.values(), self.reduced, self.variants):
            box.toggled.connect(self.offer)
        self.recipe.currentIndexChanged.connect(self.offer)
        self.data.editingFinished.connect(self._tick_what_fits)
        self.offer()

    def offer(self) -> None:
        request, idle = self._request(), not self.queue.busy
        self._form.setEnabled(idle)
        for each in (self.run, self.check):
            each.setEnabled(idle and bool(request["data"] and request["tasks"]))
        resumes = idle and self._settings.text(_UNFINISHED) == json.dumps(request)
        self.run.setText("Resume" if resumes else "Run")
        self.open.setVisible(idle and self._report.exists())

    def _lay_out_form(self) -> QFormLayout:
        ticks, form = QGridLayout(), QFormLayout(labelAlignment=Qt.AlignmentFlag.AlignLeft)
        for place, box in enumerate(self.tasks.values()):
            ticks.addWidget(box, *divmod(place, TASKS_ACROSS))
        form.setContentsMargins(8, 8, 8, 8)
        for title, fields in {
            "Data": row(self.data, button("Choose…", partial(self._choose, self.data), "small")),
            "Tasks": ticks,
            "Recipe": row(self.recipe, self.reduced, self.variants, self.changes, spacing=12),
            "Weights": row(self.weights, button("Choose…", partial(self._choose, self.weights), "small")),
        }.items():
            form.addRow(label(title, "muted"), fields)
        return form

    def _request(self) -> dict[str, Any]:
        return {
            "data": self.data.text().strip(),
            "weights": self.weights.text().strip(),
            "changes": self.changes.text().strip(),
            "tasks": [name for name, box in self.tasks.items() if box.isChecked()],
            "recipe": self.recipe.currentData(),
            "reduced": self.reduced.isChecked(),
            "variants": self.variants.isChecked(),
        }

    def _restore(self) -> None:
        try:
            last = dict(json.loads(self._settings.text(_LAST)))
        except ValueError, TypeError:
            return
        for name in ("data", "weights", "changes"):
            getattr(self, name).setText(str(last.get(name, "")))
        for name in ("reduced", "variants"):
            getattr(self, name).setChecked(bool(last.get(name)))
        for name, box in self.tasks.items():
            box.setChecked(name in last.get("tasks", ()))
        self.recipe.setCurrentIndex(max(self.recipe.findData(last.get("recipe")), 0))

    def _choose(self, field: QLineEdit) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Choose a folder", field.text() or str(Path.home())):
            field.setText(folder)
            field.editingFinished.emit()

    def _tick_what_fits(self) -> None:
        """Unless the editor has chosen among the tasks that the folder is for."""

        def tick(fitting: list[str]) -> None:
            ticked = set(self._request()["tasks"]).intersection(fitting) or fitting
            for name, box in self.tasks.items() if fitting else ():
                box.setChecked(name in ticked)

        if folder := _folder(self._request()["data"]):
            self._room.chores.run(partial(tasks_for, folder), tick)

    def _start(self, *, check_only: bool) -> None:
        request = self._request()
        try:
            changes = dict(map(read_setting, request["changes"].split()))
        except UsageError as error:
            self.warn(f"{error} Put a space between settings, and none inside one.")
            return
        self._settings.setValue(_LAST, json.dumps(request))
        if not check_only:
            self._settings.setValue(_UNFINISHED, json.dumps(request))
        self.output.clear()
        self.start(
            _RUN,
            "Checking the data",
            partial(self._ended, check_only),
            **{name: _folder(request[name]) for name in ("data", "weights")},
            **{name: request[name] for name in ("tasks", "recipe", "reduced")},
            settings=changes,
            all_variants=request["variants"],
            check_only=check_only,
            device=self._device,
        )

    def _ended(self, check_only: bool, outcome: Outcome) -> None:
        if outcome.result is not None and not check_only:
            self._settings.remove(_UNFINISHED)
        stopped = "Stopped. Resume goes on from the last checkpoint." if outcome.cancelled and not check_only else ""
        self.output.setPlainText(outcome.result or stopped)


def _folder(typed: str) -> Path | None:
    return Path(os.path.expanduser(typed)).absolute() if typed else None  # noqa: PTH111 - never raises, as Path's does
