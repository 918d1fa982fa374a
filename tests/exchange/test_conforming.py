"""Cuts as other programs write them, matched to the library."""

import re
import subprocess
import sys
import unicodedata
from fractions import Fraction

import opentimelineio as otio
import pytest

from ave_desktop.core.errors import AveError
from ave_desktop.core.timeline import Excerpt
from ave_desktop.services.cutting.timelines import load_timeline
from ave_desktop.services.hand_off.conforming import import_timeline
from exchange.edits import NTSC, exported, outline, saved
from made import clip, stock

EDL = """TITLE: Rough
FCM: NON-DROP FRAME

001  AX       B     C        10:00:01:00 10:00:03:00 01:00:00:00 01:00:02:00
* FROM CLIP NAME: a.mov

002  AX       V     C        00:00:00:10 00:00:01:10 01:00:03:00 01:00:04:00
* FROM CLIP NAME: b.mov
"""
ROUGH = [("a.mov", 25, 75), 25, ("b.mov", 10, 35)]


@pytest.fixture
def add(library, tmp_path):
    return lambda name, *facts, **more: stock(library, clip(tmp_path / name, *facts, **more))[0].clip


@pytest.fixture
def read(library, tmp_path, add):
    """Imports a text into a library that has a.mov, at ten o'clock, and b.mov."""
    add("a.mov", timecode="10:00:00:00")
    add("b.mov")

    def imported(text, suffix=".edl", name=None, rate=None):
        path = tmp_path / f"cut{suffix}"
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return import_timeline(library, path, name, rate)

    return imported


def event(reel, source_in, source_out, name=None, record=("00:00:00:00", "00:00:01:00")):
    return f"001  {reel} V C {source_in} {source_out} {' '.join(record)}\n" + (
        f"* FROM CLIP NAME: {name}\n" * bool(name)
    )


def item(url, start, end, source_in=0, extra="", file=""):
    times = f"<start>{start}</start><end>{end}</end><in>{source_in}</in>"
    return f"<clipitem>{times}{extra}<file><pathurl>file://localhost/{url}</pathurl>{file}</file></clipitem>"


def sequence(*tracks, name="Rough", rate=25):
    video = "".join(f"<track>{track}</track>" for track in tracks)
    head = f"<name>{name}</name><rate><timebase>{rate}</timebase></rate>"
    return f'<sequence id="{name}">{head}<media><video>{video}</video></media></sequence>'


def xml(*sequences):
    return f"<?xml version='1.0'?><!DOCTYPE xmeml><xmeml>{''.join(sequences)}</xmeml>"


@pytest.mark.parametrize(
    "text",
    [
        EDL,
        "\ufeff" + EDL.replace("\n", "\r\n"),
        EDL.replace("\n", "\r"),
        EDL.replace(" ", "\N{NO-BREAK SPACE}"),
        EDL.replace(".mov", ".mov\0"),
        EDL.replace("  ", "\t").replace("* ", "*"),
        EDL.replace("a.mov", "A.MOV.new.01").replace("b.mov", "b"),
        EDL.replace("FROM CLIP NAME: ", "FROM CLIP: D:\\Shoot\\"),
        EDL + "003  AX       A2    C        00:00:00:00 00:00:09:00 01:00:00:00 01:00:09:00\n* FROM CLIP NAME: x.wav",
    ],
)
def test_an_edl_is_read_however_it_is_spelt(library, read, text):
    assert str(read(text)) == "Imported “Rough”: 2 shots at 25 fps."
    assert outline(load_timeline(library, "Rough")) == ROUGH


def test_a_dissolve_becomes_a_cut_where_it_starts(read):
    dissolves = """
001  BL V C     00:00:00:00 00:00:00:00 00:00:00:00 00:00:00:00
001  AX V D 010 10:00:00:00 10:00:01:00 00:00:00:00 00:00:01:00
* FROM CLIP NAME: a.mov
002  AX V C     10:00:01:00 10:00:01:00 00:00:01:00 00:00:01:00
002  AX V D 010 00:00:02:00 00:00:03:00 00:00:01:00 00:00:02:00
* FROM CLIP NAME: a.mov
* TO CLIP NAME: b.mov
"""
    assert outline(read(dissolves).timeline) == [("a.mov", 0, 25), ("b.mov", 50, 75)]


