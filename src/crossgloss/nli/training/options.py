"""Refuse the options of a training run that cannot work, before any file is read."""

from crossgloss.errors import InputError, flag, require_choice, require_range
from crossgloss.nli.folders import ARCHITECTURES

RANGES = {
    "epochs": (1, 1000),
    "rate": (1e-8, 10),
    "batch_size": (1, 8192),
    "hidden": (1, 4096),
    "seed": (0, 2**63 - 1),
}


def require_kind(
    has_vectors: bool,
    architecture: str | None,
    model: object,
    labels: object,
    tagger: bool,
    shapes_a_network: bool,
) -> None:
    """Refuse a mix of the options for a new network and those for a hub model's tagger."""
    if has_vectors == (model is not None):
        raise InputError("give --vectors to train a new model, or --model HUB --tagger; not both.")
    if model is not None and (not tagger or architecture or shapes_a_network):
        raise InputError(
            "a hub model stays frozen and only gains a tagger: give --tagger, and no "
            "--architecture, --mil or --hidden."
        )
    if model is None and labels is not None:
        raise InputError("--labels names a hub model's outputs; for a file's, give --gold-labels.")
    if architecture is not None:
        require_choice("--architecture", architecture, ARCHITECTURES)


def require_numbers(**numbers: float | None) -> None:
    """Refuse a value outside its option's range. None stands for the default."""
    for option, value in numbers.items():
        if value is not None:
            require_range(flag(option), value, *RANGES[option])
