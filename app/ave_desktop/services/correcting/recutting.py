"""Corrections to where shots begin and end. The next import of the clip tags the new shots for what they show."""

from ave_desktop.core.clip import Clip
from ave_desktop.core.errors import AveError
from ave_desktop.core.shot import Shot
from ave_desktop.library.library import Library
from ave_desktop.library.recuts import Thumbnailer
from ave_desktop.services.catalogue.catalogue import load_shots
from ave_desktop.services.undo import Undoable
lazy from ave_desktop.media.pictures import THUMBNAIL_BOX, thumbnail
lazy from ave_desktop.services.viewing.frames import FrameSource


def split_shot(library: Library, shot_id: int, frame: int) -> Undoable:
    """`frame` becomes the first of a new shot."""
    with library.writing():
        (shot,) = load_shots(library, [shot_id])
        _require_inside(frame, shot, shot)
        return library.recuts.split(shot, frame, _thumbnailer(shot.clip))


def merge_shots(library: Library, first_id: int, second_id: int) -> Undoable:
    with library.writing():
        first, second = sorted(load_shots(library, [first_id, second_id]), key=lambda shot: shot.start_frame)
        if first.clip.id != second.clip.id or first.end_frame != second.start_frame:
            raise AveError("Only two shots that follow each other in one clip can be merged.")
        return library.recuts.merge(first, second, _thumbnailer(first.clip))


def move_cut(library: Library, shot_id: int, frame: int) -> Undoable:
    """Moves the cut at the start of a shot, so that the shot begins at `frame`."""
    with library.writing():
        (shot,) = load_shots(library, [shot_id])
        neighbours = library.shots.of_clips({shot.clip.id: shot.clip})[shot.clip.id]
        before = next((other for other in neighbours if other.end_frame == shot.start_frame), None)
        if before is None:
            raise AveError("The first shot of a clip begins where the clip does.")
        _require_inside(frame, before, shot)
        return library.recuts.move_cut(before, shot, frame, _thumbnailer(shot.clip))


def _require_inside(frame: int, first: Shot, last: Shot) -> None:
    if not first.start_frame < frame < last.end_frame:
        raise AveError(
            f"A cut needs a frame on each side: put it after frame {first.start_frame} and before {last.end_frame}."
        )


def _thumbnailer(clip: Clip) -> Thumbnailer:
    def jpeg(frame: int) -> bytes:
        with FrameSource() as frames:
            return thumbnail(frames.picture(clip, frame, THUMBNAIL_BOX))

    return jpeg
