import cv2
import numpy as np
import pytest

from ave_models.arrays import GLIMPSE_SIZE
from ave_models.motion.features import LENGTH
from ave_models.motion.tags import MOTIONS, tag_motion
from ave_models.motion.tracker import CameraTracker
from ave_models.training.footage import read_glimpses
from samples import CLIPS, picture

SCENE = cv2.resize(picture("motorcycle_left.png"), (560, 380), interpolation=cv2.INTER_AREA)
FACE = picture("astronaut.png")[20:308:2, 110:350:2]
SHAKE = np.random.default_rng(0).uniform(0, 7, (2, 4))


def shaken(t):
    x, y = (np.sin(2 * np.pi * t * np.array([0.3, 0.7, 1.9, 3.1]) + SHAKE) * [4, 3, 2, 1]).sum(axis=1)
    return x, y, 1


MOVES = {
    "locked": lambda t: (0, 0, 1),
    "pan": lambda t: (20 * t - 40, 0, 1),
    "tilt": lambda t: (0, 30 - 15 * t, 1),
    "zoom": lambda t: (0, 0, 1.08**t),
    "handheld": shaken,
}


def view(x, y, scale, size=(256, 144)):
    left, top = size[0] / 2 - scale * (280 + x), size[1] / 2 - scale * (190 + y)
    return cv2.warpAffine(SCENE, np.float32([[scale, 0, left], [0, scale, top]]), size, borderMode=cv2.BORDER_REFLECT)


def track(film, times, aspect=16 / 9):
    tracker = CameraTracker(aspect)
    for t in times:
        if tracker.wants(t):
            tracker.push(t, cv2.resize(film(t), GLIMPSE_SIZE, interpolation=cv2.INTER_AREA))
    return tracker


def best(tracker, start=0, end=np.inf):
    odds = tag_motion(tracker.features(start, end))
    return max(odds, key=odds.get)


def tag(film, seconds=4, fps=24):
    return best(track(film, np.arange(seconds * fps) / fps))


@pytest.mark.parametrize("fps", [3, 24, 120])
@pytest.mark.parametrize("motion", MOTIONS)
def test_each_move_at_any_frame_rate(motion, fps):
    assert tag(lambda t: view(*MOVES[motion](t)), fps=fps) == motion


@pytest.mark.parametrize("key_gap", [6, 48])
@pytest.mark.parametrize("motion", MOTIONS)
def test_a_skimmed_take(motion, key_gap):
    times = [n / 24 for n in range(8 * 24) if n % key_gap == 0 or 72 <= n < 96]
    assert best(track(lambda t: view(*MOVES[motion](t)), times)) == motion


@pytest.mark.parametrize("motion", MOTIONS)
def test_a_vertical_frame(motion):
    assert best(track(lambda t: view(*MOVES[motion](t), size=(144, 256)), np.arange(96) / 24, 9 / 16)) == motion


@pytest.mark.parametrize("motion", MOTIONS)
def test_bars_and_a_caption_do_not_hold_the_camera_still(motion):
    def film(t):
        frame = view(*MOVES[motion](t))
        frame[:18] = frame[-18:] = 0
        return cv2.putText(frame, "Burnt-in caption", (50, 120), cv2.FONT_HERSHEY_SIMPLEX, 0.6, (255, 255, 255), 2)

    assert tag(film) == motion


@pytest.mark.parametrize(("motion", "walk"), [("locked", 20), ("pan", 0)])
def test_a_subject_filling_half_the_frame_is_not_the_camera(motion, walk):
    def film(t):
        frame = view(*MOVES[motion](t))
        left = round(68 + walk * (t - 2))
        frame[:, left : left + 120] = FACE
        return frame

    assert tag(film) == motion


def test_gate_weave_and_flicker_stay_locked():
    rng = np.random.default_rng(0)
    assert tag(lambda t: cv2.convertScaleAbs(view(*rng.normal(0, 0.15, 2), 1), alpha=rng.uniform(0.8, 1))) == "locked"


def test_a_slow_push_in():
    assert tag(lambda t: view(0, 0, 1.01**t), seconds=10) == "zoom"


def test_a_move_in_part_of_the_shot():
    assert tag(lambda t: view(0, 30 * np.clip(t - 4, 0, 1.5), 1), seconds=6) == "tilt"


def test_repeated_frames_are_not_shake():
    assert tag(lambda t: view(*MOVES["pan"](int(t * 12) / 12))) == "pan"


def test_walking_is_handheld_though_it_goes_forward():
    assert tag(lambda t: view(*shaken(t)[:2], 1.08**t)) == "handheld"


def test_a_long_take_is_judged_by_what_it_does_for_much_of_its_length():
    times = [n / 8 for n in range(300 * 8) if n % 8 == 0 or n % 80 < 8]
    assert best(track(lambda t: view(0.1 * t + 40 * min(t, 2), 0, 1), times)) == "locked"
    assert best(track(lambda t: view(90 * np.sin(t / 4), 0, 1), times)) == "pan"


def test_a_shot_is_blind_to_its_neighbours():
    def film(neighbour):
        return lambda t: view(0, 0, 1) if 2 <= t < 4 else view(*MOVES[neighbour](t + 1))

    after_pan, after_zoom = (track(film(neighbour), np.arange(144) / 24) for neighbour in ("pan", "zoom"))
    assert np.array_equal(after_pan.features(2, 4), after_zoom.features(2, 4))
    assert [best(after_pan, start, start + 2) for start in (0, 2, 4)] == ["pan", "locked", "pan"]


def test_real_shots():
    tracker = CameraTracker(640 / 272)
    for number, glimpse in enumerate(read_glimpses(CLIPS / "bikes.mp4")):
        tracker.push(number / 25, glimpse)
    assert best(tracker, 137 / 25, 187 / 25) == "locked"
    assert best(tracker, 187 / 25, 242 / 25) == "pan"


@pytest.mark.parametrize(("frames", "brightness"), [(0, 1), (1, 1), (2, 1), (96, 0)])
def test_no_evidence_gives_low_confidence(frames, brightness):
    features = track(lambda t: view(0, 0, 1) * np.uint8(brightness), np.arange(frames) / 24).features(0, 4)
    odds = tag_motion(features)
    assert (features.shape, features.dtype) == ((LENGTH,), np.float32)
    assert tuple(odds) == MOTIONS
    assert sum(odds.values()) == pytest.approx(1)
    assert max(odds.values()) < 0.5


def test_noise_and_long_gaps_give_finite_features():
    rng = np.random.default_rng(0)
    tracker = track(lambda t: rng.integers(0, 256, (72, 128, 3), np.uint8), [0, 0.2, 0.4, 200, 200.2, 900])
    assert np.isfinite(tracker.features(0, 1000)).all()
