import numpy as np
import pytest
import torch

from ave_models.device import has_onednn
from ave_models.picture.encoder import PictureEncoder, quickest_precision
from ave_models.picture.tags import tag_pictures
from ave_models.pretrained import DINOV2_SMALL, fetch
from ave_models.runner import Runner
from samples import picture

CPU, GPU = torch.device("cpu"), torch.device("cuda")
PICTURES = [picture(name) for name in ("astronaut.png", "coffee.png", "chelsea.png", "rocket.jpg")]


def contents(features):
    return np.array([each.content for each in features], np.float32)


@pytest.fixture(scope="module")
def exact():
    return contents(PictureEncoder(fetch(DINOV2_SMALL), CPU, torch.float32).encode(PICTURES))


@pytest.mark.parametrize("precision", [torch.int8, torch.bfloat16, torch.float16])
def test_every_precision_gives_the_tags_of_full_precision(exact, precision, monkeypatch):
    if precision == torch.int8 and not has_onednn(CPU):
        pytest.skip("Only x86 processors run in integers.")
    if precision != torch.int8 and precision != quickest_precision(CPU):  # Plain layers, as a GPU has.
        monkeypatch.setattr("ave_models.picture.layers.has_onednn", lambda _: False)
    quick = contents(PictureEncoder(fetch(DINOV2_SMALL), CPU, precision).encode(PICTURES))
    assert np.linalg.norm(quick - exact) < 0.1 * np.linalg.norm(exact)
    for tags, expected in zip(tag_pictures(quick), tag_pictures(exact), strict=True):
        for name, odds in expected.items():
            assert tags[name] == pytest.approx(odds, abs=0.15)


def small_gpu(room, error):
    """A runner on a GPU with memory for `room` pictures at once; below 0, not even for the network itself.

    The real encoder answers for both devices.
    """
    tried, encoder = [], PictureEncoder(fetch(DINOV2_SMALL), CPU, torch.float32)

    def load(device):
        def encode(pictures):
            if device == GPU:
                tried.append(len(pictures))
                if len(pictures) > room:
                    raise error
            return encoder.encode(pictures)

        if device == GPU and room < 0:
            raise error
        return encode

    return Runner(load, GPU, gpu_batch=4), tried


@pytest.mark.parametrize(
    ("room", "error", "batches", "ends_on_cpu"),
    [
        (4, None, [4], False),
        (3, torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 20 MiB"), [4, 2, 2], False),
        (0, RuntimeError("MPS backend out of memory"), [4, 2, 1], True),
        (
            1,
            RuntimeError("cuDNN error: CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED"),
            [4, 2, 1, 1, 1, 1],
            False,
        ),
        (-1, RuntimeError("CUDA error: CUBLAS_STATUS_ALLOC_FAILED"), [], True),
    ],
)
def test_a_full_gpu_takes_smaller_batches_and_then_gives_way(exact, room, error, batches, ends_on_cpu):
    runner, tried = small_gpu(room, error)
    np.testing.assert_allclose(contents(runner.each(lambda encode, some: encode(some), PICTURES)), exact, atol=0.02)
    assert (tried, runner.on_cpu) == (batches, ends_on_cpu)


def test_another_fault_of_the_gpu_is_not_hidden():
    runner, _ = small_gpu(0, RuntimeError("no kernel image is available"))
    with pytest.raises(RuntimeError, match="no kernel"):
        runner.each(lambda encode, some: encode(some), PICTURES)
