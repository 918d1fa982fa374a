"""Finds pretrained weights on this machine, and downloads them the one time that they aren't."""

import io
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from ave_models.errors import WeightsUnavailableError

DownloadProgress = Callable[[int, int], None]
"""Called with the bytes received and the bytes expected."""


class Pretrained(NamedTuple):
    repository: str
    revision: str
    megabytes: int


DINOV2_SMALL = Pretrained("facebook/dinov2-small", "ed25f3a31f01632728cabb09d1542f84ab7b0056", 88)


def fetch(model: Pretrained, progress: DownloadProgress | None = None) -> Path:
    """The model's safetensors file. The network is only touched if the file isn't cached."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # Read when the hub's client is imported.
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from tqdm import tqdm

    cached = try_to_load_from_cache(model.repository, "model.safetensors", revision=model.revision)
    if isinstance(cached, str):
        return Path(cached)

    class Reporter(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            options.pop("name", None)
            super().__init__(*args, **{**options, "disable": False, "file": io.StringIO()})

        def display(self, *_: Any, **__: Any) -> None:
            if progress:
                progress(int(self.n), int(self.total or model.megabytes * 1e6))

    try:
        return Path(
            hf_hub_download(
                model.repository, "model.safetensors", revision=model.revision, token=False, tqdm_class=Reporter
            )
        )
    except Exception as error:  # The client lets errors of several HTTP libraries through.
        raise WeightsUnavailableError(
            f"The picture model ({model.repository}, {model.megabytes} MB) is not on this machine and could not be "
            f"downloaded from huggingface.co ({type(error).__name__})."
        ) from error
