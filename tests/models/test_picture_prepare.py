import cv2
import numpy as np
import pytest

from ave_models.picture.prepare import prepare, stretch_contrast, trim_mattes
from samples import picture


def matted(inner, rows=0, columns=0, level=0):
    return np.pad(inner, ((rows, rows), (columns, columns), (0, 0)), constant_values=level)


@pytest.mark.parametrize(("rows", "columns", "level"), [(60, 0, 0), (0, 90, 16), (40, 70, 30), (0, 0, 0)])
def test_mattes_are_trimmed_to_the_pixel(rows, columns, level):
    cat = picture("chelsea.png")
    assert np.array_equal(trim_mattes(matted(cat, rows, columns, level)), cat)


def test_a_timecode_burnt_into_the_matte_goes_with_it():
    cat = picture("chelsea.png")
    frame = matted(cat, rows=50)
    cv2.putText(frame, "01:02:03:04", (150, 35), cv2.FONT_HERSHEY_SIMPLEX, 0.7, (255, 255, 255), 2)
    assert np.array_equal(trim_mattes(frame), cat)


def test_a_night_sky_and_a_title_are_not_mattes():
    night, card = picture("chelsea.png"), np.zeros((252, 448, 3), np.uint8)
    night[:120] = 0
    cv2.putText(card, "THE END", (90, 140), cv2.FONT_HERSHEY_SIMPLEX, 2, (255, 255, 255), 4)
    assert trim_mattes(night).shape == night.shape
    assert trim_mattes(card).shape == card.shape


def test_a_flat_picture_regains_its_contrast():
    graded = picture("coffee.png")
    flat = (graded * 0.55 + 45).astype(np.uint8)
    assert np.abs(stretch_contrast(flat).astype(int) - stretch_contrast(graded)).mean() < 2


@pytest.mark.parametrize("shape", [(1, 1), (2, 300), (252, 448)])
def test_black_stays_black(shape):
    black = np.zeros((*shape, 3), np.uint8)
    assert np.array_equal(prepare(black), black)
