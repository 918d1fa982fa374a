"""What each format carries, and what it refuses."""

import csv
from fractions import Fraction

import opentimelineio as otio
import pycmx
import pytest
from lxml import etree, html

from ave_desktop.core.errors import AveError
from ave_desktop.core.shot import GroupKind, Pick
from ave_desktop.core.timeline import Excerpt, Gap
from ave_desktop.services.catalogue.catalogue import load_shots
from ave_desktop.services.correcting.editing import mark, name_group, regroup
from ave_desktop.services.hand_off.exporting import TARGETS, export_shots, export_timeline
from exchange.edits import NTSC, exported, saved
from made import clip, stock

NAME = "=1+1 \"a\" 'b'\t<i>&amp; 50% é.mov"
NOTE = '=cmd()\t"x" <script>&\n002  AX V C\x1b\u2028end'
KEPT_NOTE = NOTE.replace("\x1b", " ")
TITLE = '=A\n001 <"&>'


@pytest.fixture
def shots(library, tmp_path):
    made = clip(tmp_path / "A001.mov", 300, timecode="10:00:00:00", audio_channels=(2,), proxy=tmp_path / "proxy.mov")
    return stock(library, made, [100, 200], ["size=cu", "size=ws motion=pan", "size=ms"])


@pytest.fixture
def awkward(library, tmp_path):
    [shot] = stock(library, clip(tmp_path / NAME, 50), tags=["size=cu"])
    mark(library, [shot.id], note=NOTE, add=["@home"])
    regroup(library, GroupKind.SCENE, [shot.id])
    name_group(library, GroupKind.SCENE, load_shots(library, [shot.id])[0].scene.id, "red, wet")
    return saved(library, [Excerpt.of(shot)], name=TITLE)


def table(path):
    """Excel needs a byte-order mark, and Resolve must have none."""
    assert path.read_bytes().startswith(b"\xef\xbb\xbf") != path.stem.endswith("-metadata")
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def as_bin(library, shots, target):
    out = library.folder.parent / f"bin{TARGETS[target].suffix}"
    export_shots(library, "Selects", [shot.id for shot in shots], target, out)
    return out


def test_names_and_notes_stay_text_in_xml_and_otio(library, awkward):
    tree = etree.parse(exported(library, awkward, "premiere"))
    assert [tree.findtext(f".//{path}") for path in ("sequence/name", "file/name", "lognote")] == [
        TITLE,
        NAME,
        KEPT_NOTE,
    ]
    tree = etree.parse(exported(library, awkward, "final-cut"))
    assert (tree.find(".//asset").get("name"), tree.find(".//marker").get("value")) == (NAME, KEPT_NOTE)
    assert set(tree.find(".//keyword").get("value").split(", ")) == {"Size: close-up", "Scene: red; wet", "@home"}
    [read] = otio.adapters.read_from_file(str(exported(library, awkward, "otio"))).find_clips()
    assert (read.name, read.markers[0].comment) == (NAME, KEPT_NOTE)


def test_names_and_notes_add_no_lines_or_columns(library, awkward):
    out = exported(library, awkward, "edl")
    [read] = otio.adapters.read_from_file(str(out), rate=25).find_clips()
    with out.open(encoding="utf-8") as file:
        [event] = pycmx.parse_cmx3600(file).events
    assert read.name == event.edits[0].clip_name == NAME.replace("\t", " ")
    [row] = otio.adapters.read_from_file(str(exported(library, awkward, "ale")))
    assert row.metadata["ALE"]["Comments"] == '=cmd() "x" <script>& 002  AX V C  end'


def test_names_and_notes_never_run(library, awkward, tmp_path):
    [row] = table(exported(library, awkward, "csv"))
    assert (row["Clip"], row["Comments"]) == (f"'{NAME}", f"'{KEPT_NOTE}")
    [row] = table(export_timeline(library, TITLE, "resolve", tmp_path / "cut.xml").files[1])
    assert not any(cell.startswith(("=", "@")) for cell in row.values())
    page = html.parse(exported(library, awkward, "html"))
    assert not page.xpath("//script | //i")
    assert page.findtext(".//h1") == TITLE
    assert page.xpath("//td")[-1].text == KEPT_NOTE


