"""Where a model runs."""

import torch

from crossgloss.core.errors import InputError


def find_device(name: str) -> torch.device:
    """Resolve a name. `auto` is the machine's accelerator, if it has one."""
    accelerator = torch.accelerator.current_accelerator()
    present = accelerator if torch.accelerator.is_available() else None
    if name == "auto":
        return present or torch.device("cpu")
    try:
        device = torch.device(name)
    except RuntimeError as error:
        raise InputError(f"`device` is {name!r}; give cpu, cuda, cuda:N, mps or auto.") from error
    if device.type != "cpu" and (
        present is None
        or present.type != device.type
        or (device.index or 0) >= torch.accelerator.device_count()
    ):
        raise InputError(f"PyTorch finds no device {name!r} here; give `device='cpu'`.")
    return device