def test_drop_frame_may_be_told_by_fcm_alone(read, add):
    add("ntsc.mov", 4000, NTSC)
    text = "FCM: DROP FRAME\n" + event("AX", "00:01:00:02", "00:01:00:06", "ntsc.mov", ("00:00:59:28", "00:01:00:04"))
    assert outline(read(text).timeline) == [("ntsc.mov", 1800, 1804)]


def test_timecode_runs_past_midnight(library, add):
    timeline = saved(library, [Excerpt(add("late.mov", timecode="23:59:58:00"), start, 100) for start in (25, 75)])
    assert outline(import_timeline(library, exported(library, timeline, "edl"), "Back").timeline) == outline(timeline)


def test_two_cards_are_told_apart_by_timecode_or_reel_and_never_guessed(read, add):
    first, second, _ = (
        add(f"{card}/C0001.MP4", timecode=f"{hour}:00:00:00") for card, hour in (("A1", 11), ("B1", 12), ("C1", 12))
    )
    for reel, hour, wanted in (("AX", 11, first), ("B1", 12, second)):
        result = read(event(reel, f"{hour}:00:01:00", f"{hour}:00:02:00", "C0001.MP4"), name=reel)
        assert result.timeline.items[0].clip.id == wanted.id
    result = read(event("AX", "12:00:01:00", "12:00:02:00", "C0001.MP4"))
    assert outline(result.timeline) == [25]
    assert "C0001.MP4 at 00:00:00:00 (2 clips fit it equally well)" in str(result)


def test_a_reel_and_timecode_find_a_renamed_clip(read, add):
    add("A001C003_220101.mxf", timecode="09:00:00:00")
    assert outline(read(event("A001", "09:00:02:00", "09:00:03:00", "12A take 3")).timeline) == [
        ("A001C003_220101.mxf", 50, 75)
    ]


def test_a_shortened_reel_counts_only_where_there_is_no_name(read, add):
    add("interview_anna.mov", timecode="01:00:00:00")
    times = ("INTERVIE", "01:00:01:00", "01:00:02:00")
    assert outline(read(event(*times, "interview_ben"), name="Named", rate=Fraction(25)).timeline) == [25]
    assert outline(read(event(*times)).timeline) == [("interview_anna.mov", 25, 50)]


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("a.mov", "other.mov", "not in the library"),
        ("10:00:0", "11:00:0", "doesn't hold those frames"),
        ("10:00:01:00 10:00:03:00", "10:00:09:00 10:00:11:00", "doesn't hold those frames"),
        ("10:00:03:00", "10:00:05:00", "speed"),
        ("* FROM CLIP NAME: a", "M2   AX  -025.0   10:00:01:00\n* FROM CLIP NAME: a", "speed"),
    ],
)
def test_what_cannot_be_matched_is_a_gap_of_its_length(read, old, new, reason):
    result = read(EDL.replace(old, new))
    assert outline(result.timeline) == [50, *ROUGH[1:]]
    assert [reason in event.reason for event in result.unmatched] == [True]


def test_an_edl_whose_clips_differ_in_rate_needs_one(read, add):
    add("fast.mov", rate=50)
    text = EDL.replace("b.mov", "fast.mov")
    with pytest.raises(AveError, match=r"25 and 50\. Give the rate with --rate"):
        read(text)
    assert outline(read(text, rate=Fraction(25)).timeline)[-1] == ("fast.mov", 10, 60)


def test_a_timeline_is_never_replaced(library, read):
    read(EDL)
    assert read(EDL.replace("b.mov", "a.mov")).timeline.name == "Rough (2)"
    with pytest.raises(AveError, match="already"):
        read(EDL, name="Rough")
    assert outline(load_timeline(library, "Rough")) == ROUGH


def test_paths_from_another_machine_match_by_their_last_folders(read, add):
    _, wanted = add("card A/Café.MP4"), add("card B/Café.MP4")
    url = unicodedata.normalize("NFD", "D%3a/Shoot/CARD%20B/café.mp4")
    assert read(xml(sequence(item(url, 0, 10))), ".xml").timeline.items[0].clip.id == wanted.id


@pytest.mark.parametrize(
    ("file", "reason"),
    [("<timecode><string>09:00:00:00</string></timecode>", "another timecode"), ("<duration>99</duration>", "length")],
)
def test_a_namesake_is_not_taken(read, file, reason):
    [unmatched] = read(xml(sequence(item("x/a.mov", 0, 10, file=file))), ".xml").unmatched
    assert reason in unmatched.reason


