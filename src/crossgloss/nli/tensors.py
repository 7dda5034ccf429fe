"""Where PyTorch meets the rest of the package."""

import torch
from torch import Tensor

from crossgloss.arrays import Doubles
from crossgloss.errors import InputError


def find_device(name: str) -> torch.device:
    """Resolve `--device`. `auto` is the machine's accelerator, if it has one."""
    accelerator = torch.accelerator.current_accelerator()
    present = accelerator if torch.accelerator.is_available() else None
    if name == "auto":
        return present or torch.device("cpu")
    try:
        device = torch.device(name)
    except RuntimeError as error:
        raise InputError(f"--device is {name!r}; give cpu, cuda, cuda:N, mps or auto.") from error
    if device.type != "cpu" and (
        present is None
        or present.type != device.type
        or (device.index or 0) >= torch.accelerator.device_count()
    ):
        raise InputError(f"PyTorch finds no device {name!r} here; give --device cpu.")
    return device


def doubles(tensor: Tensor) -> Doubles:
    """Bring a tensor out of its graph and off its device."""
    return tensor.detach().cpu().double().numpy()


def verdict_margin(logits: Tensor) -> Tensor:
    """Sum over a batch the largest logit minus the mean logit, which is what gradients explain.

    Unlike the probability, it does not flatten out when the model is sure.
    """
    return (logits.max(dim=1).values - logits.mean(dim=1)).sum()
