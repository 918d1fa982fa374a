"""Analyses the shots of AVE's scenes as an import would if each were a file of its own, and caches the features."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from math import ceil

import numpy as np
from av.video.reformatter import VideoReformatter
from numpy.typing import NDArray

from ave_models.arrays import GLIMPSE_SIZE, Floats, Picture
from ave_models.motion.tracker import CameraTracker
from ave_models.picture.encoder import PictureEncoder
from ave_models.picture.features import PictureFeatures
from ave_models.pretrained import DINOV2_SMALL, fetch
from ave_models.shipped import version
from ave_models.sound.activity import ActivityMeter
from ave_models.sound.features import EXCERPT_SECONDS, SAMPLE_RATE, sound_features
from ave_models.suggestions.ends import END_SECONDS, describe_ends
from ave_models.training.benchmarks.data.cache import Store, cached
from ave_models.training.benchmarks.data.shots import Ave, Scene, Shot
from ave_models.training.benchmarks.data.videos import frames_at, read_sound
from ave_models.training.benchmarks.run import Run
from ave_models.training.sound.recordings import between

SAMPLE_EVERY, SAMPLED_THRICE_FROM = 8, 3
"""Seconds."""
PICTURE_PIXELS = 448 * 448
_GLIMPSES_A_SECOND = 60
_MARGIN = 0.02
"""Seconds by which a labelled cut may miss its frame. A step across a cut would look like a whip pan."""

See = Callable[[Sequence[Picture]], list[PictureFeatures]]


def models_key(run: Run) -> object:
    """Names the shipped weights that features come from."""
    return DINOV2_SMALL.revision, version("grouping", "motion", "picture", "sound"), run.precision


def picture_model(run: Run) -> See:
    """It is loaded when the first picture has to be seen, which with a full cache is never."""
    encoder = cache(lambda: PictureEncoder(fetch(DINOV2_SMALL), run.device, run.precision))
    return lambda pictures: encoder().encode(pictures)


def scenes_of(data: Ave, shots: Iterable[Shot]) -> list[Scene]:
    stamps = {shot.stamp for shot in shots}
    return [scene for scene in data.scenes if scene.stamp in stamps]


def analysed(run: Run, scenes: Sequence[Scene]) -> Store:
    see = picture_model(run)
    return cached(run, "shot features", models_key(run), scenes, lambda scene: analyse(scene, see))


def feature(store: Store, shot: Shot, name: str) -> Floats:
    """`content` and `look` have a row for each sampled frame. `sound` and `ends` are empty for a silent shot."""
    return store.read(shot, f"{name} {shot.place}")


def analyse(scene: Scene, see: See) -> dict[str, NDArray]:
    sampled = [(shot.place, time) for shot in scene.shots for time in _sample_times(shot)]
    glimpsed = np.arange(0, max(shot.end for shot in scene.shots), 1 / _GLIMPSES_A_SECOND).tolist()
    seen: dict[int, list[PictureFeatures]] = defaultdict(list)
    activity, scaler, camera, origin = ActivityMeter(), VideoReformatter(), None, 0.0
    for places, frame in frames_at(scene.video, [*(time for _, time in sampled), *glimpsed]):
        shown = frame.time or 0
        if camera is None:
            camera, origin = CameraTracker(frame.width / frame.height), shown
        glimpse = np.asarray(
            scaler.reformat(frame, *GLIMPSE_SIZE, "rgb24", interpolation="AREA").to_ndarray(), np.uint8
        )
        camera.push(shown - origin, glimpse)
        activity.push(shown - origin, glimpse)
        for place in (place for place in places if place < len(sampled)):
            scale = min((PICTURE_PIXELS / (frame.width * frame.height)) ** 0.5, 1)
            width, height = round(frame.width * scale), round(frame.height * scale)
            picture = frame.to_ndarray(width=width, height=height, format="rgb24", interpolation="AREA")
            seen[sampled[place][0]] += see([np.asarray(picture, np.uint8)])
    assert camera
    sound = read_sound(scene.video, SAMPLE_RATE)
    arrays: dict[str, NDArray] = {}
    for shot in scene.shots:
        contents, looks = zip(*seen[shot.place], strict=True)
        motion = camera.features(shot.start + _MARGIN, shot.end - _MARGIN)
        own = {"content": np.stack(contents), "look": np.stack(looks), "motion": motion} | _heard(shot, sound, activity)
        arrays |= {f"{name} {shot.place}": array for name, array in own.items()}
    return arrays


def _sample_times(shot: Shot) -> list[float]:
    seconds = shot.end - shot.start
    count = max(ceil(seconds / SAMPLE_EVERY), 3 if seconds >= SAMPLED_THRICE_FROM else 1)
    return [shot.start + (place + 0.5) * seconds / count for place in range(count)]


def _heard(shot: Shot, sound: Floats, activity: ActivityMeter) -> dict[str, Floats]:
    start, end = shot.start, shot.end
    spare = max(end - start - EXCERPT_SECONDS, 0) / 2
    features = sound_features(between(sound, start + spare, end - spare), activity.between(start + spare, end - spare))
    if features is None:
        return dict.fromkeys(("sound", "ends"), np.zeros(0, np.float32))
    edge = min(END_SECONDS, end - start)
    ends = describe_ends(between(sound, start, start + edge), between(sound, end - edge, end))
    return {"sound": features, "ends": ends}