def test_the_top_track_is_seen_but_not_a_missing_graphic_or_a_disabled_clip(read):
    off = "<enabled>FALSE</enabled>"
    tracks = [item("a.mov", 0, 100), item("b.mov", 20, 30) + item("c.mov", 50, 60), item("logo.png", 0, 100)]
    result = read(xml(sequence(*tracks, item("b.mov", 0, 99, extra=off), item("b.mov", 0, 99) + off)), ".xml")
    assert outline(result.timeline) == [("a.mov", 0, 20), ("b.mov", 0, 10), ("a.mov", 30, 50), 10, ("a.mov", 60, 100)]


def test_transitions_subclips_and_nested_sequences(read):
    dissolve = "<transitionitem><start>40</start><end>60</end><alignment>center</alignment></transitionitem>"
    subclip = "<subclipinfo><startoffset>100</startoffset></subclipinfo>"
    inner = sequence(item("a.mov", 0, -1, 5, subclip) + dissolve + item("b.mov", -1, 100), name="Inner")
    outer = sequence('<clipitem><start>0</start><end>50</end><in>30</in><sequence id="Inner"/></clipitem>')
    assert outline(read(xml(inner, outer), ".xml").timeline) == [("a.mov", 135, 155), ("b.mov", 10, 40)]


@pytest.mark.parametrize(("source_in", "source_out"), [(60, 120), (50, 100)])
def test_in_points_may_count_at_either_rate(read, source_in, source_out):
    extra = f"<out>{source_out}</out><rate><timebase>25</timebase></rate>"
    result = read(xml(sequence(item("b.mov", 0, 60, source_in, extra), rate=30)), ".xml")
    assert outline(result.timeline) == [("b.mov", 50, 100)]


def test_lengths_that_a_slower_clip_cannot_make_do_not_add_up(read):
    result = read(xml(sequence("".join(item("b.mov", at, at + 11) for at in range(0, 440, 11)), rate=50)), ".xml")
    assert all(abs(edge - 11 * index) <= 1 for index, edge in enumerate(result.timeline.edges))
    assert "40 shots had to end on the nearest frame" in str(result)


def test_one_of_several_sequences_is_chosen_by_name(read):
    text = xml(sequence(item("a.mov", 0, 5), name="One"), sequence(item("b.mov", 0, 5), name="Two"))
    with pytest.raises(AveError, match="“One”, “Two”"):
        read(text, ".xml")
    assert outline(read(text, ".xml", "Two").timeline) == [("b.mov", 0, 5)]


@pytest.mark.parametrize("adapter", ["cmx_3600", "otio_json"])
def test_what_opentimelineio_writes_is_read(read, adapter):
    timeline = otio.adapters.read_from_string(EDL, "cmx_3600", rate=25)
    text = otio.adapters.write_to_string(timeline, adapter)
    assert outline(read(text, ".edl" if adapter == "cmx_3600" else ".otio").timeline) == ROUGH


def test_otio_stacks_speed_changes_and_newer_markers(read):
    def made(name, start, frames, **more):
        used = otio.opentime.TimeRange(*(otio.opentime.RationalTime(value, 25) for value in (start, frames)))
        return otio.schema.Clip(name, otio.schema.ExternalReference(f"/elsewhere/{name}"), used, **more)

    slow = made("b.mov", 0, 7)
    slow.effects.append(otio.schema.LinearTimeWarp(time_scalar=0.5))
    tracks = [otio.schema.Track(children=[one]) for one in (made("a.mov", 900_010, 30), made("b.mov", 5, 10))]
    top = otio.schema.Track(children=[otio.schema.Stack(children=tracks), otio.schema.Transition(), slow])
    top.markers.append(otio.schema.Marker())
    text = otio.adapters.write_to_string(otio.schema.Timeline("Stacked", [top]))
    result = read(re.sub(r"Marker\.\d", "Marker.99", text), ".otio")
    assert outline(result.timeline) == [("b.mov", 5, 15), ("a.mov", 20, 40), 7]


NEST = '<clipitem><start>0</start><end>9</end><sequence id="{}"/></clipitem>'