def test_an_excerpt_carries_the_tags_of_each_shot_that_it_spans(library, shots):
    timeline = saved(library, [Gap(10), Excerpt(shots[0].clip, 90, 150)])
    markers = etree.parse(exported(library, timeline, "premiere")).xpath("//clipitem/marker")
    assert [[m.findtext(name) for name in ("name", "in", "out")] for m in markers] == [
        ["Size: close-up", "90", "100"],
        ["Size: wide, Motion: pan", "100", "150"],
    ]
    keywords = etree.parse(exported(library, timeline, "final-cut")).iter("keyword")
    assert [(k.get("start"), k.get("duration")) for k in keywords] == [
        ("900090/25s", "10/25s"),
        ("900100/25s", "50/25s"),
    ]
    assert "* LOC: 00:00:00:20 WHITE   Size: wide, Motion: pan" in exported(library, timeline, "edl").read_text()
    rows = table(exported(library, timeline, "csv"))
    assert [[row[name] for name in ("Size", "Source In", "Record In", "Record Out")] for row in rows] == [
        ["", "", "00:00:00:00", "00:00:00:10"],
        ["close-up", "10:00:03:15", "00:00:00:10", "00:00:00:20"],
        ["wide", "10:00:04:00", "00:00:00:20", "00:00:02:20"],
    ]


@pytest.mark.parametrize("target", sorted(TARGETS.keys() - {"mp4"}))
def test_a_bin_holds_only_its_shots_and_no_proxy(library, shots, target):
    text = as_bin(library, shots[1:], target).read_text()
    assert "wide" in text and "medium" in text and "A001.mov" in text
    assert "close-up" not in text and "proxy" not in text


def test_a_bin_becomes_subclips_and_keyword_ranges(library, shots):
    mark(library, [shots[1].id], pick=Pick.SELECT)
    [subclip] = etree.parse(as_bin(library, shots[1:2], "premiere")).iterfind("bin/children/clip")
    assert subclip.xpath("duration/text() | subclipinfo/*/text() | logginginfo/good/text()") == ["100"] * 3 + ["TRUE"]
    [whole] = etree.parse(as_bin(library, shots[1:], "final-cut")).iterfind(".//event/asset-clip")
    assert [(child.tag, child.get("start")) for child in whole] == [
        ("keyword", "900100/25s"),
        ("rating", "900100/25s"),
        ("keyword", "900200/25s"),
    ]
    rows = otio.adapters.read_from_file(str(as_bin(library, shots[1:], "ale")))
    assert [(r.source_range.start_time.value, r.duration().value, r.metadata["ALE"]["Tracks"]) for r in rows] == [
        (900100, 100, "VA1A2"),
        (900200, 100, "VA1A2"),
    ]
    pictures = html.parse(as_bin(library, shots, "html")).xpath("//img/@src")
    assert [source[:27] for source in pictures] == ["data:image/jpeg;base64,/9j/"] * 3


def test_resolve_gets_a_table_of_clips(library, shots, tmp_path):
    as_bin(library, shots[:2], "resolve")
    [row] = table(tmp_path / "bin-metadata.csv")
    assert (row["File Name"], row["Start TC"], row["End TC"]) == ("A001.mov", "10:00:00:00", "10:00:12:00")
    assert row["Keywords"] == "Size: close-up,Size: wide,Motion: pan"


def test_sony_timecode_is_left_out_for_final_cut_alone(library, tmp_path):
    sony = stock(library, clip(tmp_path / "C0001.MP4", timecode="01:00:00:00", timecode_in_rtmd=True), [50])[1]
    timeline = saved(library, [Excerpt.of(sony)])
    assert etree.parse(exported(library, timeline, "final-cut")).xpath("//asset/@start | //asset-clip/@start") == [
        "0s",
        "50/25s",
    ]
    assert etree.parse(exported(library, timeline, "resolve")).findtext(".//file/timecode/string") == "01:00:00:00"


def test_two_seconds_into_25_fps_is_frame_60_at_30(library, shots):
    tree = etree.parse(exported(library, saved(library, [Excerpt(shots[0].clip, 50, 75)], 30), "premiere"))
    assert [tree.findtext(f".//clipitem/{name}") for name in ("in", "out", "file/rate/timebase")] == ["60", "90", "25"]


