"""Each recipe finds what was planted, and nothing where the labels and the order are shuffled."""

from types import SimpleNamespace

import numpy as np
import pytest
import torch
from torch import nn

from ave_desktop.core.progress import unreported
from ave_desktop.services.benchmarking import benchmark
from ave_models.training.benchmarks.paper import attributes, next_shot
from ave_models.training.benchmarks.paper.clustering import cluster, finch
from ave_models.training.benchmarks.paper.labelling import Labeller
from ave_models.training.benchmarks.paper.networks import AudioNet, ShotEncoder
from planted import TINY


@pytest.fixture
def figures(shared_work):
    def measure(data, task, settings):
        typed = TINY | dict(pair.split("=") for pair in settings.split())
        report = benchmark(shared_work, unreported, data=data, tasks=[task], recipe="paper", settings=typed).record
        return {name: figure["value"] for name, figure in report["tasks"][0]["runs"][-1]["figures"].items()}

    return measure


@pytest.mark.parametrize(
    ("task", "settings", "figure", "chance"),
    [
        ("attributes", "input=frame", "shot-type", 1 / 6),
        ("attributes", "input=video loss=naive weighting=equal", "shot-type", 1 / 6),
        ("attributes", "input=video-sound backbone=frozen epochs=3", "sound-source", 1 / 4),
        ("order", "input=frame fusion=late", "accuracy", 1 / 6),
        ("order", "input=frame fusion=early epochs=14 milestones=12", "accuracy", 1 / 6),
        ("next-shot", "input=frame method=in-sequence batch-size=16", "accuracy", 1 / 5),
        ("next-shot", "input=frame method=in-batch batch-size=16", "accuracy", 1 / 5),
        ("missing-shot", "input=frame label-to-feature=no", "shot-type", 1 / 6),
        ("missing-shot", "input=frame backbone=frozen tasks=single epochs=3", "shot-type", 1 / 6),
    ],
)
def test_a_recipe_learns_the_planted_signal_and_no_other(figures, planted, shuffled, task, settings, figure, chance):
    assert figures(planted, task, settings)[figure] > chance + 0.4
    assert figures(shuffled, task, settings)[figure] == pytest.approx(chance, abs=0.15)


@pytest.mark.parametrize(
    "settings",
    [
        "features=sift clustering=k-means frame-width=128 frame-height=64",
        "features=picture clustering=hac",
        "features=video clustering=optics",
        "features=trained-picture clustering=finch",
    ],
)
def test_setups_are_found_where_they_are_planted(figures, planted, shuffled, settings):
    """Six setups among fifteen shots agree by chance with a purity of about a half."""
    found, control = (list(figures(data, "setups", settings).values()) for data in (planted, shuffled))
    assert min(found) > 0.85
    assert control[2] < 0.6


@pytest.mark.parametrize("task", ["order", "next-shot", "missing-shot"])
def test_picture_and_sound_networks_are_both_trained_on_sequences(planted, tmp_path, task):
    """Without weight decay, only a gradient moves a weight."""

    def weights(rate):
        settings = TINY | {"epochs": "1", "weight-decay": "0", "learning-rate": rate}
        benchmark(tmp_path, unreported, data=planted, tasks=[task], recipe="paper", settings=settings, limit=6)
        (checkpoint,) = (tmp_path / "checkpoints").iterdir()
        learned = torch.load(checkpoint)["learner"]
        checkpoint.unlink()
        return [learned[f"encoder.{name}.weight"] for name in ("picture.network.conv1.0", "sound.1")]

    assert not any(map(torch.equal, weights("0"), weights("0.02"), strict=True))


def test_the_baselines_score_what_they_must(figures, planted):
    dominant = figures(planted, "missing-shot", "method=dominant-label")
    assert (dominant["shot-type"], dominant["shot-location"]) == pytest.approx((1 / 6, 1 / 2))
    assert figures(planted, "next-shot", "input=frame method=cosine")["accuracy"] < 0.5


