import hashlib
import os
import shutil
import subprocess
import sys

import pytest
from huggingface_hub import constants

from ave_desktop.core.errors import CancelledError
from ave_desktop.services.doctor import models as doctor
from ave_desktop.services.model_folders import install_models
from ave_models import pretrained
from ave_models.errors import WeightsUnavailableError
from ave_models.pretrained import DINOV2_SMALL, File, Pretrained, fetch

CONTENTS = {"config.json": b"{}", "model.safetensors": bytes(range(256)) * 40}
FILES = tuple(File(name, len(content), hashlib.sha256(content).hexdigest()) for name, content in CONTENTS.items())
EYES, EARS = (Pretrained(f"{name} model", f"maker/{name}", "a" * 40, FILES) for name in ("picture", "speech"))


@pytest.fixture
def suite(tmp_path, monkeypatch, ave):
    """The cache of a machine that has no network. tmp_path/drive was filled on another."""
    monkeypatch.setattr(pretrained, "FOR_EDITING", (EYES, EARS))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "office"))
    for model in (EYES, EARS):
        model.folder_in(tmp_path / "office").mkdir(parents=True)
        for name, content in CONTENTS.items():
            (tmp_path / name).write_bytes(content)
            (model.folder_in(tmp_path / "office") / name).symlink_to(tmp_path / name)
    assert ave("models", "fetch", tmp_path / "drive")["models"] == ["maker/picture", "maker/speech"]
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "suite"))
    return tmp_path / "suite"


def test_a_folder_of_plain_files_supplies_a_machine_with_no_network(suite, tmp_path, ave):
    assert not any(path.is_symlink() for path in (tmp_path / "drive").rglob("*"))
    assert "could not be downloaded" in ave("models", "fetch", status=1)
    assert [finding.health for finding in doctor.check()] == ["ok", "note", "note"]
    assert ave("models", "install", tmp_path / "drive")["folder"] == str(suite)
    shutil.rmtree(tmp_path / "drive")
    assert fetch(EARS).read_bytes() == CONTENTS["model.safetensors"]
    assert [finding.health for finding in doctor.check()] == ["ok"] * 3
    assert not (tmp_path / "library").exists()


@pytest.mark.parametrize(
    "left", [CONTENTS["model.safetensors"][:-1], bytes(FILES[1].size), None], ids=["cut", "zeros", "gone"]
)
def test_a_bad_copy_is_named_and_never_installed_and_fetching_again_mends_it(suite, tmp_path, ave, monkeypatch, left):
    weights = EYES.folder_in(tmp_path / "drive") / "model.safetensors"
    weights.write_bytes(left) if left else weights.unlink()
    assert "the picture model is missing, cut short or damaged" in ave(
        "models", "install", tmp_path / "drive", status=1
    )
    assert not any(EYES.folder_in(suite).glob("model*")) and fetch(EARS).is_file()
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "office"))
    ave("models", "fetch", tmp_path / "drive")
    assert weights.read_bytes() == CONTENTS["model.safetensors"]


def test_weights_that_were_cut_short_on_this_machine_are_not_used(suite, tmp_path, ave):
    ave("models", "install", tmp_path / "drive")
    os.truncate(fetch(EYES), 100)
    with pytest.raises(WeightsUnavailableError, match="incomplete"):
        fetch(EYES)
    assert [finding.health for finding in doctor.check()] == ["ok", "fault", "ok"]
    ave("models", "install", tmp_path / "drive")
    assert fetch(EYES).read_bytes() == CONTENTS["model.safetensors"]


def test_a_wrong_folder_is_refused_and_a_stopped_copy_leaves_nothing(suite, tmp_path, ave):
    def stop(progress):
        if progress.share:
            raise CancelledError

    for wrong in (tmp_path, tmp_path / "absent", tmp_path / "config.json"):
        assert "holds none" in ave("models", "install", wrong, status=1)
    with pytest.raises(CancelledError):
        install_models(tmp_path / "drive", stop)
    assert not any(path.is_file() for path in suite.rglob("*"))


def test_the_real_weights_are_found_on_a_drive_without_a_socket_or_the_hub_client(tmp_path, monkeypatch, ave):
    monkeypatch.setattr(pretrained, "FOR_EDITING", (DINOV2_SMALL,))
    ave("models", "fetch", tmp_path)
    script = "import sys, ave_models.pretrained as p; print(p.fetch(p.DINOV2_SMALL)); print(*sys.modules)"
    variables = os.environ | {"HF_HUB_CACHE": str(tmp_path)}
    path, loaded = subprocess.check_output([sys.executable, "-c", script], env=variables, text=True).splitlines()
    assert path == str(DINOV2_SMALL.folder_in(tmp_path) / "model.safetensors")
    assert not {"socket", "torch", "tqdm", "huggingface_hub.file_download"} & set(loaded.split())


def test_the_hub_client_sends_no_telemetry_whichever_module_loads_it():
    script = (
        "import ave_models.errors; from huggingface_hub import constants; print(constants.HF_HUB_DISABLE_TELEMETRY)"
    )
    variables = os.environ | {"HF_HUB_DISABLE_TELEMETRY": "0"}
    assert subprocess.check_output([sys.executable, "-c", script], env=variables, text=True) == "True\n"