def test_variable_rate_is_cut_by_time(library, tmp_path):
    stamps = [*range(50), *range(50, 201, 3)]
    phone = stock(library, clip(tmp_path / "phone.mp4", stamps=stamps), [60])[1]
    [read] = otio.adapters.read_from_file(
        str(exported(library, saved(library, [Excerpt.of(phone)]), "otio"))
    ).find_clips()
    assert (read.source_range.start_time.value, read.duration().value) == (80, 120)


def test_a_rate_that_a_format_lacks_is_replaced_by_a_multiple(library, tmp_path):
    slow = stock(library, clip(tmp_path / "slow.mp4", 100, Fraction(25, 2)), [50])[1]
    saved(library, [Gap(5), Excerpt.of(slow)], Fraction(25, 2))
    assert "runs at 25" in str(export_timeline(library, "Cut", "final-cut", tmp_path / "cut.fcpxml"))
    item = etree.parse(tmp_path / "cut.fcpxml").find(".//asset-clip")
    assert [Fraction(item.get(name)[:-1]) for name in ("offset", "start", "duration")] == [Fraction(2, 5), 4, 4]


def test_edl_says_where_the_source_stops_dropping_frames(library, tmp_path):
    codes = {"a.mov": "00:00:59;28", "b.mov": "00:00:59:28"}
    made = [stock(library, clip(tmp_path / name, 4, NTSC, timecode=code))[0] for name, code in codes.items()]
    lines = exported(library, saved(library, map(Excerpt.of, made), NTSC), "edl").read_text().splitlines()
    assert [line for line in lines if line[:1] in ("F", "0")] == [
        "FCM: DROP FRAME",
        "001  A        V     C        00:00:59;28 00:01:00;04 00:00:00;00 00:00:00;04",
        "FCM: NON-DROP FRAME",
        "002  B        V     C        00:00:59:28 00:01:00:02 00:00:00;04 00:00:00;08",
    ]


def test_edl_reels_are_unique_and_never_black(library, tmp_path):
    names = ["a/C0001.MP4", "b/C0001.MP4", "C0001_1.MP4", "BL.mov", "第二天.mov", "A001C003_220101.mxf"]
    result = export_shots(
        library, "Cards", [stock(library, clip(tmp_path / n))[0].id for n in names], "edl", tmp_path / "cards.edl"
    )
    reels = [line.split()[1] for line in result.files[0].read_text("utf-8").splitlines() if line.startswith("00")]
    assert reels == ["C0001_2", "C0001_3", "C0001_1", "BL_4", "REEL_5", "A001C003"]
    assert "share a name: C0001.MP4" in str(result)


def test_edl_refuses_what_it_cannot_hold(library, shots, tmp_path):
    one, fast = Excerpt.of(shots[0]), Excerpt.of(stock(library, clip(tmp_path / "fast.mov", rate=120))[0])
    for name, items, rate, message in (
        ("mixed", [one, fast], 25, "25 fps and fast.mov at 120"),
        ("many", [one] * 1000, 25, "999 events"),
        ("fast", [fast], 120, "up to 60 fps"),
        ("long", [one, Gap(25 * 86400)], 25, "24 hours"),
    ):
        with pytest.raises(AveError, match=f"{message}.*Export it for Premiere"):
            exported(library, saved(library, items, rate, name), "edl")
    assert not list(tmp_path.glob("*.edl"))
    assert "999  A001" in exported(library, saved(library, [one] * 999), "edl").read_text()


def test_an_offline_clip_is_linked_but_not_rendered(library, shots, tmp_path):
    saved(library, [Excerpt.of(shots[0])])
    shots[0].clip.path.unlink()
    assert "Offline" in str(export_timeline(library, "Cut", "otio", tmp_path / "cut.otio"))
    with pytest.raises(AveError, match=r"A001\.mov is offline"):
        export_timeline(library, "Cut", "mp4", tmp_path / "cut.mp4")


def test_nothing_is_not_exported(library, tmp_path):
    with pytest.raises(AveError, match="no shots"):
        export_shots(library, "Empty", [], "csv", tmp_path / "empty.csv")
