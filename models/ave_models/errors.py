"""What can go wrong when a model is loaded."""


class ModelError(Exception):
    """The message tells the user what happened and what to do."""


class WeightsUnavailableError(ModelError):
    """Pretrained weights are not on this machine and could not be downloaded."""


class DeviceUnavailableError(ModelError):
    """The device that was asked for is not present."""
