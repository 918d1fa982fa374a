import random
from fractions import Fraction

from ave_desktop.core.timeline import Excerpt, Gap, Timeline
from made import clip

RATES = [Fraction(24000, 1001), Fraction(25), Fraction(30000, 1001), Fraction(50), Fraction(60000, 1001)]


def test_a_timeline_shows_only_frames_inside_its_excerpts_whatever_is_done_to_it():
    rng = random.Random(4)
    clips = [clip(f"{n}.mov", 60, rate) for n, rate in enumerate(RATES)]
    clips.append(clip("variable.mov", stamps=[n * n // 20 + n for n in range(61)]))
    timeline = Timeline("cut", Fraction(25))
    for _ in range(400):
        count, start = len(timeline.items), rng.randrange(59)
        match rng.choice("aatmr") if 0 < count < 9 else "r" if count else "a":
            case "a":
                new = rng.choice([Gap(5), *[Excerpt(rng.choice(clips), start, rng.randint(start + 1, 60))] * 4])
                timeline = timeline.spliced(rng.randint(0, count), [new])
            case "t":
                timeline = timeline.trimmed(rng.randrange(count), rng.randint(-70, 70), rng.randint(-70, 70))
            case "m":
                moved = timeline.moved([rng.randrange(count)], rng.randint(0, count))
                assert moved.length == timeline.length
                timeline = moved
            case "r":
                timeline = timeline.without([rng.randrange(count)])
        for index, item in enumerate(timeline.items):
            first, last = timeline.source_at(timeline.edges[index]), timeline.source_at(timeline.edges[index + 1] - 1)
            if isinstance(item, Gap):
                assert first is last is None
            else:
                assert 0 <= item.start_frame == first[1] <= last[1] < item.end_frame <= item.clip.frames
        assert timeline.source_at(timeline.length) is None


def test_the_first_footage_sets_the_rate_and_other_rates_keep_their_duration():
    timeline = Timeline("cut", Fraction(25)).spliced(
        0, [Excerpt(clip(rate=30), 0, 30), Excerpt(clip(rate=25), 50, 100)]
    )
    assert (timeline.rate, timeline.edges) == (30, (0, 30, 90))
    assert timeline.trimmed(1, head=6, tail=-6).items[1].start_frame == 55
    assert [timeline.nearest_cut(frame) for frame in (0, 14, 15, 59, 60, 500)] == [0, 0, 1, 1, 2, 2]


def test_the_first_moving_clip_settles_the_rate_and_nothing_changes_its_length():
    rng, still = random.Random(2), clip("title.png", 1, still=True)
    for rate in RATES * 20:
        before = Timeline("cut", Fraction(25), (Excerpt(still, 0, rng.randint(1, 200)), Gap(rng.randint(1, 200))))
        after = before.spliced(2, [Excerpt(clip("a.mov", 60, rate), 0, 60)])
        assert after.rate == rate == after.spliced(0, [Excerpt(clip("b.mov", 60, 12), 0, 60)]).rate
        for old, new in zip(before.items, after.items, strict=False):
            assert abs(new.length(rate) / rate - Fraction(old.length(Fraction(25)), 25)) < 1 / rate
