from fractions import Fraction
from itertools import product

import av
import numpy as np
import pytest
from PIL import Image, ImageOps

from ave_desktop.core.errors import AveError
from ave_desktop.media.lut import read_lut
from ave_desktop.media.pictures import Developer
from ave_desktop.media.probe import probe
from ave_desktop.media.tone import HLG, PQ, tone_map
from made import take, write_video


def shown(path, lut=None):
    facts = probe(path)
    with av.open(f"file:{path}") as file:
        return Developer(lut).picture(next(file.decode(video=0)), (facts.width, facts.height)).astype(int)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_still_is_turned_as_its_exif_says(tmp_path, orientation):
    image, path = Image.fromarray(take("coffee.png", 1)[0]), tmp_path / "100%d.jpg"
    exif = image.getexif()
    exif[274] = orientation
    image.save(path, exif=exif, quality=95)
    with Image.open(path) as saved:
        assert np.abs(shown(path) - np.array(ImageOps.exif_transpose(saved))).mean() < 3


def test_rotation_and_pixel_aspect_give_the_displayed_size(tmp_path):
    def phone(stream):
        stream.set_display_rotation(90)
        stream.cctx.sample_aspect_ratio = Fraction(3, 2)

    frames = take("coffee.png", 2)
    picture = shown(write_video(tmp_path / "a.mp4", frames, prepare=phone))
    expected = np.rot90(np.array(Image.fromarray(frames[0]).resize((480, 180))))
    assert picture.shape == (480, 180, 3)
    assert np.abs(picture - expected).mean() < 6


@pytest.mark.parametrize(("transfer", "grey", "white"), [(HLG, 0.38, 0.75), (PQ, 0.38, 0.58)])
def test_hdr_grey_and_white_land_where_bt2408_puts_them(transfer, grey, white):
    codes = np.repeat(np.uint16([[[0], [grey * 65535], [white * 65535], [65535]]]), 3, axis=2)
    black, middle, paper, peak = tone_map(codes, transfer)[0, :, 1].tolist()
    assert black == 0 and 100 < middle < 120 and 225 < paper < peak == 255


def test_a_pq_file_is_tone_mapped(tmp_path):
    def hdr(stream):
        stream.cctx.color_trc = PQ

    white = [np.full((64, 64, 3), 148, np.uint8)] * 2
    assert shown(write_video(tmp_path / "pq.mp4", white, pixels="yuv420p10le", prepare=hdr)).mean() > 220


def swapping_cube(side=5):
    """Red and blue change places."""
    rows = (f"{b} {g} {r}" for b, g, r in product(np.linspace(0, 1, side), repeat=3))
    return "\n".join(['TITLE "swap"', "# made for a test", f"LUT_3D_SIZE {side}", "", *rows])


@pytest.mark.parametrize(
    "saved",
    [str.encode, lambda t: t.replace("\n", "\r\n").encode("utf-8-sig"), lambda t: t.replace(" ", "\t").encode()],
)
def test_a_cube_is_applied_however_it_was_saved(tmp_path, saved):
    (tmp_path / "swap.cube").write_bytes(saved(swapping_cube()))
    path = write_video(tmp_path / "log.mov", take("coffee.png", 2), codec="png", pixels="rgb24")
    assert np.abs(shown(path, tmp_path / "swap.cube") - shown(path)[..., ::-1]).max() <= 2


def test_a_curve_is_applied_over_its_domain(tmp_path):
    (tmp_path / "a.cube").write_text("LUT_1D_SIZE 2\nDOMAIN_MIN 0 0 0\nDOMAIN_MAX 0.5 1 1\n0 1 0\n1 0 1\n")
    assert read_lut(tmp_path / "a.cube").apply(np.full((1, 1, 3), 13107, np.uint16)).tolist() == [[[102, 204, 51]]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [(swapping_cube()[:-12], "125 rows"), ("LUT_3D_SIZE 2\n0,5 0 0", "line 2"), ("LUT_3D_SIZE 999", "2 to 129")],
)
def test_a_broken_cube_names_its_fault(tmp_path, text, cause):
    (tmp_path / "a.cube").write_text(text)
    with pytest.raises(AveError, match=cause):
        read_lut(tmp_path / "a.cube")
