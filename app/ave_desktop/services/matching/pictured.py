"""Terms about the picture: what it shows, and what it resembles."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ave_desktop.core.analysis import Vector
from ave_desktop.core.errors import AveError, CancelledError
from ave_desktop.core.words import counted
from ave_desktop.library.library import Library
from ave_desktop.services.analysis.version import analysis_version
from ave_desktop.services.catalogue import Catalogue
from ave_desktop.services.matching.match import Matches, best_samples
from ave_desktop.services.word_models import WordModel
from ave_models.search.relevance import shows


class Pictured(NamedTuple):
    matches: dict[str, Matches]
    """For each value that could be looked for."""
    notices: list[str]


def showing(library: Library, phrases: Sequence[str], words: WordModel | None) -> Pictured:
    notices = []
    if waiting := len(library.embeddings.shots_waiting()):
        notices.append(
            f"{counted(waiting, 'shot')} {'is' if waiting == 1 else 'are'} not indexed for picture search yet."
        )
    if not library.embeddings.has_pictures():
        return Pictured({}, notices)
    vectors, problem = {}, None
    for phrase in phrases:
        try:
            vectors[phrase] = _vector(library, " ".join(phrase.lower().split()), None if problem else words)
        except CancelledError:
            raise
        except AveError as error:
            problem = problem or f"{error} Pictures were not searched."
    notices += [problem] if problem else []
    if not vectors:
        return Pictured({}, notices)
    wanted = np.stack(list(vectors.values()))
    found = best_samples(library.embeddings.pictures(), lambda pictures: shows(pictures, wanted), len(wanted))
    return Pictured(dict(zip(vectors, found, strict=True)), notices)


def _vector(library: Library, text: str, words: WordModel | None) -> Vector:
    vector = library.embeddings.phrase(text)
    if vector is None:
        if words is None:
            raise AveError("The picture search model is not loaded.")
        vector = words.encode(text)
        library.embeddings.keep_phrase(text, vector)
    return vector


def resembling(library: Library, catalogue: Catalogue, shot_ids: Sequence[str]) -> Pictured:
    """A shot stands for the sample nearest to its poster, and is its own best match."""
    from ave_models.search.likeness import resembles  # It brings OpenCV, which other searches do without.

    shots = {value: catalogue.shot(int(value)) for value in shot_ids}
    features = library.analyses.features("look", analysis_version(), [shot.id for shot in shots.values()])
    looks, notices = {}, []
    for value, shot in shots.items():
        if own := features.get(shot.id):
            looks[value] = own.vectors[np.abs(np.array(own.frames) - shot.poster_frame).argmin()]
        else:
            notices.append(f"Shot {shot.id} can't be compared until its clip is imported again.")
    if not looks:
        return Pictured({}, notices)
    if unseen := library.embeddings.count_without_look(analysis_version()):
        notices.append(f"{counted(unseen, 'shot')} can't be compared until the footage is imported again.")
    wanted = np.stack(list(looks.values()))
    found = best_samples(
        library.embeddings.looks(analysis_version()), lambda seen: resembles(seen, wanted), len(wanted)
    )
    return Pictured(dict(zip(looks, found, strict=True)), notices)
