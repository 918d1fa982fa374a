"""Terms about what is said."""

from collections.abc import Iterator

from ave_desktop.core.words import counted
from ave_desktop.library.library import Library
from ave_desktop.services.catalogue import Catalogue
from ave_desktop.services.matching.match import Match, Matches


def saying(library: Library, catalogue: Catalogue, phrase: str) -> Matches:
    """The shots in which the phrase begins, each at the first time that it does."""
    matches: Matches = {}
    for clip_id, word in library.transcripts.find(phrase):
        if shot := catalogue.shot_at(clip_id, word.middle_frame):
            matches.setdefault(shot.id, Match(frame=max(word.start_frame, shot.start_frame)))
    return matches


def speech_notices(library: Library) -> Iterator[str]:
    if waiting := len(library.transcripts.waiting()):
        yield f"{counted(waiting, 'clip')} {'is' if waiting == 1 else 'are'} not transcribed yet."
