"""What the services that load a pretrained model share."""

from pathlib import Path
from typing import TYPE_CHECKING

from ave_desktop.core.errors import AveError
from ave_desktop.core.progress import Progress, Report
from ave_models.errors import DeviceUnavailableError
from ave_models.pretrained import Pretrained, fetch

if TYPE_CHECKING:
    from ave_models.search.loading import Device


def describe_download(model: Pretrained, received: int, expected: int) -> str:
    return f"Downloading the {model.title}, once: {received / 1e6:,.0f} of {expected / 1e6:,.0f} MB"


def fetch_reporting(model: Pretrained, report: Report) -> Path:
    """Raises WeightsUnavailableError."""

    def downloaded(received: int, expected: int) -> None:
        report(Progress(describe_download(model, received, expected), received / expected))

    weights = fetch(model, downloaded)
    report(Progress(f"Loading the {model.title}"))
    return weights


def device_for(wanted: str) -> "Device":
    from ave_models.device import choose_device

    try:
        return choose_device(wanted)
    except DeviceUnavailableError as error:
        raise AveError(str(error)) from error
