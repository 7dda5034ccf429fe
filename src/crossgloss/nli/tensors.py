"""Where PyTorch meets the rest of the package."""

from torch import Tensor

from crossgloss.core.arrays import Doubles


def doubles(tensor: Tensor) -> Doubles:
    """Bring a tensor out of its graph and off its device."""
    return tensor.detach().cpu().double().numpy()


def verdict_margin(logits: Tensor) -> Tensor:
    """Sum over a batch the largest logit minus the mean logit, which is what gradients explain.

    Unlike the probability, it does not flatten out when the model is sure.
    """
    return (logits.max(dim=1).values - logits.mean(dim=1)).sum()
