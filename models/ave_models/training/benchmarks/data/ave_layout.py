"""Lays out footage that has a truth.json in AVE's format, to try the benchmarks without AVE."""

import json
from itertools import pairwise
from pathlib import Path
from typing import Any
from uuid import NAMESPACE_URL, uuid5

import av

from ave_models.training.benchmarks.data.annotations import SETUP
from ave_models.training.benchmarks.data.ave import ANNOTATIONS
from ave_models.training.benchmarks.data.sets import NOTES
from ave_models.training.benchmarks.data.shots import VALUES
from ave_models.training.benchmarks.data.videos import opened, origin
from ave_models.training.footage import load_truth, read_rows

_ABOUT = """Not AVE: other footage, laid out in its format and model-labelled for the most part.
The shipped models were trained or tuned on some of it, and scenes of one film fall into several splits.
So no figure on this data is a result, in either column. It shows that the tasks run.
"""

_FROM_TRUTH = {"shot-motion": "shot-motion", SETUP: "setup"}

Rows = list[dict[str, str]]


def lay_out(footage: Path, out: Path, labels: Path | None = None) -> None:
    """`out` must not exist. Without a folder of `labels`, shots have only the motion and setups of truth.json."""
    truths = load_truth(footage)
    pictures, sounds = (read_rows(labels / name) if labels else [] for name in ("pictures.csv", "sound.csv"))
    out.mkdir(parents=True)
    (videos := out / "videos").mkdir()
    annotations: dict[str, dict[str, Any]] = {}
    for name, truth in truths.items():
        times = _frame_times(footage / name)
        spans = list(pairwise([*(shot["start"] for shot in truth["shots"]), len(times) - 1]))
        own_pictures, own_sounds = ([r for r in rows if r["file"] == f"footage/{name}"] for rows in (pictures, sounds))
        for number, (first, last) in enumerate(pairwise([0, *truth.get("scenes", ()), len(times) - 1])):
            scene = f"{Path(name).stem}-{number:02}"
            zero = _copy_stretch(footage / name, videos / f"{scene}.mkv", times[first], times[last])
            annotations[scene] = {
                str(uuid5(NAMESPACE_URL, f"{name}/{start}")): {
                    "clip-type": ["shot"],
                    "start-time": [max(0, round(times[start] - zero, 3))],
                    "end-time": [round(times[end] - zero, 3)],
                    **_picture_labels(own_pictures, start, end),
                    **_sound_label(own_sounds, (times[start] + times[end]) / 2 - times[0]),
                    **{key: [shot[theirs]] for key, theirs in _FROM_TRUTH.items() if shot.get(theirs)},
                }
                for shot, (start, end) in zip(truth["shots"], spans, strict=True)
                if first <= start < last
            }
    (out / ANNOTATIONS).write_text(json.dumps(annotations, indent=1), encoding="utf-8")
    (out / NOTES).write_text(_ABOUT, encoding="utf-8")


def _picture_labels(rows: Rows, start: int, end: int) -> dict[str, list[str]]:
    """Those of the labelled frame that is nearest the shot's middle."""
    within = (row for row in rows if start <= int(row["frame"]) < end)
    row = min(within, key=lambda row: abs(2 * int(row["frame"]) - start - end), default={})
    return _labels(row)


def _sound_label(rows: Rows, time: float) -> dict[str, list[str]]:
    return _labels(next((row for row in rows if float(row["start"]) <= time < float(row["end"])), {}))


def _labels(row: dict[str, str]) -> dict[str, list[str]]:
    known = {name: [value for value in row.get(name, "").split("|") if value in VALUES[name]] for name in VALUES}
    return {name: values for name, values in known.items() if values}


def _frame_times(video: Path) -> list[float]:
    """Of each frame's start, and of the last one's end."""
    with opened(video) as container:
        packets = (packet for packet in container.demux(video=0) if not packet.is_discard)
        spans = sorted((p.pts * p.time_base, (p.duration or 0) * p.time_base) for p in packets if p.pts is not None)
    return [*(float(start) for start, _ in spans), float(sum(spans[-1]))]


def _copy_stretch(video: Path, copy: Path, start: float, end: float) -> float:
    """From the key frame before, without re-encoding. Gives the time in the video at which the copy begins."""
    with opened(video) as source, av.open(str(copy), "w", options={"fflags": "+bitexact"}) as target:
        streams = [*source.streams.video[:1], *source.streams.audio[:1]]
        copies = {stream.index: target.add_stream_from_template(stream) for stream in streams}
        source.seek(round(start * av.time_base))
        first = None
        for packet in source.demux(*streams):
            if packet.dts is not None and packet.pts is not None and packet.dts * packet.time_base < end:
                if first is None and packet.stream_index == streams[0].index:
                    first = float(packet.pts * packet.time_base)
                packet.stream = copies[packet.stream_index]
                target.mux(packet)
    with opened(copy) as written:
        shown = next(written.decode(video=0)).time or 0
        return (first or 0) - (shown - origin(written))
