"""Libraries of any size, with made-up features, embeddings, speech and marks as large as real ones."""

from dataclasses import replace
from functools import cache
from itertools import count, islice

import numpy as np

from ave_desktop.core.analysis import AnalysedClip, AnalysedShot, Prediction, Sample, Span
from ave_desktop.core.files import FileState
from ave_desktop.core.shot import GroupKind, Moment, Opening, Pick
from ave_desktop.core.speech import Word
from ave_desktop.core.vocabulary import ATTRIBUTES, SIZE
from ave_desktop.library.embeddings import Thumbnail
from ave_desktop.library.transcripts import Transcript
from ave_desktop.media.pictures import thumbnail
from ave_desktop.services.analysis.version import analysis_version
from ave_models.grouping.look import LOOK_SIZE, pack, unit, unpack
from ave_models.suggestions.ends import END_SIZE
from made import clip, take

SETUPS, TAKES, EDITED = 4, 3, 19
"""A scene has that many setups. It comes as that many takes of each, or as one edited clip of that many shots."""
EMBEDDING, CONTENT = 768, 2688
_COMMON = "the you and to it that we of is in what a man go good morning red car many woman".split()  # noqa: SIM905
_WORDS = np.array([*_COMMON, *(f"word{number}" for number in range(5000))])
_USAGE = 1 / np.arange(2, len(_WORDS) + 2)


@cache
def _jpeg():
    return thumbnail(take("astronaut.png", 1, size=(640, 360))[0])


class Shoot:
    """Scene after scene: one as takes, then `edits` edited ones. One in fifty shows `subject`, an embedding.

    By default there are as many takes as edited clips, which makes ten shots a clip.
    """

    def __init__(self, folder, seed=0, *, edits=SETUPS * TAKES, subject=0):
        self._folder, self._dice, self._edits, self._subject = folder, np.random.default_rng(seed), edits, subject
        self._pool = self._dice.standard_normal(2_000_000, np.float32)
        self._name, self._clips = f"shoot{seed}", self._film()
        self.truth = {kind: {} for kind in GroupKind}
        """Each stored shot's setup and scene."""

    def store(self, library, shots, *, searchable=False):
        """Clips with at least that many shots, as an import leaves them before it groups."""
        while shots > 0:
            with library.writing():
                for analysed, scene, setups in islice(self._clips, 500):
                    path = analysed.clip.path
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.write_bytes(b"footage")
                    clip_id = library.analyses.store(FileState.of(path), str(path), analysed)
                    stored = library.shots.of_clips({clip_id: replace(analysed.clip, id=clip_id)})[clip_id]
                    for shot, setup in zip(stored, setups, strict=True):
                        self.truth[GroupKind.SETUP][shot.id], self.truth[GroupKind.SCENE][shot.id] = setup, scene
                    if searchable:
                        self._embed(library, clip_id, analysed, scene)
                        self._transcribe(library, clip_id, analysed.clip.frames)
                        self._mark(library, stored)
                    if (shots := shots - len(stored)) <= 0:
                        break

    def group(self, library):
        """By the truth, which is quicker than the models."""
        for kind, labels in self.truth.items():
            library.groupings.place(kind, labels, set())

    def _noise(self, size):
        start = self._dice.integers(len(self._pool) - size)
        return self._pool[start : start + size]

    def _film(self):
        for scene in count():
            place = self._noise(LOOK_SIZE)
            setups = [0.6 * place + 0.76 * self._noise(LOOK_SIZE) for _ in range(SETUPS)]
            if scene % (self._edits + 1):
                orders = [self._dice.integers(SETUPS, size=EDITED).tolist()]
            else:
                orders = [[setup] for setup in range(SETUPS) for _ in range(TAKES)]
            for number, order in enumerate(orders):
                length, samples = (500, 3) if len(order) == 1 else (100, 1)
                shots = [self._shot(setups[s], i * length, length, samples) for i, s in enumerate(order)]
                path = self._folder / self._name / f"day{scene // 100:04}" / f"Scene{scene:05}_C{number:04}.mov"
                made = clip(path, length * len(order), recorded=3600.0 * scene + 60 * number, audio_channels=(2,))
                yield AnalysedClip(made, shots, analysis_version()), scene, [SETUPS * scene + s for s in order]

    def _shot(self, setup, start, length, samples):
        frames = [start + (2 * i + 1) * length // (2 * samples) for i in range(samples)]
        seen = [Sample(frame, _jpeg(), self._noise(CONTENT), self._look(setup)) for frame in frames]
        tags = {
            name: Prediction(attribute.values[int(pick * len(attribute.values))], round(sure, 3))
            for (name, attribute), (pick, sure) in zip(
                ATTRIBUTES.items(), self._dice.random((8, 2)).tolist(), strict=True
            )
        }
        changes = samples > 1 and self._dice.random() < 0.2
        moments = [Moment(SIZE.name, size, frame) for size, frame in zip(SIZE.values, frames, strict=False) if changes]
        span = Span(start, start + length, Opening("cut" if start else "start", start, start))
        return AnalysedShot(span, seen, self._noise(118), self._noise(5), self._noise(2 * END_SIZE) / 10, tags, moments)

    def _look(self, setup):
        look = unpack(setup + 0.25 * self._noise(LOOK_SIZE))
        scaled = {"light": 0.4 + 0.15 * look.light, "colour": 0.08 * look.colour, "aspect": np.float32(0.575)}
        directions = {"gist": unit(look.gist), "place": unit(look.place), "palette": unit(np.exp(2 * look.palette))}
        return pack(look._replace(**scaled, **directions))

    def _embed(self, library, clip_id, analysed, scene):
        frames = [sample.frame for shot in analysed.shots for sample in shot.samples]
        vectors = unit(np.stack([self._noise(EMBEDDING) for _ in frames])) / 2 + 0.2 * self._subject * (scene % 50 == 0)
        library.embeddings.store([Thumbnail(0, frame, clip_id, None, b"") for frame in frames], vectors)

    def _transcribe(self, library, clip_id, frames):
        starts = range(0, frames - 10, 25)
        texts = self._dice.choice(_WORDS, len(starts), p=_USAGE / _USAGE.sum())
        words = [Word(f" {text}", start, start + 10) for text, start in zip(texts, starts, strict=True)]
        library.transcripts.store(clip_id, Transcript([words[i : i + 8] for i in range(0, len(words), 8)], 1e6, True))

    def _mark(self, library, shots):
        if self._dice.random() < 0.25:
            note = " ".join(self._dice.choice(_WORDS, 4))
            marks = {"rating": int(self._dice.integers(6)), "pick": [*Pick][self._dice.integers(2)]}
            library.edits.mark([replace(shot, **marks, note=note, keywords=("Anna",)) for shot in shots[::3]])
