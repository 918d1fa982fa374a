from functools import cache

import numpy as np
import pytest

from ave_models.grouping.compare import compare
from ave_models.grouping.look import LOOK_SIZE, describe_look
from ave_models.grouping.scenes import assign_scenes
from ave_models.grouping.setups import assign_setups
from ave_models.grouping.shots import SeenShot
from ave_models.training.grouping.seeing import see
from samples import picture

FRAMINGS = {
    "wide": (0.0, 0.0, 0.92),
    "again": (0.05, 0.03, 0.92),
    "close": (0.25, 0.1, 0.45),
    "left": (0.0, 0.2, 0.6),
    "right": (0.4, 0.3, 0.6),
}
"""Left, top and size, in shares of the picture."""
COFFEE, GARAGE, LAUNCH, PORTRAIT = "coffee.png", "motorcycle_left.png", "rocket.jpg", "astronaut.png"


@cache
def look(name, framing="wide"):
    if name == "black":
        return see([np.zeros((90, 160, 3), np.uint8)])
    whole, (left, top, size) = picture(name), FRAMINGS[framing]
    height, width, _ = whole.shape
    framed = whole[int(top * height) : int((top + size) * height), int(left * width) : int((left + size) * width)]
    return see([(framed * (0.85 if framing == "again" else 1)).astype(np.uint8)])


def takes(*looks):
    return [SeenShot(clip, each, 5.0, "start") for clip, each in enumerate(looks)]


def edit(*names):
    framings = ("wide", "left", "right", "left", "close", "again")
    return [SeenShot(0, look(name, framing), 3.0, "cut") for name in names for framing in framings]


def with_scenes(shots, scenes):
    return [shot._replace(scene=scene) for shot, scene in zip(shots, scenes, strict=True)]


@pytest.mark.parametrize(("size", "grid"), [((1, 1), (1, 1)), ((1920, 1080), (20, 11)), ((90, 270), (9, 26))])
def test_a_look_has_one_size_whatever_the_picture(size, grid):
    described = describe_look(np.zeros((*size, 3), np.uint8), np.zeros(384), np.zeros((*grid, 384)))

    assert described.shape == (LOOK_SIZE,) and described.dtype == np.float16
    assert np.isfinite(compare(described[None], described[None])).all()


def test_comparing_is_symmetric():
    first, second = look(COFFEE), look(COFFEE, "close")

    assert np.allclose(compare(first, second), compare(second, first), atol=1e-4)


def test_an_empty_library_and_a_single_shot():
    assert assign_setups([]) == assign_scenes([]) == []
    assert assign_setups(takes(look(COFFEE))) == assign_scenes(takes(look(COFFEE))) == [1]


@pytest.mark.parametrize("name", [PORTRAIT, GARAGE])
def test_a_second_take_shares_the_setup_and_a_closer_one_does_not(name):
    shots = takes(look(name), look(COFFEE), look(name, "close"), look(name, "again"))

    assert assign_setups(shots) == [1, 2, 3, 1]


@pytest.mark.parametrize("lead_in", ["black", "page.png"])
def test_a_shared_lead_in_does_not_make_a_setup(lead_in):
    shots = takes(*(np.vstack([look(lead_in), look(name), look(name)]) for name in (COFFEE, GARAGE, COFFEE)))

    assert assign_setups(shots) == [1, 2, 1]


def test_black_belongs_with_no_picture():
    shots = takes(look("black"), look(LAUNCH), look("black"))

    assert assign_setups(shots) == assign_scenes(shots) == [1, 2, 1]


def test_setups_that_the_editor_split_or_joined_stay_so():
    shots = takes(look(COFFEE), look(COFFEE), look(GARAGE), look(GARAGE, "again"), look(LAUNCH))
    shots = [shot._replace(setup=setup) for shot, setup in zip(shots, [7, 3, 5, None, None], strict=True)]

    assert assign_setups(shots) == [7, 3, 5, 5, 8]


def test_an_edit_is_split_where_the_place_changes():
    assert assign_scenes(edit(COFFEE, GARAGE, LAUNCH)) == [1] * 6 + [2] * 6 + [3] * 6


def test_an_edit_in_one_place_is_one_scene():
    assert set(assign_scenes(edit(GARAGE, GARAGE))) == set(assign_scenes(takes(look("black")) * 8)) == {1}


def test_a_return_to_a_place_is_a_new_scene():
    assert assign_scenes(edit(COFFEE, GARAGE, COFFEE)) == [1] * 6 + [2] * 6 + [3] * 6


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ([4] * 4 + [None] * 4 + [9] * 4, [4] * 6 + [9] * 6),
        ([4] * 4 + [None] * 4 + [4] * 4, [4] * 12),
        ([4] * 6 + [None] * 6, [4] * 6 + [5] * 6),
        ([None] * 8 + [4] * 4, [5] * 6 + [4] * 6),
    ],
)
def test_new_shots_in_an_edit_fit_between_the_scenes_that_it_has(given, expected):
    assert assign_scenes(with_scenes(edit(COFFEE, GARAGE), given)) == expected


def test_a_new_shot_between_two_scenes_joins_one_of_them():
    assert assign_scenes(with_scenes(edit(GARAGE), [1, 1, None, 2, 2, 2]))[2] in (1, 2)


@pytest.mark.parametrize(
    ("minutes", "expected"),
    [
        ((None, None, None), [1, 2, 1]),
        ((0, 1, 2), [1, 2, 1]),
        ((0, 0, 0), [1, 2, 1]),
        ((0, 1, 3000), [1, 2, 3]),
    ],
)
def test_takes_share_a_scene_by_look_unless_recorded_far_apart(minutes, expected):
    shots = takes(look(GARAGE), look(LAUNCH), look(GARAGE, "left"))
    shots = [shot._replace(recorded=minute and 60.0 * minute) for shot, minute in zip(shots, minutes, strict=True)]

    assert assign_scenes(shots) == expected


def test_new_scenes_of_takes_and_edits_get_different_ids():
    shots = [*edit(COFFEE), SeenShot(1, look(GARAGE), 5, "start", scene=3), SeenShot(2, look(LAUNCH), 5, "start")]

    assert assign_scenes(shots) == [4] * 6 + [3, 5]
