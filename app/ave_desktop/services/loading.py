"""What the services that load a pretrained model share."""

from pathlib import Path
from typing import TYPE_CHECKING

from ave_desktop.core.errors import AveError
from ave_desktop.core.progress import Progress, Report
from ave_models.errors import DeviceUnavailableError
from ave_models.pretrained import DownloadProgress, Pretrained, fetch
lazy from ave_models.device import choose_device

if TYPE_CHECKING:
    from ave_models.search.loading import Device


def describe_download(model: Pretrained, received: int, expected: int) -> str:
    return f"Downloading the {model.title}, once: {received / 1e6:,.0f} of {expected / 1e6:,.0f} MB"


def download_reporter(model: Pretrained, report: Report) -> DownloadProgress:
    return lambda received, expected: report(
        Progress(describe_download(model, received, expected), received / expected)
    )


def fetch_reporting(model: Pretrained, report: Report) -> Path:
    """Raises WeightsUnavailableError."""
    weights = fetch(model, download_reporter(model, report))
    report(Progress(f"Loading the {model.title}"))
    return weights


def device_for(wanted: str) -> Device:
    try:
        return choose_device(wanted)
    except DeviceUnavailableError as error:
        raise AveError(str(error)) from error
