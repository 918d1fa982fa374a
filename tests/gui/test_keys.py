from collections import Counter
from pathlib import Path

from ave_desktop.gui.actions import menus


def test_no_key_does_two_things_and_the_manual_lists_every_one(library, open_window):
    entries = [entry for menu in menus(open_window(library).window).values() for entry in menu if entry]
    assert max(Counter(key for entry in entries for key in entry.keys.split()).values()) == 1
    manual = (Path(__file__).parents[2] / "docs" / "keys.md").read_text(encoding="utf-8")
    for entry in filter(lambda entry: entry.keys and not entry.name.startswith("rate_"), entries):
        assert f"| {', '.join(f'`{key}`' for key in entry.keys.split())} | {entry.title.rstrip('…')} |" in manual
