"""Cheap signs that the frames between two key frames could hold a cut. A false alarm costs only time."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ave_models.arrays import Floats, Glimpse

SPIKE = 1.3
"""How much larger than its large neighbours a packet is when its frame can't be predicted from them."""
NEIGHBOURS = 24
PEERS = 6
"""Neighbours of its own kind, on each side, that a frame or a step is compared with."""
STEP = 0.05
"""The share by which the frames of an all-intra take may differ in size from one to the next."""
JUMP, JUMP_IN_CALM = 7, 2
"""In levels of 255: among strips that move, and among strips that hardly do."""
STILL = 3
"""In levels of 255."""
UNSEEN_SPIKE = 3
FORWARD_WEIGHT, BETWEEN_WEIGHT, FAINT = 6, 3, 1.2
"""How much the sizes of P-frames and of B-frames count beside the strips, and the sum of the three that is a hint."""
LEAP, CLOSE_LEAP = 1.8, 1.25
"""How much more than its neighbours a step with a cut changes: between key frames, and between all-intra frames."""
LIKENESS = 0.75
"""The correlation that two frames of one take keep once they are aligned."""
COLOUR_DRIFT = 22
"""In levels of 255."""
MIXED, SAME = 0.3, 0.96
"""The share of a change that a mix may leave unexplained, and the correlation above which only the light changed."""


def odd_packets(sizes: NDArray[np.int64], keys: NDArray[np.int64], start: int, end: int) -> set[int]:
    """The frames from `start` to `end` whose sizes hint at a change of picture."""
    first, last = max(start - 2 * NEIGHBOURS, 0), end + 2 * NEIGHBOURS
    around, own_keys = sizes[first:last], keys[(first <= keys) & (keys < last)] - first
    odd = _steps(around) if len(own_keys) == len(around) else _spikes(around, own_keys)
    return set((np.flatnonzero(odd) + first).tolist())


def _steps(sizes: NDArray[np.int64]) -> NDArray[np.bool_]:
    """Where every frame is coded alone, those of one take are of much the same size."""
    return np.abs(np.diff(np.log(sizes), append=np.log(sizes[-1]))) > STEP


def _spikes(sizes: NDArray[np.int64], keys: NDArray[np.int64]) -> NDArray[np.bool_]:
    """The frames, other than key frames, that took far more bytes than those both before and after them."""
    spikes = np.zeros(len(sizes), bool)
    predicted = np.delete(np.arange(len(sizes)), keys)
    if len(predicted):
        windows = sliding_window_view(np.pad(sizes[predicted], NEIGHBOURS, mode="reflect"), NEIGHBOURS)
        # The third largest, so that the cut back from a short shot doesn't hide the cut to it.
        large = np.partition(windows, -3, axis=1)[:, -3]
        spikes[predicted] = sizes[predicted] > SPIKE * np.maximum(large[: len(predicted)], large[NEIGHBOURS + 1 :])
    return spikes


def strip_jumps(strips: Mapping[int, Floats]) -> set[int]:
    """Of strips by their frames: the frames on both sides of each step that is far larger than the others."""
    steps, frames = np.abs(np.diff(list(strips.values()), axis=0)).mean(axis=(1, 2)), np.array(list(strips))
    usual = float(np.median(steps))
    return _sides(frames, steps > min(JUMP + 1.5 * usual, JUMP_IN_CALM + 2.5 * usual))


def strips_hold_still(strips: Mapping[int, Floats]) -> bool:
    """Whether they stay what they were, with no room for a slow transition there and back."""
    stack = np.array(list(strips.values()))
    return bool(np.abs(stack - stack[0]).mean(axis=(1, 2)).max() < STILL)


def unseen_spikes(sizes: NDArray[np.int64], seen: Sequence[int]) -> set[int]:
    """The frames between those that were seen that are far larger than their like, as a whole short shot is."""
    unseen = np.setdiff1d(np.arange(seen[0], seen[-1]), seen)
    if len(unseen) < 4:
        return set()
    usual = np.quantile(sizes[unseen], 0.7) + 0.05 * np.median(sizes[list(seen)])
    return set(unseen[sizes[unseen] > UNSEEN_SPIKE * usual].tolist())


