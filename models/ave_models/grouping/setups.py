"""Groups shots by camera setup: one position, direction and size, whatever the actors do."""

from collections.abc import Sequence

from ave_models.grouping.linking import ids_above, link
from ave_models.grouping.matching import Matcher, pooled
from ave_models.grouping.shots import SeenShot
from ave_models.head import Head

THRESHOLD = 0.6
NEAREST = 0.45


def assign_setups(shots: Sequence[SeenShot], head: Head | None = None) -> list[int]:
    """A setup id for each shot of the library. Given ids are kept; new ones lie above them.

    `head` stands in for the shipped pair model.
    """
    ids = [shot.setup for shot in shots]
    if None not in ids:
        return [setup for setup in ids if setup is not None]
    matcher = Matcher(shots, head or Head.load("grouping-setup"))
    return link(ids, range(len(shots)), pooled(shots), matcher, ids_above(ids), threshold=THRESHOLD, nearest=NEAREST)
