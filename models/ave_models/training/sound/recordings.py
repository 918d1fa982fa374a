"""Reads the real recordings, and decides which are trained on and which are held out."""

from pathlib import Path
from typing import NamedTuple

import av
import numpy as np

from ave_models.arrays import Floats
from ave_models.sound.features import SAMPLE_RATE

HELD_OUT_TRACK = "Sugar_Plum"

Spans = dict[str, list[tuple[float, float]]]

FOOTAGE_SPEECH: Spans = {"footage/blackjournal.mp4": [(0, 11), (11.6, 31), (32, 51), (52, 72)]}
FOOTAGE_NATURAL: Spans = {
    "footage/cooking-vertical.mp4": [(0, 10), (10, 20), (20, 30), (30, 40), (40, 50), (50, 60)],
    "footage/football.mp4": [(12.5, 16.2), (17, 20), (43, 47)],
    "camera/karma.mp4": [(0, 12)],
}
"""Seconds of soundtracks that are trained on."""


class Recordings(NamedTuple):
    speech: list[Floats]
    music: list[Floats]
    natural: list[Floats]


def read_sound(file: Path) -> Floats:
    """Mono, at SAMPLE_RATE."""
    resampler = av.AudioResampler("flt", "mono", SAMPLE_RATE)
    with av.open(str(file)) as container:
        frames = [part for frame in container.decode(audio=0) for part in resampler.resample(frame)]
    return np.concatenate([frame.to_ndarray()[0] for frame in frames], dtype=np.float32)


def between(samples: Floats, start: float, end: float) -> Floats:
    return samples[round(start * SAMPLE_RATE) : round(end * SAMPLE_RATE)]


def _stretches(data: Path, spans: Spans) -> list[Floats]:
    sounds = {name: read_sound(data / name) for name in spans}
    return [between(sounds[name], *span) for name in spans for span in spans[name]]


def load_recordings(data: Path, held_out: bool) -> Recordings:
    """Every fourth speaker, every fourth ambience or effect and one track are held out."""

    def share(*folders: str) -> list[Floats]:
        files = sorted(file for folder in folders for file in (data / "sound" / folder).iterdir())
        return [np.trim_zeros(read_sound(file)) for i, file in enumerate(files) if (i % 4 == 3) == held_out]

    tracks = sorted((data / "sound" / "music").iterdir())
    music = [read_sound(track) for track in tracks if (HELD_OUT_TRACK in track.name) == held_out]
    speech, natural = share("speech"), share("ambience", "effects")
    if not held_out:
        speech += _stretches(data, FOOTAGE_SPEECH)
        natural += _stretches(data, FOOTAGE_NATURAL)
    return Recordings(speech, music, natural)
