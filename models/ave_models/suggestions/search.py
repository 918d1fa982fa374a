"""Finds good sequences, given how well each shot sits one, two or more places after each other."""

from functools import cache
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from ave_models.arrays import Floats

LAGS = 4
"""How many places back a shot is still felt."""
MOST_TRIED_IN_FULL = 6
BEAM = 256
PASSES = 3


@cache
def all_orders(count: int) -> NDArray[np.intp]:
    """The first is 0, 1, 2..."""
    return np.array(list(permutations(range(count))), np.intp)


def leads(fits: Floats) -> Floats:
    """(place, candidate): what the shots so far, which `fits` relates to the candidates, say of the next places."""
    lead = np.zeros((LAGS, fits.shape[1]), np.float32)
    for back, row in enumerate(fits[::-1][:LAGS]):
        lead[: LAGS - back] += row[:, back:].T
    return lead


def order_scores(orders: NDArray[np.intp], lead: Floats, fits: Floats) -> Floats:
    """`fits` is (earlier, later, LAGS), and `lead` has a row for each of the first places."""
    scores = np.zeros(len(orders))
    for place, row in enumerate(lead[: orders.shape[1]]):
        scores += row[orders[:, place]]
    for lag in range(1, LAGS + 1):
        scores += fits[orders[:, :-lag], orders[:, lag:], lag - 1].sum(axis=1)
    return scores


def first_scores(lead: Floats, fits: Floats) -> Floats:
    """The logit of coming first, over all orders of a few shots: a good next shot leaves a way on through the rest."""
    orders = all_orders(len(fits))
    return np.logaddexp.reduce(order_scores(orders, lead, fits).reshape(len(fits), -1), axis=1)


def best_order(opening: Floats, fits: Floats) -> list[int]:
    """Beam search, which is exhaustive for five shots or fewer, and then each shot is tried elsewhere."""
    count = len(opening)
    orders, scores, free = np.arange(count)[:, None], np.asarray(opening, float), ~np.eye(count, dtype=bool)
    for length in range(1, count):
        gains = sum(fits[orders[:, -lag], :, lag - 1] for lag in range(1, min(length, LAGS) + 1))
        totals = np.where(free, scores[:, None] + gains, -np.inf).ravel()
        kept = min(BEAM, int(free.sum()))
        best = np.argpartition(-totals, kept - 1)[:kept]
        beams, added = np.divmod(best, count)
        orders, scores, free = np.column_stack([orders[beams], added]), totals[best], free[beams]
        free[np.arange(kept), added] = False
    order: list[int] = orders[scores.argmax()].tolist()
    # The beam spends the best cuts first, and leaves takes of one setup to meet at the end.
    for shot in order * PASSES if count > 1 else ():
        order.remove(shot)
        order.insert(int(_gains(np.array(order), shot, opening, fits).argmax()), shot)
    return order


def _gains(order: NDArray[np.intp], shot: int, opening: Floats, fits: Floats) -> Floats:
    """What the score gains by putting the shot at each place in the order."""
    gains = np.zeros(len(order) + 1)
    gains[0] = opening[shot] - opening[order[0]]
    for lag in range(1, min(LAGS, len(order)) + 1):
        gains[lag:] += fits[order[: len(gains) - lag], shot, lag - 1]
        gains[:-lag] += fits[shot, order[lag - 1 :], lag - 1]
        pairs = fits[order[:-lag], order[lag:]]
        parted = (pairs[:, lag] if lag < LAGS else 0) - pairs[:, lag - 1]
        for offset in range(1, lag + 1):
            gains[offset : offset + len(parted)] += parted
    return gains
