"""Media and library contents whose right answers are known by construction."""

from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np

from ave_desktop.core.analysis import AnalysedClip, AnalysedShot, Prediction, Sample, Span
from ave_desktop.core.clip import Clip
from ave_desktop.core.files import FileState
from ave_desktop.core.frame_index import FrameIndex
from ave_desktop.core.shot import Opening
from ave_desktop.core.vocabulary import parse_tag
from ave_desktop.media.container import open_footage
from ave_desktop.media.decoder import Decoder
from ave_desktop.media.decoding import Playthrough
from ave_desktop.media.outline import outline
from ave_desktop.media.pictures import thumbnail
from samples import picture

SIZE = (320, 180)


def take(name, count, *, pan=0.0, size=SIZE, zoom=1.25):
    """Frames of a camera looking at one sample picture, turning by `pan` pixels a frame."""
    source = picture(name)
    scale = max(size[0] / source.shape[1], size[1] / source.shape[0]) * zoom
    source = cv2.resize(source, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    moves = (np.float32([[1, 0, -pan * i], [0, 1, -4]]) for i in range(count))
    return [cv2.warpAffine(source, move, size, borderMode=cv2.BORDER_REFLECT) for move in moves]


def numbered(count, first=0, size=SIZE):
    """Frames that show their own number, as twelve stripes."""
    stripes = (np.uint8([[235 if n >> bit & 1 else 20 for bit in range(12)]]) for n in range(first, first + count))
    return [cv2.cvtColor(cv2.resize(s, size, interpolation=cv2.INTER_NEAREST), cv2.COLOR_GRAY2RGB) for s in stripes]


def number_of(frame):
    row = frame[frame.shape[0] // 2, :, 1]
    return sum(int(row[int((bit + 0.5) * len(row) / 12)] > 128) << bit for bit in range(12))


def tone(seconds, hertz=440, rate=48000):
    return (0.3 * np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate)).astype(np.float32)


def write_video(
    path, frames, rate=25, *, codec="libx264", pixels="yuv420p", options=None, stamps=None, tracks=(), audio="aac",
    timecode=None, metadata=None, container=None, container_options=None,
    prepare=None, sound_from=None,
):  # fmt: skip
    """`stamps` and `sound_from` count at `rate`; `tracks` are mono at 48 kHz; `prepare` is given the picture stream."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(str(path), "w", format=container, container_options=container_options or {}) as file:
        file.metadata.update(metadata or {})
        defaults = {"preset": "veryfast"} if codec == "libx264" else {}
        stream = file.add_stream(codec, rate=Fraction(rate), options=defaults | (options or {}))
        stream.cctx.height, stream.cctx.width = frames[0].shape[:2]
        stream.cctx.pix_fmt = pixels
        if timecode:
            stream.metadata["timecode"] = timecode
        if prepare:
            prepare(stream)
        sounds = [file.add_stream(audio, rate=48000, layout="mono") for _ in tracks]
        for place, rgb in enumerate(frames):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(rgb), "rgb24" if rgb.shape[2] == 3 else "rgba")
            frame.pts, frame.time_base = stamps[place] if stamps else place, 1 / Fraction(rate)
            file.mux(stream.encode(frame))
        file.mux(stream.encode())
        for sound, samples in zip(sounds, tracks, strict=True):
            block = av.AudioFrame.from_ndarray(samples[None], "flt", "mono")
            block.sample_rate, block.time_base = 48000, Fraction(1, 48000)
            first = (stamps[0] if stamps else 0) if sound_from is None else sound_from
            block.pts = round(first / Fraction(rate) * 48000)
            file.mux([*sound.encode(block), *sound.encode()])
    return path


def played(path):
    """The clip, from decoding all of the file."""
    with open_footage(path) as container:
        frames = Playthrough(Decoder(container))
        for _ in frames:
            pass
    return outline(path).facts.clip(frames.index, frames.damage)


def clip(path="clip.mov", frames=250, rate=25, *, stamps=None, **facts):
    """A Clip with no file behind it. `stamps`, in frames of `rate` and one more than `frames`, makes it variable."""
    rate = Fraction(rate)
    index = FrameIndex(1 / rate, np.array(stamps or range(frames + 1)), np.array([0]))
    facts = {"width": 1920, "height": 1080, "variable_rate": bool(stamps)} | facts
    return Clip(path=Path(path), rate=rate, frames=len(index), packed_index=index.pack(), **facts)


def stock(library, made, cuts=(), tags=(), fingerprint=None, model="stocked"):
    """Stores a clip as if it had been analysed, and returns its shots. `tags` has a text like "size=cu" for each."""
    if not made.path.exists():
        made.path.parent.mkdir(parents=True, exist_ok=True)
        made.path.write_bytes(b"footage")
    edges, jpeg = [0, *cuts, made.frames], thumbnail(np.full((18, 32, 3), 90, np.uint8))
    shots = []
    for place, start in enumerate(edges[:-1]):
        span = Span(start, edges[place + 1], Opening("cut" if start else "start", start, start))
        given = dict(map(parse_tag, tags[place].split())) if tags else {}
        predictions = {name: Prediction(value, 0.8) for name, value in given.items()}
        shots.append(AnalysedShot(span, [Sample(sum(span[:2]) // 2, jpeg)], predictions=predictions))
    analysed = AnalysedClip(made, shots, model)
    clip_id = library.analyses.store(FileState.of(made.path), fingerprint or f"{made.path!a}:{made.path!a}", analysed)
    return library.shots.of_clips(library.clips.load([clip_id]))[clip_id]
