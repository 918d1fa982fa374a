"""Random timelines, written by us and read back by other people's parsers, and then by our own."""

import random
from fractions import Fraction
from urllib.parse import unquote, urlparse

import opentimelineio as otio
import pycmx
import pytest
from lxml import etree

from ave_desktop.core.words import rate_title
from ave_desktop.services.hand_off.conforming import import_timeline
from exchange.edits import RATES, exported, placed, random_timeline


@pytest.fixture(params=RATES, ids=rate_title)
def make(request, library, tmp_path):
    """Gives timelines at each rate in turn."""

    def timelines(*mixings):
        for seed, mixed in enumerate(mixings):
            rng = random.Random(f"{request.param} {seed}")
            yield random_timeline(library, rng, tmp_path / f"day{seed}", request.param, mixed=mixed)

    return timelines


def count(label, rate):
    """By OpenTimelineIO's arithmetic, not ours."""
    return round(otio.opentime.from_timecode(label, float(rate)).value)


def origin(clip):
    return count(clip.timecode, clip.rate) if clip.timecode else 0


def path_of(url):
    return unquote(urlparse(url).path)


def seconds(text):
    return Fraction(text.removesuffix("s"))


def test_otio_holds_camera_time_and_timeline_lengths(library, make):
    for timeline in make(False, True, True):
        read = otio.adapters.read_from_file(str(exported(library, timeline, "otio")))
        rate = float(timeline.rate)
        assert read.duration().value_rescaled_to(rate) == pytest.approx(timeline.length)
        for got, (excerpt, at, length) in zip(read.video_tracks()[0].find_clips(), placed(timeline), strict=True):
            clip, place = excerpt.clip, got.range_in_parent()
            assert path_of(got.media_reference.target_url) == str(clip.path)
            assert place.start_time.value_rescaled_to(rate) == pytest.approx(at)
            assert place.duration.value_rescaled_to(rate) == pytest.approx(length)
            if not clip.still:
                used, whole = got.source_range, got.available_range()
                assert (used.start_time.value, used.start_time.rate) == (
                    origin(clip) + excerpt.start_frame,
                    float(clip.rate),
                )
                assert (whole.start_time.value, whole.duration.value) == (origin(clip), clip.frames)
                assert used.end_time_exclusive().to_seconds() <= whole.end_time_exclusive().to_seconds() + 1e-6
        heard = [c.range_in_parent().start_time.value_rescaled_to(rate) for c in read.audio_tracks()[0].find_clips()]
        assert heard == pytest.approx([at for excerpt, at, _ in placed(timeline) if excerpt.clip.audio_channels])


@pytest.mark.parametrize("target", ["premiere", "resolve"])
def test_fcp7_xml_shows_only_the_frames_of_each_excerpt(library, make, target):
    for timeline in make(False, True):
        read = otio.adapters.read_from_file(str(exported(library, timeline, target)))
        rate = float(timeline.rate)
        for got, (excerpt, at, length) in zip(read.video_tracks()[0].find_clips(), placed(timeline), strict=True):
            clip, place = excerpt.clip, got.range_in_parent()
            assert path_of(got.media_reference.target_url) == str(clip.path)
            assert (place.start_time.value_rescaled_to(rate), place.duration.value) == pytest.approx((at, length))
            if not clip.still:
                assert got.available_range().start_time.value == pytest.approx(origin(clip))
                first = (got.source_range.start_time - got.available_range().start_time).to_seconds()
                assert -1e-6 < first - excerpt.start < (1e-6 if clip.rate == timeline.rate else 1 / rate)
                assert first + (length - 1) / rate < excerpt.end


def test_fcp7_xml_links_every_channel(library, make):
    [timeline] = make(True)
    tree = etree.parse(exported(library, timeline, "premiere"))
    items = {item.get("id"): item for item in tree.iter("clipitem")}
    for item, (excerpt, *_) in zip(tree.iterfind("sequence/media/video/track/clipitem"), placed(timeline), strict=True):
        channels = sum(excerpt.clip.audio_channels)
        file = tree.find(f".//file[@id='{item.find('file').get('id')}'][name]")
        assert tuple(map(int, file.xpath("media/audio/channelcount/text()"))) == excerpt.clip.audio_channels
        assert list(map(int, file.xpath("media/audio/audiochannel/sourcechannel/text()"))) == [*range(1, channels + 1)]
        sound = []
        for link in item.iter("link"):
            kind, track, place = (link.findtext(name) for name in ("mediatype", "trackindex", "clipindex"))
            other = tree.find(f"sequence/media/{kind}/track[{track}]/clipitem[{place}]")
            assert other is items[link.findtext("linkclipref")]
            assert all(other.findtext(name) == item.findtext(name) for name in ("start", "end", "in", "out"))
            sound += other.xpath("sourcetrack/trackindex/text()")
        assert sound == [str(channel + 1) for channel in range(channels)]


