"""Views as the backbone sees them. It is frozen, so each view goes through it once."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from ave_models.picture.backbone import Backbone, fit_to_patches
from ave_models.picture.prepare import prepare
from ave_models.picture.reader import AXES, PATCHES, Sight, see
from ave_models.training.picture.labels import Example, Labels
from ave_models.training.picture.people import density


@dataclass(frozen=True)
class Sample:
    source: str
    fold: str
    derived: bool
    labels: Labels
    pooled: Tensor
    patches: Tensor
    people: Tensor | None
    """Their density on the grid of patches."""
    outdoors: float | None


def _see(backbone: Backbone, example: Example) -> Sight:
    return see(backbone, fit_to_patches(prepare(example.picture), PATCHES)[None])


def principal_axes(backbone: Backbone, examples: Sequence[Example]) -> tuple[Tensor, Tensor]:
    """The centre of the patches, and their main axes, half whitened so that rare things aren't drowned."""
    patches = torch.cat([_see(backbone, example).patches.flatten(0, 2) for example in examples])
    variances, axes = torch.linalg.eigh(patches.T.cov())
    variances, axes = variances[-AXES:], axes[:, -AXES:]
    return patches.mean(dim=0), axes / variances**0.25 / variances.sqrt().mean().sqrt()


def take_sample(backbone: Backbone, view: Example, centre: Tensor, axes: Tensor) -> Sample:
    pooled, patches = _see(backbone, view)
    people = None if view.people is None else torch.from_numpy(density(view.people, *patches.shape[1:3]))
    reduced = ((patches[0] - centre) @ axes).bfloat16()
    return Sample(view.source, view.fold, view.derived, view.labels, pooled[0], reduced, people, view.outdoors)
