import csv

import pytest

from made import clip, stock


@pytest.fixture
def ids(library, tmp_path):
    shots = stock(library, clip(tmp_path / "a.mov", 300), [100, 200], ["size=cu", "size=ws", "size=cu motion=pan"])
    return [shot.id for shot in shots]


def test_a_timeline_goes_out_and_comes_back(ave, ids, tmp_path):
    out = tmp_path / "cut.edl"
    shown = ave("timeline", "add", "Cut", ids[2], ids[0])
    assert ave("export", "Cut", "--to", "edl", "-o", out)["files"] == [str(out)]
    assert "--force" in ave("export", "Cut", "--to", "edl", "-o", out, status=1)
    ave("export", "Cut", "--to", "edl", "-o", out, "--force")
    assert ave("timeline", "import", out)["name"].endswith(" (2)")
    assert ave("timeline", "import", out, "--name", "Back")["unmatched"] == []
    assert ave("timeline", "show", "Back") == shown

    out.write_text(out.read_text().replace("a.mov", "lost.mov", 1))
    assert "lost.mov at 00:00:00:00" in ave("timeline", "import", out, "--name", "Holed", "--rate", "25", status=1)
    assert [row["path"] for row in ave("timeline", "show", "Holed")] == [None, shown[1]["path"]]
    assert "not a frame rate" in ave("timeline", "import", out, "--rate", "fast", status=2)


@pytest.mark.parametrize(
    ("options", "wanted"),
    [
        (["--bin"], [0, 2]),
        (["--shots", "size:ws"], [1]),
        (["--bin", "--shots=-motion:pan"], [0]),
        (["--shots="], [0, 1, 2]),
    ],
)
def test_a_bin_or_a_search_is_exported(ave, ids, tmp_path, options, wanted):
    ave("bin", "save", "Close", "size:cu")
    ave("export", "Close", *options, "--to", "csv", "-o", tmp_path / "close.csv")
    with (tmp_path / "close.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [int(row["Shot"]) for row in csv.DictReader(file)] == [ids[place] for place in wanted]
