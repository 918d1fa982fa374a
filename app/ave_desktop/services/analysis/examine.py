"""All the decoding that one file needs. This is what runs in a worker."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import zip_longest
from time import monotonic

from ave_desktop.core.analysis import AnalysedShot, Sample, Span
from ave_desktop.core.clip import Clip, FileState
from ave_desktop.core.errors import DamagedError
from ave_desktop.media.container import explained
from ave_desktop.media.pictures import Developer, thumbnail, waveform
from ave_desktop.media.reader import FrameReader
from ave_desktop.media.sound import SoundReader
from ave_desktop.services.analysis.listening import listen
from ave_desktop.services.analysis.messages import Gathered, Job, Watching
from ave_desktop.services.analysis.spans import clean_range, sample_frames, split
from ave_desktop.services.analysis.watch import Watched, watch
from ave_models.sound.features import SAMPLE_RATE

PICTURE_PIXELS = 448 * 448
PICTURES_A_MESSAGE = 8

Send = Callable[[Watching | Gathered], None]


def examine(job: Job, threads: int, send: Send) -> Clip:
    """Sends each shot as it is ready; a long one in several parts, to keep memory flat."""
    last_beat = monotonic()

    def beat(share: float) -> None:
        nonlocal last_beat
        if monotonic() - last_beat > 0.2:
            last_beat = monotonic()
            send(Watching(share))

    with explained():
        watched = watch(job.source, threads, beat)
        clip = replace(
            watched.clip, follows=job.source.follows, lut=job.luts.choose(job.file.path, watched.clip.camera)
        )
        gather = _gather if clip.has_picture else _gather_sound
        for gathered in gather(replace(watched, clip=clip), split(clip.frames, watched.boundaries, job.pinned)):
            send(gathered)
        if FileState.of(job.file.path) != job.file:
            raise DamagedError("The file is still being written. Import it again when the copy has finished.")
    return clip


def _gather(watched: Watched, spans: list[Span]) -> Iterator[Gathered]:
    clip, developer = watched.clip, Developer(watched.clip.lut)
    scale = min((PICTURE_PIXELS / (clip.width * clip.height)) ** 0.5, 1)
    size = (max(round(clip.width * scale), 2), max(round(clip.height * scale), 2))
    with FrameReader(clip.path, clip.index) as reader, SoundReader(clip, SAMPLE_RATE) as sound:
        for span, following in zip_longest(spans, spans[1:]):
            first, last = clean_range(span, following)
            shot = AnalysedShot(span, [])
            if not clip.still:
                start, end = float(clip.seconds(first)), float(clip.seconds(last))
                shot.motion = watched.camera.features(start - 1e-3, end - 1e-3)
                listen(shot, watched, sound, start, end)
            frames = sample_frames(clip, first, last)
            for place in range(0, len(frames), PICTURES_A_MESSAGE):
                pictures = {n: developer.picture(reader.frame(n), size) for n in frames[place:][:PICTURES_A_MESSAGE]}
                samples = [Sample(number, thumbnail(picture)) for number, picture in pictures.items()]
                yield Gathered(replace(shot, samples=samples), list(pictures.values()), max(pictures) / clip.frames)


def _gather_sound(watched: Watched, spans: list[Span]) -> Iterator[Gathered]:
    """A file without a picture shows as its waveform."""
    clip = watched.clip
    with SoundReader(clip, SAMPLE_RATE) as sound:
        for span in spans:
            shot = AnalysedShot(span, [])
            heard = listen(shot, watched, sound, *(float(clip.seconds(frame)) for frame in span[:2]))
            shot.samples = [Sample(span.start_frame, thumbnail(waveform(heard)))]
            yield Gathered(shot, [], 1)
