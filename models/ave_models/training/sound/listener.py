"""Trains the torch twin of `sound.network`."""

from typing import Any

import numpy as np
import torch
from numpy.random import Generator
from torch import nn
from torch.nn.utils import fuse_conv_bn_eval

from ave_models.arrays import Floats
from ave_models.sound.network import HEARD, SPECTRAL_LAYERS, STRIDES
from ave_models.sound.spectrum import BANDS, SAMPLE_RATE, mel_power, network_input
from ave_models.training.fit import half_precision
from ave_models.training.sound.mixes import Mixer, Recipe, is_heard

CHANNELS = (16, 32, 48, 64, 96, 96)
KERNELS = ((5, 5), (3, 3), (3, 3), (3, 3), (3, 1), (5, 1))

RECIPES: dict[Recipe, float] = {
    "dry": 0.07,
    "dry music": 0.1,
    "dry natural": 0.08,
    "dry music natural": 0.01,
    "room": 0.05,
    "room music": 0.05,
    "room natural": 0.11,
    "music": 0.25,
    "natural": 0.24,
    "natural music": 0.04,
}
EXCERPT_LENGTHS = (1.5, 1.5, 2, 2, 3, 4, 6)
BATCH_SECONDS = 96
REPLAYS = 3
"""Mixing costs as much as learning, so each batch is heard through several microphones."""


class Listener(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        inputs = [2, *CHANNELS[:-1]]
        inputs[SPECTRAL_LAYERS] *= BANDS // 2**SPECTRAL_LAYERS
        self.convolutions = [
            nn.Conv2d(a, b, kernel, stride, (kernel[0] // 2, kernel[1] // 2), bias=False)
            for a, b, kernel, stride in zip(inputs, CHANNELS, KERNELS, STRIDES, strict=True)
        ]
        self.norms = [nn.BatchNorm2d(channels) for channels in CHANNELS]
        self.registered = nn.ModuleList([*self.convolutions, *self.norms])
        self.dropout = nn.Dropout(0.15)
        self.verdict = nn.Linear(2 * CHANNELS[-1], len(HEARD))

    def forward(self, spectra: torch.Tensor) -> torch.Tensor:
        maps = spectra.permute(0, 3, 1, 2)
        for i, (convolution, norm) in enumerate(zip(self.convolutions, self.norms, strict=True)):
            if i == SPECTRAL_LAYERS:
                maps = maps.permute(0, 2, 3, 1).flatten(2)[:, :, None].permute(0, 3, 1, 2)
            maps = norm(convolution(maps)).relu()
        return self.verdict(self.dropout(torch.cat([maps.mean((2, 3)), maps.amax((2, 3))], dim=1)))

    def arrays(self) -> dict[str, Floats]:
        """As `sound.network` reads them, with the normalisation folded in."""
        self.eval()
        tensors: dict[str, Any] = {"verdict.matrix": self.verdict.weight.T, "verdict.bias": self.verdict.bias}
        for i, fused in enumerate(map(fuse_conv_bn_eval, self.convolutions, self.norms, strict=True)):
            tensors |= {f"kernel.{i}": fused.weight.permute(2, 3, 1, 0), f"bias.{i}": fused.bias}
        return {name: tensor.detach().numpy().astype(np.float16) for name, tensor in tensors.items()}


def _recoloured(rng: Generator, power: Floats) -> Floats:
    """As if through another microphone and codec: a random equaliser, roll-offs, boom and compression."""
    count, bands = len(power), np.linspace(0, 1, BANDS)
    decibels = rng.normal(0, [6, 4, 3, 2, 2, 1], (count, 6)) @ np.cos(np.pi * np.outer(np.arange(1, 7), bands))
    decibels -= 300 * np.maximum(bands - rng.uniform(0.75, 1.5, (count, 1)), 0)
    decibels -= 300 * np.maximum(rng.uniform(-0.1, 0.08, (count, 1)) - bands, 0)
    decibels += rng.uniform(-40, 25, (count, 1)).clip(0) * np.exp(-bands / 0.04)
    loudness = power.sum(axis=2, keepdims=True)
    squeeze = rng.uniform(-0.3, 0.15, (count, 1, 1)).astype(np.float32)
    gain = (loudness / loudness.mean(axis=1, keepdims=True) + 0.05) ** squeeze
    return power * gain * (10 ** (decibels / 10)).astype(np.float32)[:, None]


def _batch(rng: Generator, mixer: Mixer) -> tuple[Floats, torch.Tensor]:
    seconds = rng.choice(EXCERPT_LENGTHS)
    recipes = rng.choice(list(RECIPES), int(BATCH_SECONDS / seconds), p=list(RECIPES.values()))
    power = np.stack([mel_power(mixer.mix(rng, recipe, int(seconds * SAMPLE_RATE))) for recipe in recipes])
    return power, torch.tensor([is_heard(recipe) for recipe in recipes]).float()


def train_listener(rng: Generator, mixer: Mixer, batches: int) -> dict[str, Floats]:
    torch.manual_seed(int(rng.integers(2**31)))
    listener = Listener()
    optimiser = torch.optim.AdamW(listener.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=batches * REPLAYS, pct_start=0.15)
    recent: list[tuple[Floats, torch.Tensor]] = []
    for step in range(batches * REPLAYS):
        if step % REPLAYS == 0:
            recent = [*recent[-99:], _batch(rng, mixer)]
        power, heard = recent[-1 if step % REPLAYS == 0 else rng.integers(len(recent))]
        with half_precision():
            logits = listener(torch.from_numpy(network_input(_recoloured(rng, power))))
        weight = torch.ones_like(heard)
        weight[:, HEARD.index("room")] = heard[:, HEARD.index("speech")]
        optimiser.zero_grad()
        nn.functional.binary_cross_entropy_with_logits(logits.float(), heard * 0.98 + 0.01, weight).backward()
        optimiser.step()
        schedule.step()
    return listener.arrays()
