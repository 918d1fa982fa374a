from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest
import torch

from ave_models.picture.encoder import PictureEncoder
from ave_models.picture.tags import VALUES, tag_pictures
from ave_models.pretrained import DINOV2_SMALL, fetch
from ave_models.training.picture import graphics
from samples import picture


@pytest.fixture(scope="module")
def encoder():
    return PictureEncoder(fetch(DINOV2_SMALL), torch.device("cpu"))


@pytest.fixture(scope="module")
def tag(encoder):
    def likeliest(image):
        (tags,) = tag_pictures(encoder.encode([image])[0].content[None])
        return {name: max(odds, key=odds.get) for name, odds in tags.items()}

    return likeliest


def portrait():
    return picture("astronaut.png")[:380]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("chelsea.png", {"shot-subject": "animal", "num-people": "0"}),
        ("coffee.png", {"shot-subject": "object", "shot-type": "insert", "shot-size": "close-up", "num-people": "0"}),
        ("rocket.jpg", {"shot-location": "ext", "shot-type": None, "num-people": "0"}),
        ("page.png", {"shot-subject": "text"}),
    ],
)
def test_subjects_are_told_apart(tag, name, expected):
    assert tag(picture(name)).items() >= {**expected, "leader": None}.items()


def test_size_follows_the_framing(tag):
    astronaut = picture("astronaut.png")
    sizes = [tag(view)["shot-size"] for view in (portrait(), astronaut[20:210, 80:380], astronaut[85:130, 185:265])]
    assert sizes == ["medium", "close-up", "extreme-close-up"]


@pytest.mark.parametrize(("count", "kind"), [(1, "single"), (2, "two-shot")])
def test_people_are_counted(tag, count, kind):
    tags = tag(np.tile(portrait()[:, 60:360], (1, count, 1)))
    assert (tags["num-people"], tags["shot-type"]) == (str(count), kind)


@pytest.mark.parametrize(
    "deliver",
    [
        lambda image: np.pad(image, ((90, 90), (0, 0), (0, 0))),
        lambda image: (image * 0.5 + 55).astype(np.uint8),
        lambda image: cv2.cvtColor(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB),
        lambda image: image[:, 120:334],
        lambda image: image // 8,
    ],
    ids=["letterboxed", "flat", "grey", "upright", "night"],
)
def test_the_look_of_a_picture_leaves_its_tags_alone(tag, deliver):
    expected = {"shot-size": "medium", "shot-type": "single", "shot-subject": "human", "leader": None}
    assert tag(deliver(portrait())).items() >= expected.items()


@pytest.mark.parametrize(
    ("draw", "leader"),
    [(graphics.blank, "black"), (graphics.colour_bars, "bars"), (graphics.slate, "slate"), (graphics.title, None)],
)
def test_leaders_are_told_from_content(tag, draw, leader):
    rng = np.random.default_rng(7)
    assert [tag(draw(portrait(), rng))["leader"] for _ in range(3)] == [leader] * 3


@pytest.mark.parametrize("shape", [(1, 1), (4, 600), (252, 448)])
def test_plain_black_of_any_size_is_black(tag, shape):
    assert tag(np.zeros((*shape, 3), np.uint8))["leader"] == "black"


def test_every_tag_has_odds_that_add_up(encoder):
    (features,) = encoder.encode([portrait()])
    (tags,) = tag_pictures(features.content[None])
    assert features.content.dtype == features.look.dtype == np.float16
    assert {name: tuple(odds) for name, odds in tags.items()} == VALUES
    assert [sum(odds.values()) for odds in tags.values()] == pytest.approx([1] * len(VALUES), abs=1e-4)


def test_batches_and_threads_give_each_picture_its_own_features(encoder):
    pictures = [picture("coffee.png"), portrait(), picture("chelsea.png")]
    with ThreadPoolExecutor(3) as pool:
        alone = [features.content for (features,) in pool.map(encoder.encode, ([image] for image in pictures))]
    together = [features.content for features in encoder.encode(pictures)]
    assert np.corrcoef(alone, together)[:3, 3:].diagonal().min() > 0.99


def test_no_pictures_give_no_tags(encoder):
    assert encoder.encode([]) == []
    assert tag_pictures(np.zeros((0, 0))) == []
