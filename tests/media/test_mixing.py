from fractions import Fraction

import av
import numpy as np
import pytest

from ave_desktop.media.sound import SoundReader
from made import clip, tone


def recorded(path, *tracks, codec="pcm_f32le"):
    """Each track is a layout's name and its channels."""
    with av.open(path, "w") as file:
        streams = [file.add_stream(codec, rate=48000, layout=layout) for layout, _ in tracks]
        for stream, (layout, channels) in zip(streams, tracks, strict=True):
            block = av.AudioFrame.from_ndarray(np.column_stack(channels).reshape(1, -1), "flt", layout)
            block.sample_rate, block.time_base, block.pts = 48000, Fraction(1, 48000), 0
            file.mux([*stream.encode(block), *stream.encode()])
    return clip(path)


def heard(made, outputs, start=0.25, seconds=0.5):
    with SoundReader(made, 48000, outputs) as sound:
        return sound.read(Fraction(start), round(seconds * 48000))


def level(sound, hertz):
    return abs(sound @ np.exp(-2j * np.pi * hertz * np.arange(len(sound)) / 48000)) * 2 / len(sound)


@pytest.mark.parametrize("outputs", [1, 2])
@pytest.mark.parametrize("layout", ["stereo", "5.1", "7.1", "3 channels", "16 channels", "32 channels"])
def test_every_channel_of_any_layout_is_heard(tmp_path, layout, outputs):
    pitches = 300 + 100 * np.arange(av.AudioLayout(layout).nb_channels)
    sound = heard(recorded(tmp_path / "a.mov", (layout, [tone(1, hertz) / 20 for hertz in pitches])), outputs)
    assert all(max(level(side, hertz) for side in sound.T) > 0.01 for hertz in pitches)


def test_plain_stereo_is_left_as_it_is(tmp_path):
    sides = [tone(1, 440) * 3.3, tone(1, 700)]
    sound = heard(recorded(tmp_path / "a.mov", ("stereo", sides)), 2)
    np.testing.assert_allclose(sound, np.column_stack(sides)[12000:36000], atol=1e-6)


@pytest.mark.parametrize("outputs", [1, 2])
@pytest.mark.parametrize("apart", [False, True])
def test_a_channel_of_inverted_polarity_cancels_nothing(tmp_path, outputs, apart):
    voice = tone(1)
    tracks = [("mono", [voice]), ("mono", [-voice])] if apart else [("stereo", [voice, -voice])]
    assert level(heard(recorded(tmp_path / "a.mov", *tracks), outputs).mean(axis=1), 440) > 0.2


def test_one_microphone_on_four_tracks_is_as_loud_as_on_one(tmp_path):
    one, four = (recorded(tmp_path / f"{n}.mov", *[("mono", [tone(1) * 2])] * n) for n in (1, 4))
    np.testing.assert_allclose(heard(four, 2), heard(one, 2), atol=1e-5)


def test_loud_tracks_are_turned_down_without_distortion_or_a_seam(tmp_path):
    swell = np.linspace(0, 3, 96000, dtype=np.float32)
    made = recorded(tmp_path / "a.mov", *(("mono", [tone(2, hertz) * swell]) for hertz in (400, 600, 1000)))
    whole = heard(made, 2, 0, 2)
    assert 0.9 < np.abs(whole).max() <= 1 and level(whole[72000:91200, 0], 1400) < 0.002
    np.testing.assert_allclose(np.vstack([heard(made, 2, 0, 1.25), heard(made, 2, 1.25, 0.75)]), whole, atol=1e-4)


def test_sound_goes_on_when_its_layout_changes(tmp_path):
    for number, (layout, count) in enumerate([("stereo", 2), ("5.1(side)", 6)]):
        recorded(tmp_path / f"{number}.ac3", (layout, [tone(1, 400 + 200 * number)] * count), codec="ac3")
    (tmp_path / "both.ac3").write_bytes(b"".join((tmp_path / f"{n}.ac3").read_bytes() for n in (0, 1)))
    with av.open(tmp_path / "both.ac3") as source, av.open(tmp_path / "a.mkv", "w") as out:
        track = out.add_stream_from_template(source.streams.audio[0])
        for packet in filter(lambda packet: packet.size, source.demux()):
            packet.stream = track
            out.mux(packet)
    sound = heard(clip(tmp_path / "a.mkv"), 1, 0, 2)[:, 0]
    assert level(sound[12000:36000], 400) > 0.2 and level(sound[60000:84000], 600) > 0.2
