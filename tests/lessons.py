"""Libraries of made-up features, which the real heads tag, and of which it is known what an editor could teach."""

from functools import cache
from itertools import count, pairwise

import numpy as np

from ave_desktop.core.analysis import AnalysedClip, AnalysedShot, Sample, Span
from ave_desktop.core.files import FileState
from ave_desktop.core.shot import Opening
from ave_desktop.media.pictures import thumbnail
from ave_desktop.services.analysis.tagging import tag_shots
from ave_desktop.services.analysis.version import analysis_version
from ave_desktop.services.catalogue.catalogue import Catalogue
from ave_desktop.services.correcting import editing
from ave_desktop.services.generations import heads_of
from ave_models.grouping.look import LOOK_SIZE
from ave_models.head import SHIPPED
from ave_models.motion.tags import WEIGHTS as MOTION_WEIGHTS
from ave_models.picture.tags import VALUES, WEIGHTS
from made import clip

_JPEG = thumbnail(np.full((18, 32, 3), 90, np.uint8))
_NUMBERS = count()
SURE = 5.0


@cache
def _steering():
    """All the picture heads' biases, what moves their logits, and directions that move none."""
    matrix, bias = (np.hstack(own) for own in zip(*(SHIPPED[name].layers[0] for name in WEIGHTS.values()), strict=True))
    inverse = np.linalg.pinv(matrix)
    free = np.random.default_rng(0).standard_normal((24, len(matrix)), np.float32)
    return bias, inverse, free - free @ matrix @ inverse


def content(rng, tags=(), *, marked=False):
    """Of a picture that the shipped heads give those tags, and others at random. They are blind to the mark."""
    logits = []
    for name, values in VALUES.items():
        value = dict(tags).get(name, values[0 if name == "leader" else rng.integers(len(values))])
        logits.append(SURE * (np.array(values) == value) + rng.normal(0, 0.7, len(values)))
    bias, inverse, free = _steering()
    scatter = np.r_[6.0 * marked, rng.normal(0, 0.5, len(free) - 1)]
    return (np.concatenate(logits) - bias) @ inverse + scatter @ free


def shot(rng, tags=(), *, marked=False, frames=100, samples=1):
    picture = content(rng, tags, marked=marked).astype(np.float16)
    seen = [Sample(i, _JPEG, picture, rng.normal(0, 0.05, LOOK_SIZE).clip(-0.1) + 0.1) for i in range(samples)]
    motion = rng.standard_normal(len(SHIPPED[MOTION_WEIGHTS].layers[0][0]), np.float32)
    sound = np.append(rng.normal(0, 3, 4), 0).astype(np.float32)
    return AnalysedShot(Span(0, frames, Opening("start", 0, 0)), seen, motion, sound)


def store(library, clips, name="take{:06}.mov", **facts):
    """Each clip is a list of shots. They are tagged as an import would tag them, and come back in the order given."""
    folder, ids = library.folder.parent / "footage", []
    with library.writing():
        for shots in clips:
            edges = np.cumsum([0, *(each.span.end_frame for each in shots)]).tolist()
            for each, (start, end) in zip(shots, pairwise(edges), strict=True):
                each.span = Span(start, end, Opening("cut" if start else "start", start, start))
                for sample in each.samples:
                    sample.frame += start
            path = folder / name.format(number := next(_NUMBERS))
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(b"footage")
            tag_shots(shots, heads_of(library))
            analysed = AnalysedClip(clip(path, edges[-1], **facts), shots, analysis_version())
            ids.append(library.analyses.store(FileState.of(path), str(number), analysed))
    catalogue = Catalogue().refreshed(library)
    return [each for clip_id in ids for each in catalogue.shots_of(clip_id)]


def rename(library, shots, name, old, new):
    """An editor goes through those shots, who calls `new` whatever the program calls `old`."""
    editing.correct(library, [each.id for each in shots if each.tags[name] == old], {name: new})
