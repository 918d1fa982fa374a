import numpy as np

from ave_models.grouping.linking import NEIGHBOURS, ids_above, link
from ave_models.grouping.look import unit


def linked(vectors, ids=None, asked=None):
    ids = ids or [None] * len(vectors)
    vectors = unit(np.asarray(vectors, np.float32))

    def affinity(pairs):
        if asked is not None:
            asked.extend(pairs)
        first, second = np.array(pairs).T
        return np.vecdot(vectors[first], vectors[second])

    return link(ids, range(len(ids)), vectors, affinity, ids_above(ids), threshold=0.8, nearest=0.5)


def at_angles(*degrees):
    return np.stack([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))], axis=1)


def test_a_chain_of_likenesses_is_not_one_group():
    assert linked(at_angles(0, 25, 55, 80)) == [1, 1, 2, 2]


def test_a_group_larger_than_the_list_of_neighbours_stays_whole():
    assert set(linked(at_angles(*[0] * 5 * NEIGHBOURS, *[10] * 5 * NEIGHBOURS))) == {1}


def test_a_new_item_between_two_given_groups_joins_the_nearer_and_merges_nothing():
    assert linked(at_angles(0, 8, 10), [5, None, 2]) == [5, 2, 2]


def test_the_work_follows_the_new_items_not_the_library():
    library = np.random.default_rng(0).normal(1, 1, (5000, 64))
    asked = []

    ids = linked([*library, library[42]], [*range(5000), None], asked)

    assert ids == [*range(5000), 42]
    assert len(asked) == len(set(asked)) < 4 * NEIGHBOURS
