"""Runs the labelled real shots through the same steps as an import."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import av

from ave_models.arrays import GLIMPSE_SIZE, Floats, Picture
from ave_models.device import choose_device
from ave_models.picture.encoder import PictureEncoder
from ave_models.pretrained import DINOV2_SMALL, fetch
from ave_models.sound.activity import ActivityMeter
from ave_models.sound.features import EXCERPT_SECONDS
from ave_models.training.footage import LABELS, read_rows
from ave_models.training.sound.recordings import between, read_sound

SHORTEST_EXCERPT = 1.5


class RealShot(NamedTuple):
    file: str
    start: float
    accepted: list[str]
    speech: bool | None
    """None for singing, murmur and whatever else is neither."""
    samples: Floats
    activity: float | None
    content: Floats
    """The picture features of the middle frame."""


def _watch(video: Path, start: float, end: float) -> tuple[float | None, Picture]:
    """The activity of a range, and its middle frame."""
    meter, frames = ActivityMeter(), []
    with av.open(str(video)) as container:
        container.seek(round(start * av.time_base))
        for frame in container.decode(video=0):
            if (time := frame.time or 0) >= end:
                break
            if time >= start:
                frames.append(frame)
                meter.push(time, frame.reformat(*GLIMPSE_SIZE, "rgb24", interpolation="AREA").to_ndarray().view("u1"))
    return meter.between(start, end), frames[len(frames) // 2].to_ndarray(format="rgb24").view("u1")


def load_real_shots(data: Path) -> Iterator[RealShot]:
    encoder = PictureEncoder(fetch(DINOV2_SMALL), choose_device())
    for file, rows in groupby(read_rows(LABELS / "sound.csv"), lambda row: row["file"]):
        sound = read_sound(data / file)
        for row in rows:
            first, last = float(row["start"]), float(row["end"])
            middle, half = (first + last) / 2, min(max(last - first, SHORTEST_EXCERPT), EXCERPT_SECONDS) / 2
            start, end = max(middle - half, 0), middle + half
            activity, picture = _watch(data / file, start, end)
            speech = row["speech"] == "1" if row["speech"] else None
            content = encoder.encode([picture])[0].content
            accepted = row["sound-source"].split("|")
            yield RealShot(file, first, accepted, speech, between(sound, start, end), activity, content)
