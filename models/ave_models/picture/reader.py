"""A small network that reads the layout of a picture from its patches: how many people, how large, and where."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from ave_models.arrays import Picture
from ave_models.picture.backbone import PATCH, Backbone

PATCHES = 230
DEPTHS = (6, 9, 12)
"""The middle of the backbone knows the camera's angle better, and the end knows the subject."""
AXES, CHANNELS, BLOCKS, GLANCES, SIZES, SUMMARY = 320, 64, 3, 4, 3, 96


class Sight(NamedTuple):
    """What the backbone makes of a stack of pictures."""

    pooled: Tensor
    """The class token and the mean patch at each depth, the deepest first."""
    patches: Tensor
    """(picture, row, column, channel): the last depth's channels, then those of the one before."""


def see(backbone: Backbone, pictures: Picture) -> Sight:
    layers = backbone.tokens(pictures, DEPTHS)[::-1]
    pooled = torch.cat([part for tokens in layers for part in (tokens[:, 0], tokens[:, 1:].mean(dim=1))], dim=1)
    patches = torch.cat([tokens[:, 1:] for tokens in layers[:2]], dim=2)
    return Sight(pooled, patches.unflatten(1, (pictures.shape[1] // PATCH, -1)))


class Block(nn.Module):
    """Each patch hears from its neighbours, and from the picture as a whole."""

    def __init__(self) -> None:
        super().__init__()
        # Two 3x3 kernels reach as far as one 5x5, and train several times faster on a CPU.
        self.near = nn.Sequential(*(nn.Conv2d(CHANNELS, CHANNELS, 3, padding=1, groups=CHANNELS) for _ in range(2)))
        self.far = nn.Linear(CHANNELS, CHANNELS)
        self.mix = nn.Sequential(
            nn.LayerNorm(CHANNELS), nn.Linear(CHANNELS, CHANNELS), nn.ReLU(), nn.Linear(CHANNELS, CHANNELS)
        )

    def forward(self, x: Tensor) -> Tensor:
        near = self.near(x.permute(0, 3, 1, 2)).permute(0, 2, 3, 1)
        return x + self.mix(x + near + self.far(x.mean(dim=(1, 2), keepdim=True)))


class Reader(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.embed, self.place = nn.Linear(AXES, CHANNELS), nn.Linear(5, CHANNELS)
        self.blocks = nn.Sequential(*(Block() for _ in range(BLOCKS)), nn.LayerNorm(CHANNELS))
        self.maps = nn.Linear(CHANNELS, GLANCES + SIZES)
        self.summarise = nn.Linear((GLANCES + 1) * CHANNELS, SUMMARY)
        self.tally = nn.Linear(SIZES * 8, SUMMARY)

    def forward(self, patches: Tensor) -> tuple[Tensor, Tensor]:
        """From patches on their principal axes: a summary, and each patch's density of small to large people."""
        rows, columns = patches.shape[1:3]
        y, x = torch.meshgrid(*(torch.linspace(-1, 1, n).to(patches) for n in (rows, columns)), indexing="ij")
        places = torch.stack([x, y, x * x, y * y, torch.full_like(x, (columns - rows) / (columns + rows))], dim=2)
        cells = self.blocks(self.embed(patches) + self.place(places)).flatten(1, 2)
        attention, people = self.maps(cells).float().split([GLANCES, SIZES], dim=2)
        density = functional.softplus(people - 5)
        glances = torch.cat([attention.softmax(dim=1).mT.to(cells) @ cells, cells.mean(dim=1, keepdim=True)], dim=1)
        at_least = density.sum(dim=1).flip(1).cumsum(dim=1)
        steps = torch.sigmoid(3 * (at_least[..., None] - 0.5 - torch.arange(8).to(at_least))) * 4 - 2
        summary = self.summarise(glances.flatten(1)) + self.tally(steps.flatten(1).to(cells))
        return functional.gelu(summary), density.unflatten(1, (rows, columns))
