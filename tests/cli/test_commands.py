import json
import os
import subprocess
import sys

import pytest


def test_clips_and_shots_have_the_documented_fields(analysed, footage, ave):
    clip = next(row for row in ave("clips") if row["path"] == str(footage / "edit.mp4"))
    facts = {"status": "ready", "reason": None, "frames": 160, "rate": "25", "width": 320, "timecode": "10:00:00:00"}
    assert facts.items() <= clip.items()
    shot = ave("shots", "clip:edit")[1]
    assert [shot[key] for key in ("start_frame", "end_frame", "start", "end")] == [40, 80, 1.6, 3.2]
    assert len(shot["tags"]) == len(shot["confidence"]) == 8 and shot["setup"] and shot["scene"]
    assert "10:00:01:15" in ave("shots", as_json=False)


def test_a_correction_is_found_by_tag_queries_and_can_be_taken_back(analysed, ave):
    everything = ave("shots")
    shot = next(row for row in everything if row["tags"]["shot-angle"] != "aerial")
    assert ave("tag", shot["id"], "shot-angle=aerial", "type=none")[0]["confidence"]["shot-angle"] == 1
    aerial, rest = ave("shots", "angle:aerial,overhead", "type:none"), ave("shots", "-angle:aerial")
    assert shot["id"] in [row["id"] for row in aerial] and shot["id"] not in [row["id"] for row in rest]
    ave("tag", shot["id"], "angle=auto", "type=auto")
    assert ave("shots") == everything


def test_marks_groups_and_bins(analysed, ave):
    first, second = (row["id"] for row in ave("shots", "clip:edit")[:2])
    ave("mark", first, "--rating", 4, "--pick", "select", "--note", "Zoë's best take", "--keyword", "50% off")
    scene = ave("scene", "move", first, second)[0]["scene"]
    ave("scene", "name", scene, "Launch day")
    ave("bin", "save", "Good", "rating:3+", "-pick:reject")
    for search in (["--bin", "Good"], ["note:zoe's best"], ['keyword:"50% off"'], ["scene:launch day", "pick:select"]):
        assert [row["id"] for row in ave("shots", *search)] == [first]


def test_a_timeline_is_assembled_and_protects_its_clips(analysed, footage, ave):
    ave("timeline", "add", "cut", *(row["id"] for row in ave("shots", "clip:edit")[:3]))
    ave("timeline", "move", "cut", 1, 3)
    ave("timeline", "trim", "cut", 1, 45, 55)
    rows = ave("timeline", "remove", "cut", 2)
    assert [(row["at"], row["start_frame"], row["end_frame"]) for row in rows] == [
        ("00:00:00:00", 45, 55),
        ("00:00:00:10", 0, 40),
    ]
    assert "used in a timeline" in ave("forget", footage, status=1) and len(ave("clips")) == 5
    ave("timeline", "delete", "cut")
    assert ave("forget", footage) == {"forgotten": 5} and ave("shots") == []


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        (["tag", "99", "size=cu"], 1, "no shot 99"),
        (["tag", "1", "size=huge"], 2, "no value"),
        (["tag", "9" * 30, "size=cu"], 2, "id of a shot"),
        (["shots", "colour:red"], 2, "colour"),
        (["timeline", "show", "nothing"], 1, "no timeline"),
        (["import", "/no/such/folder"], 1, "No such file"),
        (["shtos"], 2, "neither a command nor a folder"),
    ],
)
def test_a_failure_has_its_status_and_names_its_cause(ave, words, status, cause):
    assert cause in ave(*words, status=status)


def test_listing_loads_neither_torch_nor_qt(analysed):
    script = "import sys; from ave_desktop.cli.main import run; run(['shots', 'size:cu']); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "sqlalchemy" in loaded and not {"torch", "PySide6", "av", "cv2"} & set(loaded)


def test_without_weights_what_can_be_done_is_kept_and_finished_later(footage, tmp_path, ave):
    offline = os.environ | {"HF_HOME": str(tmp_path / "no models"), "HF_HUB_OFFLINE": "1"}
    command = [sys.executable, "-m", "ave_desktop", "import", str(footage / "edit.mp4"), "--json"]
    done = subprocess.run(command, env=offline, capture_output=True, text=True)
    assert done.returncode == 1 and "could not be downloaded" in done.stderr and json.loads(done.stdout)["shots"] == 4
    early = ave("shots")
    assert [(row["tags"]["shot-motion"], row["tags"]["shot-size"]) for row in early] == [("locked", None)] * 4
    ave("import", footage / "edit.mp4")
    assert [row["id"] for row in ave("shots") if row["tags"]["shot-size"] and row["setup"]] == [r["id"] for r in early]


def test_a_device_that_is_absent_is_named(footage, ave):
    absent = "cuda" if sys.platform == "darwin" else "mps"
    assert f"no {absent} device" in ave("--device", absent, "import", footage / "cat.png", status=1)
    assert ave("clips") == []


def test_text_that_the_output_cannot_encode_is_escaped(analysed, ave):
    ave("timeline", "add", "京都", 1)
    command, narrow = [sys.executable, "-m", "ave_desktop", "timeline", "list"], {"PYTHONIOENCODING": "cp1252"}
    listed = subprocess.run(command, env=os.environ | narrow, capture_output=True, check=True)
    assert rb"\u4eac\u90fd" in listed.stdout


def test_a_message_is_shown_in_an_ascii_locale():
    plain = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-m", "ave_desktop", "shots", "size:huge"]
    refused = subprocess.run(command, env=os.environ | plain, capture_output=True)
    assert refused.returncode == 2 and rb"\u201chuge\u201d" in refused.stderr


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="Only Linux has a device that is always full")  # noqa: PTH110
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_output_that_cannot_be_written_is_a_message(library, unbuffered):
    with open("/dev/full", "w") as full:  # noqa: PTH123
        command, variables = [sys.executable, "-m", "ave_desktop", "clips", "--json"], {"PYTHONUNBUFFERED": unbuffered}
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, env=os.environ | variables)
    assert done.returncode == 1 and done.stderr.startswith("The output can't be written: No space")
    assert done.stderr.count("\n") == 1