def test_fcpxml_times_are_exact(library, make):
    for timeline in make(False, True, True):
        tree = etree.parse(exported(library, timeline, "final-cut"))
        resources = {resource.get("id"): resource for resource in tree.find("resources")}
        assert seconds(resources[tree.find(".//sequence").get("format")].get("frameDuration")) == 1 / timeline.rate
        assert sum(seconds(item.get("duration")) for item in tree.find(".//spine")) * timeline.rate == timeline.length
        for got, (excerpt, at, length) in zip(tree.xpath("//spine/*[@ref]"), placed(timeline), strict=True):
            clip, asset = excerpt.clip, resources[got.get("ref")]
            assert path_of(asset[0].get("src")) == str(clip.path)
            assert [seconds(got.get(name)) * timeline.rate for name in ("offset", "duration")] == [at, length]
            if not clip.still:
                assert seconds(resources[got.get("format")].get("frameDuration")) == 1 / clip.rate
                assert seconds(asset.get("start")) * clip.rate == origin(clip)
                assert seconds(got.get("start")) * clip.rate == origin(clip) + excerpt.start_frame
                assert got.find("keyword").get("start") == got.get("start")
                assert got.xpath("conform-rate/@scaleEnabled") == ["0"] * (clip.rate != timeline.rate)


def test_edl_agrees_with_two_readers(library, make):
    for timeline in make(False, False):
        out, rate = exported(library, timeline, "edl"), timeline.rate
        wanted = [(e.clip.name, origin(e.clip) + e.start_frame, at, length) for e, at, length in placed(timeline)]
        track = otio.adapters.read_from_file(str(out), rate=float(rate)).video_tracks()[0]
        clips = [(c, c.source_range) for c in track.find_clips() if c.metadata["cmx_3600"]["reel"] != "BL"]
        assert [
            (c.name, used.start_time.value, round(c.range_in_parent().start_time.value), used.duration.value)
            for c, used in clips
        ] == wanted
        with out.open() as file:
            edits = [edit for event in pycmx.parse_cmx3600(file).events for edit in event.edits if not edit.black]
        times = [[count(t, rate) for t in (e.source_in, e.record_in, e.record_out)] for e in edits]
        assert [(e.clip_name, a, b, c - b) for e, (a, b, c) in zip(edits, times, strict=True)] == wanted
        assert len({e.source for e in edits}) == len({e.clip_name for e in edits})
        assert all(len(e.source) <= 8 for e in edits)


def test_ale_has_one_rate_in_each_file(library, make, tmp_path):
    [timeline] = make(True)
    exported(library, timeline, "ale")
    logs = [otio.adapters.read_from_file(str(path)) for path in tmp_path.glob("*.ale")]
    rows = [row for log in logs for row in log]
    ranges = {
        (r.media_reference.target_url, r.source_range.start_time.value, round(r.duration().rate, 3)) for r in rows
    }
    for excerpt in timeline.excerpts:
        clip = excerpt.clip
        if not clip.still:
            assert (clip.name, origin(clip) + excerpt.start_frame, round(float(clip.rate), 3)) in ranges


@pytest.mark.parametrize("target", ["edl", "premiere", "resolve", "otio"])
def test_an_export_comes_back_as_the_same_cut(library, make, target):
    for timeline in make(False, target != "edl"):
        result = import_timeline(library, exported(library, timeline, target), f"{timeline.name} again")
        back = result.timeline
        assert (back.rate, back.edges, result.unmatched, result.inexact) == (timeline.rate, timeline.edges, [], 0)
        for got, sent in zip(back.excerpts, timeline.excerpts, strict=True):
            assert got.clip.id == sent.clip.id
            # Resolve's XML can only start a faster clip on a frame of the timeline.
            late = 1 / timeline.rate if target == "resolve" and sent.clip.rate > timeline.rate else 0
            assert 0 <= got.start - sent.start <= late
            assert got == sent or sent.clip.still or sent.clip.rate > timeline.rate
