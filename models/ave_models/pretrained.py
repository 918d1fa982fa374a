"""Finds pretrained weights on this machine, and downloads them the one time that they aren't."""

import io
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from ave_models.errors import WeightsUnavailableError

os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # Read when the hub's client is imported.

WEIGHTS = "model.safetensors"

DownloadProgress = Callable[[int, int], None]
"""Called with the bytes received and the bytes expected. Whatever it raises stops the download, and is passed on."""


class Pretrained(NamedTuple):
    title: str
    repository: str
    revision: str
    megabytes: int
    companions: tuple[str, ...] = ()
    """The files that are needed beside the weights."""


DINOV2_SMALL = Pretrained("picture model", "facebook/dinov2-small", "ed25f3a31f01632728cabb09d1542f84ab7b0056", 88)
SIGLIP2_BASE = Pretrained(
    "picture search model",
    "google/siglip2-base-patch16-224",
    "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2",
    1535,
    ("config.json", "tokenizer.json"),
)
WHISPER_SMALL = Pretrained(
    "speech model",
    "openai/whisper-small",
    "973afd24965f72e36ca33b3055d56a652f456b4d",
    969,
    ("config.json", "generation_config.json", "tokenizer.json"),
)


def fetch(model: Pretrained, progress: DownloadProgress | None = None) -> Path:
    """The model's safetensors file, with its companions beside it. Only what isn't cached needs the network."""
    from huggingface_hub import try_to_load_from_cache

    earlier = 0
    for name in (*model.companions, WEIGHTS):
        cached = try_to_load_from_cache(model.repository, name, revision=model.revision)
        path = Path(cached) if isinstance(cached, str) else _download(model, name, earlier, progress)
        earlier += path.stat().st_size
    return path


def _download(model: Pretrained, name: str, earlier: int, progress: DownloadProgress | None) -> Path:
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    stopped: list[Exception] = []

    class Reporter(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            options.pop("name", None)
            super().__init__(*args, **{**options, "disable": False, "file": io.StringIO()})

        def display(self, *_: Any, **__: Any) -> None:
            received = earlier + int(self.n)
            try:
                if progress and not stopped:
                    progress(received, max(model.megabytes * 10**6, received))
            except Exception as error:
                stopped.append(error)
                raise

    try:
        return Path(hf_hub_download(model.repository, name, revision=model.revision, token=False, tqdm_class=Reporter))
    except Exception as error:  # The client lets errors of several HTTP libraries through.
        if stopped:
            raise stopped[0] from None
        raise WeightsUnavailableError(
            f"The {model.title} ({model.repository}, {model.megabytes} MB) is not on this machine and could not be "
            f"downloaded from huggingface.co ({type(error).__name__})."
        ) from error
