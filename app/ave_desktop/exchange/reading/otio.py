"""Reads the video tracks of an OpenTimelineIO file, with the core alone: no adapter, plug-in or media linker runs."""

import json
from collections.abc import Iterator
from fractions import Fraction

from opentimelineio import core, exceptions, schema
from opentimelineio.opentime import RationalTime

from ave_desktop.core.errors import AveError
from ave_desktop.exchange.reading.cut import Budget, Cut, Source, Use, chosen, exact_rate, nested, plain_path

_SAMPLE_RATES = 1000
"""A time at a rate above this counts samples or ticks, not frames."""


def read_otio(text: str, name: str | None) -> Cut:
    try:
        # Unlike OpenTimelineIO's parser, Python's stops at a depth that the stack can take.
        top = core.deserialize_json_from_string(json.dumps(json.loads(text, object_hook=_without_markers)))
        held = top if isinstance(top, schema.SerializableCollection) else [top]
        timeline = chosen([(one.name, one) for one in held if isinstance(one, schema.Timeline)], name)
        uses = list(_uses(timeline.tracks, (), Budget()))
        length = max((_seconds(track.duration()) for track in timeline.video_tracks()), default=Fraction(0))
        return Cut(timeline.name, _timeline_rate(timeline), uses, length)
    except RecursionError:
        raise AveError("It is nested too deeply.") from None
    except (ValueError, KeyError, TypeError, OverflowError, AttributeError, exceptions.OTIOError) as error:
        raise AveError(f"It is not valid OpenTimelineIO: {str(error)[:200]}.") from error


def _without_markers(fields: dict[str, object]) -> dict[str, object]:
    """They aren't needed, and newer programs write them in a version that would have the whole file refused."""
    return fields | {"markers": []} if "markers" in fields else fields


def _timeline_rate(timeline: schema.Timeline) -> Fraction:
    """The format has no such field. NLEs give the start, or else the items, at the timeline's rate."""
    times = [timeline.global_start_time, *(item.duration() for track in timeline.video_tracks() for item in track)]
    rate = next((time.rate for time in times if time is not None and 1 < time.rate <= _SAMPLE_RATES), None)
    if rate is None:
        raise AveError("It has no video with a frame rate.")
    return exact_rate(rate)


def _seconds(time: RationalTime) -> Fraction:
    if not time.value:
        return Fraction(0)
    if not time.rate > 0:
        raise ValueError(f"a time has the rate {time.rate:g}")
    rate = exact_rate(time.rate) if 1 <= time.rate <= _SAMPLE_RATES else Fraction(time.rate)
    return Fraction(time.value).limit_denominator(10_000) / rate


def _uses(composition: core.Composition, layer: tuple[int, ...], budget: Budget) -> Iterator[Use]:
    """In the composition's own time. A transition takes none, so its cut stays where it is."""
    if isinstance(composition, schema.Track) and composition.kind != schema.TrackKind.Video:
        return
    stacked, end = isinstance(composition, schema.Stack), Fraction(0)
    for number, item in enumerate(composition):
        budget.spend(len(layer) // 2)
        if not isinstance(item, core.Item):
            continue
        used, start = item.trimmed_range(), Fraction(0) if stacked else end
        at, end = _seconds(used.start_time), start + _seconds(used.duration)
        if end < start:
            raise ValueError(f"“{item.name}” has a negative duration")
        if not item.enabled:
            continue
        own = (*layer, number if stacked else 0)
        retimed = any(isinstance(e, schema.TimeEffect) and getattr(e, "time_scalar", 0) != 1 for e in item.effects)
        if isinstance(item, core.Composition):
            # The EDL adapter keeps a list's first record time as a track's negative start.
            yield from nested(_uses(item, own, budget), max(at, Fraction(0)), start, end, retimed=retimed)
        elif isinstance(item, schema.Clip) and not isinstance(item.media_reference, schema.GeneratorReference):
            source = _source(item)
            yield Use(start, end, source, at - (source.origin or 0), retimed, own)


def _source(clip: schema.Clip) -> Source:
    media = clip.media_reference
    is_sequence = isinstance(media, schema.ImageSequenceReference) and media.available_range
    address = media.target_url_for_image_number(0) if is_sequence else getattr(media, "target_url", "")
    whole, path = media.available_range, plain_path(address)
    origin, duration = (None, None) if whole is None else (_seconds(whole.start_time), _seconds(whole.duration))
    reel = str(clip.metadata.get("cmx_3600", {}).get("reel", ""))
    return Source(tuple(filter(None, (media.name, clip.name))), path, reel, origin, duration or None)
