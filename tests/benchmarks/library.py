"""Times the window and the command line on made-up libraries of several sizes.

python tests/benchmarks/library.py 2000 20000
"""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic

import numpy as np
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from ave_desktop.core.query_parser import parse_query
from ave_desktop.core.shot import GroupKind
from ave_desktop.core.vocabulary import ATTRIBUTES
from ave_desktop.gui.main_window import MainWindow
from ave_desktop.gui.preferences import Preferences
from ave_desktop.gui.theme import apply_theme
from ave_desktop.library.library import Library

sys.path.insert(0, str(Path(__file__).parents[1]))
from made import clip, stock

SHOTS_A_CLIP = 20


def fill(library, count):
    rng, ids = np.random.default_rng(0), []
    with library.writing():
        for number in range(count // SHOTS_A_CLIP):
            tags = [" ".join(f"{n}={rng.choice(a.values)}" for n, a in ATTRIBUTES.items()) for _ in range(SHOTS_A_CLIP)]
            made = clip(library.folder / "footage" / f"{number:06}.mov", 100 * SHOTS_A_CLIP)
            ids += [shot.id for shot in stock(library, made, range(100, made.frames, 100), tags)]
        for kind, size in ((GroupKind.SETUP, 4), (GroupKind.SCENE, 40)):
            library.analyses.place(kind, {id_: id_ // size for id_ in ids}, set())
    Preferences(library.folder).setValue("follow_up", False)


def timed(action, done):
    """Seconds until it is done, and the longest that the window's thread was held meanwhile."""
    loop, timer, ticks = QEventLoop(), QTimer(interval=2), [monotonic()]

    def tick():
        ticks.append(monotonic())
        if done():
            loop.quit()

    timer.timeout.connect(tick)
    timer.start()
    action()
    loop.exec()
    return f"{ticks[-1] - ticks[0]:.2f} s ({np.diff(ticks).max() * 1000:.0f} ms)"


def measure(library):
    began = monotonic()
    command = [sys.executable, "-m", "ave_desktop", "shots", "size:ecu", "angle:aerial", "--library", library.folder]
    subprocess.run(command, check=True, capture_output=True)
    listing, window = monotonic() - began, MainWindow(library)
    room, scroll = window.room, window.room.browser.grid.verticalScrollBar()

    def at_rest():
        return not (room.session.busy or room.finder.busy)

    def scrolled():
        scroll.setValue(scroll.value() + 120)
        return scroll.value() >= min(12_000, scroll.maximum())

    yield f"{listing:.2f} s"
    yield timed(window.show, at_rest)
    timed(lambda: None, lambda: not room.suggestions.busy)
    yield timed(lambda: None, scrolled)
    yield timed(lambda: room.finder.find(parse_query("size:cu")), at_rest)
    room.browser.select([room.browser.hits.hit(0).shot.id])
    yield timed(window.commands["rate_3"].trigger, at_rest)
    yield timed(window.commands["append"].trigger, lambda: at_rest() and not room.suggestions.busy)
    window.close()


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    apply_theme(application := QApplication([]))
    print("| Shots | `shots` by tag | Loading | Scrolling 100 steps | Filter | Rate | Append and suggest |")
    print("| --- " * 7 + "|")
    for count in map(int, sys.argv[1:]):
        with TemporaryDirectory() as folder, Library(Path(folder)) as library:
            fill(library, count)
            print(f"| {count:,} |", " | ".join(measure(library)), "|", flush=True)
