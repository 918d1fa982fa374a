import csv

import numpy as np
import pytest

from ave_models.training.picture.framings import join, narrow
from ave_models.training.picture.labels import TEST, Example, write_held_out
from ave_models.training.picture.people import choose_people, density
from samples import picture

PAIR = np.array([[0.05, 0.1, 0.25, 1], [0.7, 0.1, 0.9, 1]])


def example(fold="1", **fields):
    labels = {"num-people": ("2",), "shot-size": ("medium", "wide"), "shot-type": (None,)}
    return Example("stills/web/a.jpg", fold, picture("coffee.png")[:300], labels, **fields)


def test_a_slice_counts_only_the_people_in_it():
    rng = np.random.default_rng(0)
    slices = [narrow(example(people=PAIR), rng) for _ in range(20)]
    assert {(len(view.people), view.likeliest("num-people")) for view in slices} == {(0, "0"), (1, "1")}


def test_joined_pictures_add_their_people_up():
    joined = join([example(people=PAIR), example(people=PAIR[:1])], np.random.default_rng(0))
    assert (joined.likeliest("num-people"), joined.likeliest("shot-type")) == ("3", "three-shot")
    assert density(joined.people, 11, 21).sum() == pytest.approx(3)


def test_boxes_that_contradict_the_label_are_dropped():
    found = np.c_[PAIR, [0.99, 0.9]].astype(np.float32)
    assert len(choose_people(found, 2)) == 2
    assert choose_people(found, 3) is None


def test_only_whole_test_pictures_are_written_out(tmp_path):
    write_held_out([example(), example(TEST), example(TEST, derived=True)], tmp_path)
    (row,) = csv.DictReader((tmp_path / "labels.csv").read_text().splitlines())
    assert (tmp_path / row["file"]).is_file()
    assert (row["shot-size"], row["shot-type"], row["shot-angle"]) == ("medium|wide", "", "")
