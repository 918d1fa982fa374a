import random
from fractions import Fraction

import numpy as np
import pytest
from opentimelineio import opentime

from ave_desktop.core.frame_index import FrameIndex
from ave_desktop.core.timecode import Timecode
from made import clip

NTSC = [Fraction(n * 1000, 1001) for n in (24, 30, 60)]
RATES = [*NTSC, *map(Fraction, (24, 25, 30, 50, 60))]


@pytest.mark.parametrize(("rate", "drop"), [*((rate, False) for rate in RATES), (NTSC[1], True), (NTSC[2], True)])
def test_timecode_agrees_with_opentimelineio(rate, drop):
    rng = random.Random(1)
    near_minutes = [round(60 * minute * rate) + step for minute in range(1, 22) for step in range(-6, 7)]
    for frame in [0, *near_minutes, *(rng.randrange(int(86000 * rate)) for _ in range(500))]:
        text = opentime.to_timecode(opentime.RationalTime(frame, float(rate)), float(rate), drop)
        assert str(Timecode(frame, rate, drop)) == text
        assert Timecode.parse(text, rate) == Timecode(frame, rate, drop)


def test_timecode_wraps_at_midnight_and_works_at_odd_rates():
    assert str(Timecode.parse("23:59:59:24", Fraction(25)) + 1) == "00:00:00:00"
    assert str(Timecode.parse("23:59:59;29", NTSC[1]) + 1) == "00:00:00;00"
    assert str(Timecode(7, Fraction(3))) == "00:00:02:01"
    with pytest.raises(ValueError, match="25 frames"):
        Timecode.parse("00:00:00:25", Fraction(25))


@pytest.mark.parametrize("rate", RATES)
@pytest.mark.parametrize("ticks", [1000, 90000, 600])
def test_the_rate_is_measured_whatever_the_header_claims(rate, ticks):
    index = FrameIndex(Fraction(1, ticks), np.array([round(n / rate * ticks) for n in range(3000)]), np.array([0]))
    for claimed in (rate, None, Fraction(1000), rate * 2, Fraction(round(rate))):
        assert index.rate(claimed) == rate
    assert index.keeps(rate)


def test_frames_and_seconds_invert_each_other_at_a_variable_rate():
    rng = random.Random(2)
    stamps = np.cumsum([rng.choice([1, 1, 1, 2, 7]) for _ in range(300)]).tolist()
    variable = clip(rate=NTSC[1], stamps=stamps)
    assert not variable.index.keeps(variable.rate)
    for frame in range(variable.frames):
        start, end = variable.seconds(frame), variable.seconds(frame + 1)
        assert start == (stamps[frame] - stamps[0]) / NTSC[1]
        assert variable.frame_at(start) == variable.frame_at(end - Fraction(1, 10**6)) == frame


def test_a_short_last_frame_does_not_change_the_rate():
    index = FrameIndex(Fraction(1, 24000), np.array([*range(0, 101_000, 1001), 100_851]), np.array([0]))
    assert index.rate(NTSC[0]) == index.rate(None) == NTSC[0]
