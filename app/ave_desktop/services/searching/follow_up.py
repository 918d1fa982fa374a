"""The slow passes that come after an import."""

from ave_desktop.core.clip import Status
from ave_desktop.library.library import Library
from ave_desktop.services.catalogue.catalogue import locate

INDEXING = "ave_desktop.services.searching.indexing:index_pictures"
TRANSCRIBING = "ave_desktop.services.searching.transcribing:transcribe"


def waiting_work(library: Library) -> list[str]:
    """The services, as BackgroundWork takes them, that have something to do. One that has just failed still has."""
    if library.read_only:
        return []
    unheard = locate(library, library.transcripts.waiting()).values()
    waiting = {
        INDEXING: library.embeddings.count_waiting() > 0,
        TRANSCRIBING: any(clip.status is not Status.OFFLINE for clip in unheard),
    }
    return [service for service, has_work in waiting.items() if has_work]
