"""Writes an Avid Log Exchange file: a subclip for each shot, with its tags as columns."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import ceil
from pathlib import Path

from ave_desktop.core.timecode import Timecode
from ave_desktop.core.words import rate_title
from ave_desktop.exchange.handoff import Documents, Handoff, Part
from ave_desktop.exchange.labels import COLUMNS, columns, subclip_name
from ave_desktop.exchange.text import one_line

_FORMATS = {(1920, 1080): "1080", (1280, 720): "720"}
_HEADER = ("Name", "Tracks", "Start", "End", "FPS", "Source File", "Source Path", *COLUMNS)


def write_ale(handoff: Handoff, out: Path) -> Documents:
    """An ALE has one rate, so every further rate gets a file of its own."""
    by_rate: dict[Fraction, list[Part]] = {}
    for event in handoff.events:
        by_rate.setdefault(handoff.rate if event.clip.still else event.clip.rate, []).extend(event.parts)
    paths = [out, *(out.with_name(f"{out.stem}-{rate_title(rate)}fps{out.suffix}") for rate in list(by_rate)[1:])]
    video_format = _FORMATS.get(handoff.size, "CUSTOM")
    files = {path: _lines(rate, video_format, by_rate[rate]) for path, rate in zip(paths, by_rate, strict=True)}
    notes = [f"An ALE holds one frame rate, so each of the {len(files)} rates has its own file."]
    return Documents(files, notes if len(files) > 1 else [])


def _lines(rate: Fraction, video_format: str, parts: Sequence[Part]) -> Iterator[str]:
    yield f"Heading\r\nFIELD_DELIM\tTABS\r\nVIDEO_FORMAT\t{video_format}\r\nAUDIO_FORMAT\t48khz\r\n"
    yield f"FPS\t{rate_title(rate)}\r\n\r\nColumn\r\n{_line(_HEADER)}\r\nData\r\n"
    for shot, shown, *_ in parts:
        clip = shot.clip
        start = Timecode(0, rate) if clip.still else clip.timecode_at(0) + ceil(shown.start * rate)
        tracks = "V" + "".join(f"A{channel + 1}" for channel in range(sum(clip.audio_channels)))
        timing = (str(start), str(start + shown.length(rate)), rate_title(rate))
        yield _line((subclip_name(shot), tracks, *timing, clip.name, clip.path.parent, *columns(shot)))


def _line(values: Sequence[str | Path]) -> str:
    return "\t".join(map(one_line, values)) + "\r\n"
