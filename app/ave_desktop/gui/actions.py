"""Every menu item and key, in one table."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtGui import QAction, QKeySequence

from ave_desktop.core.shot import GroupKind, Pick
from ave_desktop.gui import theme
from ave_desktop.gui.commands.cueing import choose_cues, show_cues

if TYPE_CHECKING:
    from ave_desktop.gui.main_window import MainWindow


class Entry(NamedTuple):
    name: str
    title: str
    keys: str
    """Alternatives are separated by spaces."""
    do: Callable[..., object]
    icon: str = ""
    short: str = ""
    """For a button."""
    toggle: bool = False


def menus(window: MainWindow) -> dict[str, list[Entry | None]]:
    """None is a separator."""
    room, footage, hand_off, shots = window.room, window.footage, window.hand_off, window.shots
    viewer, transport, cutting, assembly = room.viewer, room.viewer.transport, room.cutting, window.assembly
    setup, scene = GroupKind.SETUP, GroupKind.SCENE
    return {
        "&File": [
            Entry("import", "Import folder…", "Ctrl+I", footage.choose_folder, "import", "Import"),
            Entry("import_files", "Import files…", "Ctrl+Shift+I", footage.choose_files),
            Entry("import_timeline", "Import timeline…", "", hand_off.import_timeline),
            None,
            Entry("export_timeline", "Export timeline…", "Ctrl+E", hand_off.export_timeline, "export", "Export"),
            Entry("export_shots", "Export shots…", "Ctrl+Shift+E", hand_off.export_shots),
            Entry("export_pickups", "Export pick-up list…", "", hand_off.export_pickups, "export"),
            None,
            Entry("follow_up", "Index pictures and speech after an import", "", footage.set_in_background, toggle=True),
            None,
            Entry("quit", "Quit", "Ctrl+Q", window.close),
        ],
        "&Edit": [
            Entry("undo", "Undo", "Ctrl+Z", room.session.undo_stack.undo),
            Entry("redo", "Redo", "Ctrl+Shift+Z Ctrl+Y", room.session.undo_stack.redo),
            None,
            Entry("find", "Search", "Ctrl+F /", window.search),
            Entry("save_bin", "Save search as bin…", "Ctrl+B", shots.save_bin, "bin"),
        ],
        "&Shot": [
            Entry("similar", "Similar shots", "S", shots.similar),
            Entry("takes", "Other takes of this setup", "T", partial(shots.rest_of, setup)),
            Entry("same_scene", "Rest of this scene", "Shift+T", partial(shots.rest_of, scene)),
            None,
            Entry("select", "Select", "P", partial(shots.mark, "Select", pick=Pick.SELECT)),
            Entry("reject", "Reject", "X", partial(shots.mark, "Reject", pick=Pick.REJECT)),
            Entry("unpick", "Neither", "U", partial(shots.mark, "Clear pick", pick=None)),
            *(
                Entry(f"rate_{n}", "★" * n or "No rating", str(n), partial(shots.mark, "Rate", rating=n))
                for n in range(6)
            ),
            Entry("note", "Note", "N", partial(shots.type_in, "note")),
            Entry("keywords", "Keywords", "Ctrl+K", partial(shots.type_in, "keywords")),
            None,
            Entry("cues", "Mark ad cue points…", "Q", partial(choose_cues, room)),
            Entry("show_cues", "Show ad cue points", "Shift+Q", partial(show_cues, room)),
        ],
        "&Correct": [
            Entry("review", "Review least confident tags…", "R", shots.review, "review", "Review"),
            Entry("learn", "Learn from my edits", "Ctrl+L", partial(window.show_training, learn=True)),
            None,
            Entry("split", "Split shot at playhead", "B", shots.split),
            Entry("merge", "Merge two shots", "M", shots.merge),
            Entry("nudge", "Nudge cut…", "C", shots.nudge),
            None,
            Entry("merge_setups", "Merge setups", "G", partial(shots.merge_groups, setup)),
            Entry("new_setup", "Split off as new setup", "Shift+G", partial(shots.split_off, setup)),
            Entry("merge_scenes", "Merge scenes", "Ctrl+G", partial(shots.merge_groups, scene)),
            Entry("new_scene", "Split off as new scene", "Ctrl+Shift+G", partial(shots.split_off, scene)),
            None,
            Entry("folder_lut", "LUT for this folder…", "", footage.set_lut),
            Entry("camera_lut", "LUT for this camera…", "", partial(footage.set_lut, for_camera=True)),
            Entry("no_lut", "Remove LUT", "", partial(footage.set_lut, remove=True)),
            Entry("reanalyze", "Analyse clips again", "", footage.reanalyze),
            Entry("forget", "Remove clips from library…", "", footage.forget),
        ],
        "&Play": [
            Entry("play", "Play or pause", "Space", transport.toggle),
            Entry("reverse", "Play backwards, faster", "J", partial(transport.shuttle, -1)),
            Entry("stop", "Stop", "K", partial(transport.play, 0)),
            Entry("forward", "Play forwards, faster", "L", partial(transport.shuttle, 1)),
            Entry("back", "Previous frame", ",", partial(transport.step, -1)),
            Entry("on", "Next frame", ".", partial(transport.step, 1)),
            None,
            Entry("in", "Mark in", "I", partial(viewer.mark, out=False)),
            Entry("out", "Mark out", "O", partial(viewer.mark, out=True)),
            Entry("unmark", "Clear marks", "Alt+X", viewer.clear_marks),
        ],
        "&Timeline": [
            Entry("append", "Append", "E", lambda: cutting.append(room.source())),
            Entry("insert", "Insert at playhead", "W", lambda: cutting.insert(room.source())),
            Entry("placeholder", "Insert placeholder", "Alt+W", cutting.add_placeholder, "placeholder", "Placeholder"),
            Entry("order", "Suggest order…", "Ctrl+R", assembly.order, "order", "Order"),
            None,
            Entry("delete", "Ripple delete", "Del Backspace", cutting.ripple_delete),
            Entry("trim_head", "Trim start to playhead", "[", partial(cutting.trim_to_playhead, tail=False)),
            Entry("trim_tail", "Trim end to playhead", "]", partial(cutting.trim_to_playhead, tail=True)),
            Entry("earlier", "Move earlier", "Alt+Left", partial(cutting.nudge, -1)),
            Entry("later", "Move later", "Alt+Right", partial(cutting.nudge, 1)),
            None,
            Entry("new_timeline", "New timeline…", "Ctrl+N", assembly.new_timeline, "add"),
            Entry("rename_timeline", "Rename timeline…", "", assembly.rename_timeline),
            Entry("delete_timeline", "Delete timeline", "", cutting.delete),
        ],
        "&View": [
            Entry("list", "List instead of grid", "V", room.browser.show_list, "list", toggle=True),
            Entry("larger", "Larger thumbnails", "Ctrl+= Ctrl++", partial(window.resize_thumbnails, 1)),
            Entry("smaller", "Smaller thumbnails", "Ctrl+-", partial(window.resize_thumbnails, -1)),
            None,
            Entry("zoom_in", "Zoom timeline in", "= +", partial(room.timeline.zoom, 1.5), "zoom-in"),
            Entry("zoom_out", "Zoom timeline out", "-", partial(room.timeline.zoom, 1 / 1.5), "zoom-out"),
            Entry("zoom_fit", "Fit timeline", "Shift+Z", partial(room.timeline.zoom, None), "fit"),
            None,
            Entry("to_browser", "Go to shots", "Ctrl+1", window.show_shots),
            Entry("to_viewer", "Go to viewer", "Ctrl+2", viewer.setFocus),
            Entry("to_timeline", "Go to timeline", "Ctrl+3", room.timeline.setFocus),
            Entry("to_suggestions", "Go to suggestions", "Ctrl+4", room.suggestions.focus),
            Entry("to_coverage", "Go to coverage", "Ctrl+5", window.show_coverage),
            Entry("to_training", "Go to training", "Ctrl+6", window.show_training),
        ],
        "&Help": [
            Entry("doctor", "Check this installation…", "", window.help.doctor),
            Entry("install_models", "Install models from a folder…", "", window.help.install_models),
            None,
            Entry("about", "About ave-desktop", "", window.help.about),
        ],
    }


def build_menus(window: MainWindow) -> dict[str, QAction]:
    actions = {}
    for title, entries in menus(window).items():
        menu = window.menuBar().addMenu(title)
        for entry in entries:
            if entry is None:
                menu.addSeparator()
                continue
            action = actions[entry.name] = menu.addAction(entry.title)
            action.setShortcuts([QKeySequence(key) for key in entry.keys.split()])
            action.setCheckable(entry.toggle)
            action.setIconVisibleInMenu(False)
            action.setIconText(entry.short or entry.title)
            action.setToolTip(entry.title + (f" ({entry.keys.split()[0]})" if entry.keys else ""))
            if entry.icon:
                action.setIcon(theme.icon(entry.icon))
            if entry.toggle:
                action.toggled.connect(entry.do)
            else:
                action.triggered.connect(lambda _checked=False, do=entry.do: do())
    return actions
