"""The small networks that the recipes share."""

import torch
from torch import Tensor, nn

from ave_models.training.benchmarks.engine.learner import Batch
from ave_models.training.benchmarks.paper.backbones import Backbone

HIDDEN = 512
"""The width of every layer for which the paper gives none."""


class AudioNet(nn.Sequential):
    """From (N, 513, time) to (N, HIDDEN)."""

    def __init__(self) -> None:
        super().__init__(
            nn.Unflatten(1, (1, -1)),
            *(nn.Conv2d(1, 32, (7, 3), (3, 1)), nn.ReLU()),
            *(nn.Conv2d(32, 64, (5, 3), (3, 1)), nn.ReLU()),
            *(nn.Conv2d(64, 128, (5, 5), (3, 3)), nn.ReLU()),
            *(nn.AdaptiveAvgPool2d(1), nn.Flatten()),
            *(nn.Linear(128, HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, HIDDEN)),
        )
        for layer in self:
            if isinstance(layer, nn.Conv2d | nn.Linear):  # PyTorch's default leaves a tenth of the signal after five.
                nn.init.kaiming_normal_(layer.weight)


class ShotEncoder(nn.Module):
    """The audio-visual feature of each shot of each example: (N, shots, width)."""

    def __init__(self, backbone: Backbone, *, hears: bool, frozen: bool, cached: bool) -> None:
        """Where a frozen backbone's features are `cached`, a batch's pictures are those features already."""
        super().__init__()
        self.picture = nn.Identity() if cached else backbone.requires_grad_(not frozen)
        self.sound = AudioNet() if hears else None
        self.width = backbone.width + HIDDEN * hears
        self._frozen = frozen

    def train(self, mode: bool = True) -> ShotEncoder:
        super().train(mode)
        self.picture.train(mode and not self._frozen)
        return self

    def forward(self, batch: Batch) -> Tensor:
        features = [self.picture(batch["pictures"].flatten(0, 1)).float()]
        if self.sound:
            features.append(self.sound(batch["sound"].flatten(0, 1)).float())
        return torch.cat(features, dim=1).unflatten(0, batch["pictures"].shape[:2])


def fusion(width: int, dropout: float) -> nn.Sequential:
    return nn.Sequential(nn.Linear(width, HIDDEN), nn.ReLU(), nn.Dropout(dropout))


def classifier(width: int, classes: int, dropout: float) -> nn.Sequential:
    return nn.Sequential(*fusion(width, dropout), nn.Linear(HIDDEN, classes))