def faint_jumps(
    strips: Mapping[int, Floats], sizes: NDArray[np.int64], forward: NDArray[np.bool_], keys: NDArray[np.int64]
) -> set[int]:
    """The frames on both sides of each step where strips and sizes, too weak alone, stand out together.

    That is all that a jump within one take leaves. Each kind of frame is compared with its own kind.
    """
    frames = np.array(list(strips))
    first, last = max(int(frames[0]) - 2 * NEIGHBOURS, 0), int(frames[-1]) + 2 * NEIGHBOURS
    sizes, forward, places = sizes[first:last], forward[first:last], frames - first
    own_keys = keys[slice(*keys.searchsorted((first, last)))] - first
    predicted = np.setdiff1d(np.flatnonzero(forward), own_keys)
    ahead, between = np.zeros((2, len(sizes)))
    ahead[predicted] = _excess(sizes[predicted])
    between[~forward] = _excess(sizes[~forward] + 0.3 * np.median(sizes[forward]))
    bearers = np.append(np.flatnonzero(forward), len(sizes) - 1)  # The next of these has to code a new picture.
    coarse = np.array(
        [cv2.resize(strip, None, fx=0.25, fy=1, interpolation=cv2.INTER_AREA) for strip in strips.values()]
    )
    evidence = (
        _excess(np.abs(np.diff(coarse, axis=0)).mean(axis=(1, 2)) + 0.1)
        + FORWARD_WEIGHT * ahead[bearers[bearers.searchsorted(places[1:])]]
        + BETWEEN_WEIGHT * np.array([between[a : b + 1].max(initial=0) for a, b in pairwise(places)])
    )
    return _sides(frames, evidence > FAINT)


def change_between(first: Glimpse, second: Glimpse) -> float:
    """In levels of 255, at a size where grain is gone."""
    a, b = (cv2.resize(glimpse, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA) for glimpse in (first, second))
    return cv2.norm(a, b, cv2.NORM_L1) / a.size


def is_leap(changes: Sequence[float], place: int, are_close: bool) -> bool:
    """Whether one of a few steps between evenly spaced frames changes the picture far more than the others."""
    return bool(_excess(np.add(changes, 0.5))[place] > np.log(CLOSE_LEAP if are_close else LEAP))


def _excess(values: NDArray[np.number]) -> NDArray[np.float64]:
    """The log of each over the second largest of its neighbours. The largest may be the cut back from a short shot."""
    width, places = min(2 * PEERS + 1, len(values)), np.arange(len(values))
    if width < 3:
        return np.zeros(len(values))
    windows = (places - PEERS).clip(0, len(values) - width)[:, None] + np.arange(width)
    others = np.where(windows == places[:, None], 0, values[windows])
    return np.log(values / np.partition(others, -2, axis=1)[:, -2])


def _sides(frames: NDArray[np.int64], steps: NDArray[np.bool_]) -> set[int]:
    return {*frames[:-1][steps].tolist(), *frames[1:][steps].tolist()}


def look_continuous(first: Glimpse, second: Glimpse) -> bool:
    """Whether the second frame is the first, moved. Black is never vouched for: it may be the middle of a fade."""
    likeness, drift = _compare_aligned(first, second)
    return likeness >= LIKENESS and drift <= COLOUR_DRIFT


def look_dissolving(first: Glimpse, middle: Glimpse, last: Glimpse) -> bool:
    """Whether the middle frame is a mix of two different pictures, as in a dissolve too slow to show between two."""
    change = cv2.norm(first, last, cv2.NORM_L1)
    unexplained = cv2.norm(middle, cv2.addWeighted(first, 0.5, last, 0.5, 0), cv2.NORM_L1)
    return change > 6 * first.size and unexplained < MIXED * change and _compare_aligned(first, last)[0] < SAME


def _compare_aligned(first: Glimpse, second: Glimpse) -> tuple[float, float]:
    """Their correlation and their mean difference, once the second is warped onto the first."""
    a, b = (cv2.cvtColor(glimpse, cv2.COLOR_RGB2GRAY) for glimpse in (first, second))
    lit = (np.maximum(a, b) > 24).any(axis=1)  # Letterbox bars would make any two pictures agree.
    if not lit.any():
        return 0, 0
    flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_FAST).calc(a, b, None)  # type: ignore[call-overload]
    rows, columns = np.indices(a.shape, np.float32)
    moved = cv2.remap(second, columns + flow[..., 0], rows + flow[..., 1], cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    x, y = (cv2.blur(picture, (3, 3))[lit].reshape(-1, 3).astype(np.float32) for picture in (first, moved))
    drift = np.abs(x - y).mean()
    x, y = x - x.mean(axis=0), y - y.mean(axis=0)
    noise = 2.0 * x.size  # Lets a blank wall be like itself.
    return float(((x * y).sum() + noise) / (np.sqrt((x * x).sum() * (y * y).sum()) + noise)), float(drift)
