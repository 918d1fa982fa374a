import struct
from fractions import Fraction
from itertools import product

import av
import numpy as np
import pytest
from PIL import Image, ImageOps
from pillow_heif import register_heif_opener

from ave_desktop.core.errors import AveError, DamagedError
from ave_desktop.media.container import open_footage
from ave_desktop.media.decoder import Decoder
from ave_desktop.media.lut import read_lut
from ave_desktop.media.outline import outline
from ave_desktop.media.pictures import Developer
from ave_desktop.media.probe import probe
from ave_desktop.media.reader import FrameReader
from ave_desktop.media.tone import HLG, PQ, tone_map
from made import played, take, write_video


def shown(path, lut=None):
    facts = probe(path)
    with open_footage(path) as file:
        return Developer(lut).picture(Decoder(file).next_frame(), (facts.width, facts.height)).astype(int)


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
    [
        (swapping_cube()[:-12], "125 rows"),
        ("LUT_3D_SIZE 2\n0,5 0 0", "line 2"),
        ("LUT_3D_SIZE 999", "2 to 129"),
        ("LUT_3D_SIZE -inf", "line 1"),
        ("LUT_1D_SIZE nan", "line 1"),
        ("LUT_1D_SIZE 2\nnan 0 0\n1 1 1", "finite"),
        ("LUT_1D_SIZE 2\nDOMAIN_MAX 1 1\n0 0 0\n1 1 1", "usable"),
        ("\0\1\2", "line 1"),
    ],
)
def test_a_broken_cube_names_its_fault(tmp_path, text, cause):
    (tmp_path / "a.cube").write_text(text)
    with pytest.raises(AveError, match=cause):
        read_lut(tmp_path / "a.cube")


@pytest.mark.parametrize(
    "line", ['BMD_TITLE "Film to Video"', "LUT_IN_VIDEO_RANGE", "TITLE Café", "\ufeff# 2 of 3", "TITLE\t12"]
)
def test_a_makers_own_keywords_are_passed_over(tmp_path, line):
    (tmp_path / "a.cube").write_text(f"{line}\n{swapping_cube(2)}", "utf-8")
    assert read_lut(tmp_path / "a.cube").apply(np.uint16([[[65535, 0, 0]]])).tolist() == [[[0, 0, 255]]]


def title():
    """White on the left, and on the right white that is wholly transparent."""
    rgba = np.full((64, 128, 4), 255, np.uint8)
    rgba[:, 64:, 3] = 0
    return rgba


@pytest.mark.parametrize("name", ["a.png", "a.gif", "a.tif", "a.webp", "a.avif", "a.heic", "a.mov", "a.webm"])
def test_what_is_transparent_is_black(tmp_path, name):
    register_heif_opener()
    videos = {"a.mov": ("prores_ks", "yuva444p10le"), "a.webm": ("libvpx-vp9", "yuva420p")}
    if name in videos:
        write_video(tmp_path / name, [title()] * 2, codec=videos[name][0], pixels=videos[name][1])
    else:
        Image.fromarray(title()).save(tmp_path / name, exact=True)
    picture = shown(tmp_path / name)
    assert picture[:, :56].min() > 245 and picture[:, 72:].max() < 10


@pytest.mark.parametrize("name", ["IMG_1.HEIC", "renamed.jpg"])
def test_a_phones_tiled_photo_is_upright_and_names_its_camera(tmp_path, name):
    register_heif_opener()
    image = Image.fromarray(take("coffee.png", 1)[0])
    exif = image.getexif()
    exif[274], exif[272] = 6, "Phone 11"
    image.save(tmp_path / name, "HEIF", exif=exif.tobytes(), tile_size=128, quality=80)
    assert np.abs(shown(tmp_path / name) - np.rot90(np.array(image), -1)).mean() < 4
    assert probe(tmp_path / name).facts["camera"] == "Phone 11" and outline(tmp_path / name).essence
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:-3000])
    with pytest.raises(DamagedError):
        outline(tmp_path / name)


def test_a_clean_aperture_is_all_that_is_shown(tmp_path):
    padded = np.full((192, 320, 3), (255, 0, 0), np.uint8)
    padded[6:186] = 128
    data = bytearray(write_video(tmp_path / "a.mov", [padded] * 2, codec="png", pixels="rgb24").read_bytes())
    for name in (b"moov", b"trak", b"mdia", b"minf", b"stbl", b"stsd", b"png "):
        place = data.index(name, data.rindex(b"moov")) - 4
        struct.pack_into(">I", data, place, struct.unpack_from(">I", data, place)[0] + 40)
    data[place + 86 : place + 86] = struct.pack(">I4s8i", 40, b"clap", 320, 1, 180, 1, 0, 1, 0, 1)
    (tmp_path / "a.mov").write_bytes(data)
    picture = shown(tmp_path / "a.mov")
    assert picture.shape == (180, 320, 3) and (picture == 128).all()


@pytest.mark.parametrize(
    ("name", "codec", "pixels", "grey"), [("a.exr", "exr", "gbrpf32le", 118), ("a.dpx", "dpx", "rgb24", 46)]
)
def test_linear_light_is_encoded_for_the_screen_and_video_codes_are_not(tmp_path, name, codec, pixels, grey):
    frames = [np.full((16, 16, 3), 46, np.uint8)]
    write_video(tmp_path / name, frames, codec=codec, pixels=pixels, container_options={"update": "1"})
    assert shown(tmp_path / name).mean() == pytest.approx(grey, abs=1.5)


@pytest.mark.parametrize(
    ("matrix", "height", "codes"),
    [
        (2, 64, (100, 99, 191)),
        (2, 720, (90, 106, 191)),
        (3, 64, (100, 99, 191)),
        (8, 64, (93, 102, 198)),
        (10, 64, (97, 103, 191)),
        (12, 64, (97, 103, 191)),
    ],
)
def test_untagged_and_rare_matrices_give_the_same_orange(tmp_path, matrix, height, codes):
    with av.open(tmp_path / "a.mkv", "w") as file:
        stream = file.add_stream("libx264", 25, {"qp": "0"})
        stream.cctx.width, stream.cctx.height, stream.cctx.pix_fmt, stream.cctx.colorspace = (
            64,
            height,
            "yuv444p",
            matrix,
        )
        frame = av.VideoFrame.from_ndarray(np.uint8(codes)[:, None, None] * np.ones((height, 64), np.uint8), "yuv444p")
        file.mux([*stream.encode(frame), *stream.encode()])
    assert shown(tmp_path / "a.mkv")[8, 8].tolist() == pytest.approx([200, 60, 40], abs=3)


@pytest.mark.parametrize(("size", "aspect"), [((240, 180), 1), ((320, 180), Fraction(3, 4))])
def test_a_picture_that_changes_its_shape_is_fitted_and_not_stretched(tmp_path, size, aspect):
    def part(name, size, aspect, first):
        frames, prepare = (
            [np.full((*size[::-1], 3), 200, np.uint8)] * 6,
            lambda s: setattr(s.cctx, "sample_aspect_ratio", aspect),
        )
        return write_video(tmp_path / name, frames, stamps=range(first, first + 6), prepare=prepare).read_bytes()

    (tmp_path / "a.ts").write_bytes(part("1.ts", (320, 180), 1, 10) + part("2.ts", size, aspect, 16))
    with FrameReader(tmp_path / "a.ts", played(tmp_path / "a.ts").index) as reader:
        widths = [(reader.picture(n, Developer(), (320, 180))[90, :, 0] > 100).sum() for n in range(12)]
    assert widths == [320] * 6 + [240] * 6