def test_finch_joins_each_point_with_its_nearest():
    angles = np.radians([0, 5, 12, 60, 64, 150, 180])
    assert finch(np.stack([np.cos(angles), np.sin(angles)], axis=1)) == [0, 0, 0, 1, 1, 2, 2]


@pytest.mark.parametrize("method", ["k-means", "hac", "optics", "finch"])
def test_two_black_shots_can_be_clustered(method):
    assert len(cluster(np.zeros((2, 8), np.float32), method, 2, seed=0)) == 2


class Plain(Labeller):
    def features(self, encoded):
        return encoded["features"]


def labeller(counts, **settings):
    """Its logits are all 0."""
    network = Plain(1, {name: np.array(each) for name, each in counts.items()}, attributes.Settings(**settings)).eval()
    for weight in network.parameters():
        nn.init.zeros_(weight)
    return network


@pytest.mark.parametrize(("loss", "chance"), [("adjusted", 0.1), ("naive", 0.5)])
def test_logit_adjustment_adds_the_log_prior_and_skips_unlabelled_shots(loss, chance):
    batch = {"features": torch.ones(2, 1), "classes": torch.tensor([[1] * 8, [-1] * 8])}
    losses = labeller({"shot-location": [90, 10]}, loss=loss).losses(batch)
    assert losses["shot-location"].item() == pytest.approx(-np.log(chance))


def test_a_class_that_was_never_taught_is_never_answered():
    assert labeller({"shot-location": [0, 10]}).answer({"features": torch.ones(1, 1)})["shot-location"].item() == 1


def test_dynamic_weight_averaging_weighs_the_slower_loss_more():
    network = labeller({"shot-location": [1, 1], "sound-source": [1, 1, 1, 1]})
    first_alone = {"shot-location": torch.tensor(1.0), "sound-source": torch.tensor(0.0)}
    network.finish_epoch({"shot-location": 2.0, "sound-source": 2.0})
    assert network.combine(first_alone).item() == 1
    network.finish_epoch({"shot-location": 2.0, "sound-source": 1.0})
    assert network.combine(first_alone).item() == pytest.approx(2 * np.exp(0.5) / (np.exp(0.5) + np.exp(0.25)))


@pytest.mark.parametrize(
    ("method", "step", "negatives"), [("in-sequence", 9, 4), ("in-batch", 9, 3 * 9 - 4 - 1), ("in-batch", 0, 3 * 4)]
)
def test_the_count_of_negatives(method, step, negatives):
    """With all shots alike the loss is the log of how many there are to choose from. At step 0 sequences coincide."""
    inputs = SimpleNamespace(encoder=lambda: SimpleNamespace(width=4))
    network = next_shot.NextShotNet(inputs, next_shot.Settings(method=method))
    batch = {"features": torch.ones(3, 9, 4), "shots": step * torch.arange(3)[:, None] + torch.arange(9)}
    assert network.losses(batch)["NT-Xent"].item() == pytest.approx(np.log(negatives + 1), abs=1e-4)


def test_a_frozen_backbone_keeps_its_statistics():
    backbone = nn.BatchNorm1d(3)
    backbone.width = 3
    encoder = ShotEncoder(backbone, hears=False, frozen=True, cached=False).train()
    encoder({"pictures": torch.rand(4, 1, 3)})
    assert not backbone.running_mean.any() and not backbone.weight.requires_grad


def test_audio_net_has_the_papers_layers():
    shapes = [(layer.kernel_size, layer.stride) for layer in AudioNet() if isinstance(layer, nn.Conv2d)]
    assert shapes == [((7, 3), (3, 1)), ((5, 3), (3, 1)), ((5, 5), (3, 3))]


@pytest.mark.parametrize(
    ("recipe", "size", "falls"), [(attributes, (100, 50), (40, 60, 80)), (next_shot, (200, 100), (100, 150, 175))]
)
def test_the_default_schedule_is_the_papers(recipe, size, falls):
    schedule = recipe.Settings().schedule()
    assert schedule[:2] == size
    assert [schedule.rate(epoch) for epoch in (falls[0] - 0.1, *falls)] == pytest.approx([1e-3, 1e-4, 1e-5, 1e-6])