@pytest.mark.parametrize(
    ("suffix", "text", "message"),
    [
        (".edl", "", "no events"),
        (".edl", EDL.replace("10:00:03:00 ", ""), "Line 4 is not an event"),
        (".edl", EDL.replace("01:00:02:00", "01:00:02:29"), "Line 4.*at 25 frames.*--rate"),
        (".xml", "<xmeml><sequence>", "not well-formed"),
        (".xml", '<!DOCTYPE xmeml [<!ENTITY a "text">]><xmeml>&a;</xmeml>', "entities"),
        (".xml", "<a>" * 300, "nested more than 200"),
        (".xml", "<fcpxml/>", "FCPXML"),
        (".xml", xml(sequence(NEST.format("Rough"))), "contains itself"),
        (".xml", xml(sequence(item("a.mov", 0, "soon"))), "<end>.*“soon”"),
        (".xml", xml(sequence(item("a.mov", 0, 10**12))), "longer than"),
        (".xml", xml(sequence(item("a.mov", 0, 9), rate=0)), "not a frame rate"),
        (".otio", "[" * 100_000, "nested too deeply"),
        (".otio", '{"OTIO_SCHEMA": "Timeline.1", "tracks": 3}', "not valid OpenTimelineIO"),
        (".otio", "[1]", "no timeline"),
        (".aaf", "", "is read from an EDL"),
    ],
    ids=lambda value: value[:24],
)
def test_a_bad_file_is_named_and_nothing_is_saved(library, read, suffix, text, message):
    with pytest.raises(AveError, match=f"cut{suffix} can't be imported.*{message}"):
        read(text, suffix)
    assert not library.timelines.names()


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "mac-roman", "utf-16"])
@pytest.mark.parametrize("name", ["Café take.mov", "Größe 2.mov", "Zoë’s señal.mov", "Scène à l'hôtel.mov"])
def test_an_edl_is_read_in_whichever_encoding_it_was_saved(read, add, encoding, name):
    add(name)
    result = read(f"TITLE: Scène\n{event('AX', '00:00:00:00', '00:00:01:00', name)}".encode(encoding))
    assert outline(result.timeline) == [(name, 0, 25)]


@pytest.mark.parametrize("kinds", [("K B", "K 000"), ("KB", "K O 025"), ("K  B", "KO")])
def test_the_shot_under_a_key_stays_and_notes_may_begin_with_numbers(read, kinds):
    record = "01:00:00:00 01:00:02:00"
    result = read(
        f"001 AX V {kinds[0]} 10:00:00:00 10:00:02:00 {record}\n"
        f"001 TITLES V {kinds[1]} 00:00:00:00 00:00:02:00 {record}\n"
        "* FROM CLIP NAME: a.mov\n* KEY CLIP NAME: name.png\n2 takes were circled\n3 frames late at 01:00:01:00\n"
    )
    assert outline(result.timeline) == [("a.mov", 0, 50)] and not result.unmatched


@pytest.mark.parametrize("name", ["Black Video", "Color Matte", "Slug", "Transparent Video", "Solid Color"])
def test_an_nles_own_black_is_a_gap_and_not_missing_footage(read, name):
    result = read(EDL.replace("b.mov", name))
    assert result.timeline.length == 100 and len(result.timeline.excerpts) == 1 and not result.unmatched


@pytest.mark.parametrize("target", ["premiere", "otio", "edl"])
def test_a_backslash_in_a_name_comes_back(library, add, target):
    path = exported(library, saved(library, [Excerpt(add("a\\b.mov"), 0, 25)]), target)
    assert outline(import_timeline(library, path).timeline) == [("a\\b.mov", 0, 25)]


def test_a_name_is_written_as_each_nle_needs_it(library, add):
    made = add("Café #1 50%.mov")
    timeline = saved(library, [Excerpt(made, 0, 25)], name="Cut 12/03")
    (clip,) = otio.adapters.read_from_file(str(exported(library, timeline, "otio"))).find_clips()
    assert clip.media_reference.target_url == str(made.path)
    names = re.findall(r'<(?:event|project) name="(.*?)"', exported(library, timeline, "final-cut").read_text())
    assert names == ["Cut 12-03"] * 2


def test_without_opentimelineio_only_its_files_wait(library, add, tmp_path):
    saved(library, [Excerpt(add("a.mov"), 0, 25)])
    script = "import sys; sys.modules['opentimelineio'] = None; from ave_desktop.cli.main import main; main()"

    def run(*words):
        return subprocess.run([sys.executable, "-c", script, *words], capture_output=True, text=True)

    assert run("export", "Cut", "--to", "premiere", "-o", tmp_path / "cut.xml").returncode == 0
    refusal = run("export", "Cut", "--to", "otio", "-o", tmp_path / "cut.otio").stderr
    assert refusal.startswith("An .otio file needs OpenTimelineIO") and "install opentimelineio" in refusal
