"""Linear layers in 8-bit integers, which a CPU with VNNI multiplies four times as fast."""

import os

import numpy as np
import torch
from torch import Tensor, nn

from crossgloss.kernels.quantizing import OUTLIER, quantize, restore

_USUAL_ROWS = 256


def has_fast_int8(device: torch.device) -> bool:
    """Tell a CPU with VNNI. Without it, oneDNN's sums of bytes overflow 16 bits."""
    allowed = not os.environ.get("CROSSGLOSS_FLOAT32")
    return allowed and device.type == "cpu" and bool(torch.cpu._is_vnni_supported())


class PackedRows:
    """A matrix rounded to bytes row by row, and laid out for oneDNN. `sums` are its rows'."""

    def __init__(self, matrix: Tensor) -> None:
        self._steps = matrix.abs().amax(dim=1).clamp(min=1e-20) / 127
        levels = (matrix / self._steps[:, None]).round_()
        self.sums = (levels.sum(dim=1) * self._steps).numpy()
        shape = [_USUAL_ROWS, matrix.shape[1]]
        self._packed = torch.ops.onednn.qlinear_prepack(levels.to(torch.int8).contiguous(), shape)
        self._zeros = torch.zeros(len(matrix), dtype=torch.long)

    def times(self, levels: Tensor, step: float = 1.0, zero: int = 0) -> Tensor:
        """Multiply `(levels - zero) * step` by the matrix's transpose."""
        matrix = self._packed, self._steps, self._zeros
        products: Tensor = torch.ops.onednn.qlinear_pointwise(
            levels, step, zero, *matrix, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return products


class Int8Linear(nn.Module):
    """Stands in for a linear layer, for inference only. A row's result depends on it alone."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self._rounded = PackedRows(layer.weight.detach())
        # Stored by input, as outliers read it. The layer keeps a view, so nothing is held twice.
        exact = layer.weight.detach().T.contiguous()
        self._exact, self._bias = exact.numpy(), layer.bias.detach().numpy()
        layer.weight.data = exact.T

    def forward(self, inputs: Tensor) -> Tensor:
        """Apply the layer to the last axis."""
        rows = inputs.reshape(-1, inputs.shape[-1]).contiguous().numpy()
        levels, grids = np.empty(rows.shape, np.uint8), np.empty((len(rows), 2), np.float32)
        outliers = np.empty((len(rows), rows.shape[1] // OUTLIER**2 + 2), np.int32)
        quantize(rows, levels, grids, outliers)
        products = self._rounded.times(torch.from_numpy(levels))
        restore(
            products.numpy(), grids, self._rounded.sums, self._bias, rows, outliers, self._exact
        )
        return products.view(*inputs.shape[:-1], -1)


def quantise(module: nn.Module) -> None:
    """Replace every linear layer inside `module` that has a bias."""
    for name, child in module.named_children():
        if isinstance(child, nn.Linear) and child.bias is not None:
            setattr(module, name, Int8Linear(child))
        else:
            quantise(child)
