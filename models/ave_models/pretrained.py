"""Finds pretrained weights on this machine, and downloads them the one time that they aren't."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

lazy from huggingface_hub import constants, hf_hub_url

from ave_models.errors import WeightsUnavailableError
lazy from ave_models.download import download

DownloadProgress = Callable[[int, int], None]
"""Called with the bytes received and the bytes expected. Whatever it raises stops the download, and is passed on."""


class File(NamedTuple):
    name: str
    size: int
    sha256: str

    def is_whole(self, folder: Path, *, read: bool = False) -> bool:
        """By its size, which tells a copy that was cut short; with `read`, by every byte."""
        try:
            with (folder / self.name).open("rb") as file:
                return os.fstat(file.fileno()).st_size == self.size and (
                    not read or hashlib.file_digest(file, "sha256").hexdigest() == self.sha256
                )
        except OSError:
            return False


class Pretrained(NamedTuple):
    title: str
    repository: str
    revision: str
    files: tuple[File, ...]
    """The weights come last."""

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)

    def folder_in(self, cache: Path) -> Path:
        """Where the hub's client keeps its files."""
        return cache / f"models--{self.repository.replace('/', '--')}" / "snapshots" / self.revision


DINOV2_SMALL = Pretrained(
    "picture model",
    "facebook/dinov2-small",
    "ed25f3a31f01632728cabb09d1542f84ab7b0056",
    (File("model.safetensors", 88_249_960, "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1"),),
)
SIGLIP2_BASE = Pretrained(
    "picture search model",
    "google/siglip2-base-patch16-224",
    "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2",
    (
        File("config.json", 253, "fe8b5fe6d5734360678fd71c11c21e1ea3364bd8598d34295d9206335973ffd7"),
        File("tokenizer.json", 34_363_039, "cb9140fae3ac5122c972d37adf83e1248471a38147ad76f8215c8872c6fd8322"),
        File("model.safetensors", 1_500_800_904, "612923381c76ec5a9bed335d1c48827e3f2e506ac31b044b63b2031fadee6a0b"),
    ),
)
WHISPER_SMALL = Pretrained(
    "speech model",
    "openai/whisper-small",
    "973afd24965f72e36ca33b3055d56a652f456b4d",
    (
        File("config.json", 1967, "e6a2b489da1b5aed65a8eb8d1e7466fa867ad5643a8bc138ba708bd56b2875c4"),
        File("generation_config.json", 3868, "71565b8ef50d0bf7a1193ed4bbed195b94e70c18894d81bba2f1233dcec3ab53"),
        File("tokenizer.json", 2_480_466, "27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566"),
        File("model.safetensors", 966_995_080, "1d7734884874f1a1513ed9aa760a4f8e97aaa02fd6d93a3a85d27b2ae9ca596b"),
    ),
)
FOR_EDITING = (DINOV2_SMALL, SIGLIP2_BASE, WHISPER_SMALL)
"""All that an editor's machine needs. Benchmarks fetch their own."""


def cache() -> Path:
    """This machine's folder of models."""
    return Path(constants.HF_HUB_CACHE)


def fetch(model: Pretrained, progress: DownloadProgress | None = None, *, read: bool = False) -> Path:
    """The model's weights, with its other files beside them. Only what isn't whole in the cache needs the network."""
    folder, earlier = model.folder_in(cache()), 0
    for file in model.files:
        if not file.is_whole(folder, read=read):
            _download(model, file, earlier, progress or (lambda *_: None))
        earlier += file.size
    return folder / model.files[-1].name


def _download(model: Pretrained, file: File, earlier: int, progress: DownloadProgress) -> None:
    path = model.folder_in(cache()) / file.name
    url = hf_hub_url(model.repository, file.name, revision=model.revision)
    failure = download(url, path, file.size, file.sha256, lambda received: progress(earlier + received, model.size))
    if failure:
        raise WeightsUnavailableError(
            f"The {model.title} ({model.repository}, {model.size / 1e6:,.0f} MB) is "
            f"{'incomplete' if os.path.lexists(path) else 'not'} on this machine and could not be downloaded from "
            f"huggingface.co ({failure}). `ave-desktop models --help` tells how to bring it on a drive."
        )
