"""Loads a pretrained network through transformers, from files that are already here."""

from pathlib import Path
from typing import Any

import torch
import transformers

from ave_models.device import choose_precision

Device = torch.device


def load_network(architecture: str, weights: Path, device: torch.device) -> Any:
    transformers.logging.set_verbosity_error()  # Or it lists the other half of SigLIP as unexpected.
    transformers.logging.disable_progress_bar()
    kind = getattr(transformers, architecture)
    return kind.from_pretrained(weights.parent, local_files_only=True, dtype=choose_precision(device)).to(device)
