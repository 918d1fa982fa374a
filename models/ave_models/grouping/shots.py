"""What grouping is told about a shot."""

from typing import NamedTuple

from ave_models.arrays import Floats


class SeenShot(NamedTuple):
    clip: int
    looks: Floats
    """(samples, LOOK_SIZE), in time order. A shot has at least one."""
    seconds: float
    opening: str
    """`start` for a file's first shot, else `cut`, `dissolve` or `fade`."""
    recorded: float | None = None
    """POSIX time from the camera's metadata."""
    setup: int | None = None
    scene: int | None = None
    """The setup and scene that the library already holds; None for a new shot."""
