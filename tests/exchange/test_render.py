"""The rendered mp4, decoded again."""

import random
from fractions import Fraction

import av
import cv2
import numpy as np
import pytest

from ave_desktop.core.errors import AveError
from ave_desktop.core.timeline import Excerpt, Gap
from ave_desktop.core.words import rate_title
from ave_desktop.media.container import open_footage
from ave_desktop.media.decoder import Decoder
from ave_desktop.media.decoding import Playthrough
from ave_desktop.media.probe import probe
from ave_desktop.services.hand_off.exporting import export_timeline
from exchange.edits import DOUBLE_NTSC, FILM, NTSC, exported, saved
from made import number_of, numbered, stock, tone, write_video

SIZE = (96, 54)


def stocked(library, path):
    with open_footage(path) as container:
        playthrough = Playthrough(Decoder(container))
        list(playthrough)
    return stock(library, probe(path).clip(playthrough.index))[0].clip


def pictures(path):
    with av.open(str(path)) as file:
        return [(frame.pts * frame.time_base, frame.to_ndarray(format="rgb24")) for frame in file.decode(video=0)]


def sound(path):
    with av.open(str(path)) as file:
        return np.concatenate([frame.to_ndarray()[0] for frame in file.decode(audio=0)])


@pytest.fixture(scope="module")
def takes(tmp_path_factory):
    """The frames of take n show the numbers from 100 n. The last take has a variable rate and starts late."""
    folder = tmp_path_factory.mktemp("takes")
    kinds = [{"rate": FILM}, {"rate": 25}, {"rate": DOUBLE_NTSC}, {"stamps": [*range(5, 35), *range(35, 125, 3)]}]
    return [
        write_video(folder / f"{n}.mp4", numbered(60, 100 * n, SIZE), options={"g": "12"}, **kind)
        for n, kind in enumerate(kinds, 1)
    ]


@pytest.mark.parametrize("rate", [FILM, Fraction(25), NTSC, DOUBLE_NTSC], ids=rate_title)
def test_it_holds_exactly_the_frames_that_the_timeline_names(library, takes, rate):
    rng, clips = random.Random(str(rate)), [stocked(library, path) for path in takes]
    items = [Gap(3), Gap(1), *(Excerpt(clip, *sorted(rng.sample(range(61), 2))) for clip in clips * 2)]
    rng.shuffle(items)
    timeline = saved(library, items, rate)
    sources = [timeline.source_at(frame) for frame in range(timeline.length)]
    wanted = [100 * int(source[0].path.stem) + source[1] if source else 0 for source in sources]
    read = pictures(exported(library, timeline, "mp4"))
    assert [number_of(picture) for _, picture in read] == wanted
    assert [time * rate for time, _ in read] == list(range(timeline.length))


def test_sound_stays_with_its_picture(library, tmp_path):
    beep = np.concatenate([tone(1) * 0, tone(0.2), tone(0.8) * 0])
    path = write_video(tmp_path / "beep.mov", numbered(50, size=SIZE), tracks=[beep * 0, beep], audio="pcm_s16le")
    clip = stocked(library, path)
    timeline = saved(library, [Gap(7), *[Excerpt(clip, 20, 35)] * 10], NTSC)
    heard = sound(exported(library, timeline, "mp4"))
    loud = np.flatnonzero(np.abs(heard) > 0.1)
    onsets = loud[np.diff(loud, prepend=-48000) > 4800] / 48000
    assert onsets == pytest.approx([float(edge / NTSC) + 0.2 for edge in timeline.edges[1:-1]], abs=0.001)
    assert 0 <= len(heard) - round(timeline.length / NTSC * 48000) < 1024


def test_the_sound_of_a_long_excerpt_has_no_seam(library, tmp_path):
    hum = tone(32, hertz=97.3)
    clip = stocked(library, write_video(tmp_path / "long.mov", numbered(32, size=SIZE), 1, tracks=[hum]))
    heard = sound(exported(library, saved(library, [Excerpt(clip, 0, 32)], 1), "mp4"))
    around = slice(29 * 48000, 31 * 48000)
    assert np.abs(heard[around] - hum[around] / np.sqrt(2)).max() < 0.02


def test_a_still_of_another_shape_is_fitted_and_keeps_its_colour(library, takes, tmp_path):
    cv2.imwrite(str(tmp_path / "red.png"), np.full((301, 151, 3), (30, 60, 200), np.uint8))
    items = [Excerpt(stocked(library, takes[1]), 0, 1), Excerpt(stocked(library, tmp_path / "red.png"), 0, 5)]
    read = pictures(exported(library, saved(library, items), "mp4"))
    last = read[-1][1]
    assert (len(read), last.shape) == (6, (54, 96, 3))
    assert last[27, 48] == pytest.approx([200, 60, 30], abs=5)
    assert last[:, :24].max() < 8


def test_a_render_can_be_replaced_until_it_is_footage(library, takes):
    timeline = saved(library, [Excerpt(stocked(library, takes[1]), 0, 5)])
    out = exported(library, timeline, "mp4")
    with pytest.raises(AveError, match="--force"):
        export_timeline(library, "Cut", "mp4", out)
    stocked(library, exported(library, timeline, "mp4"))
    with pytest.raises(AveError, match="never replaces footage"):
        exported(library, timeline, "mp4")
