import pytest
import torch

from ave_models.device import choose_device, choose_precision


@pytest.mark.parametrize(("cuda", "mps", "chosen"), [(True, True, "cuda"), (False, True, "mps"), (False, False, "cpu")])
def test_a_gpu_is_used_where_there_is_one_unless_the_cpu_is_asked_for(monkeypatch, cuda, mps, chosen):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
    assert (choose_device().type, choose_device("cpu").type) == (chosen, "cpu")
    assert (choose_precision(choose_device()) == torch.float16) == (chosen != "cpu")
