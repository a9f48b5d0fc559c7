"""Multiplying in 8 bits, which a processor does about twice as fast as in 32.

A transformer has a few inputs a hundred times the size of the rest, beside which the rest round to
nothing; under PyTorch's own quantisation BART then writes nonsense. So inputs and weights are both
rotated first, which evens out their sizes and leaves their product as it was (Ashkboos et al.,
"QuaRot", 2024).
"""

import warnings
from functools import reduce
from typing import Any

import torch

BLOCK = 64  # inputs rotated together
_HADAMARD = reduce(torch.kron, [torch.tensor([[1.0, 1.0], [1.0, -1.0]])] * 6) / BLOCK**0.5
# Without VNNI, an x86 processor overflows on inputs of 8 bits.
_SEVEN_BIT_INPUTS = True


class Quantised(torch.nn.Module):
    """A linear layer with a scale for each row of its weights and each token of its input."""

    weight = None  # T5 asks for it, to learn the type to give the inputs

    def __init__(self, layer: torch.nn.Linear) -> None:
        super().__init__()
        weight = _rotated(layer.weight.detach())
        steps = _largest(weight).flatten().double() / 127
        zeros = torch.zeros(len(steps), dtype=torch.long)
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # of deprecation
            rounded = torch.quantize_per_channel(weight, steps, zeros, 0, torch.qint8)
        self._packed = torch.ops.quantized.linear_prepack(rounded, None)
        self._bias = None if layer.bias is None else layer.bias.detach().clone()

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        inputs = _rotated(inputs)
        scales = _largest(inputs)
        outputs: torch.Tensor = torch.ops.quantized.linear_dynamic(
            inputs.div_(scales), self._packed, _SEVEN_BIT_INPUTS
        ).mul_(scales)
        return outputs if self._bias is None else outputs.add_(self._bias)


def quickest_type() -> torch.dtype:
    """16-bit weights where the processor multiplies them itself; elsewhere they are far slower."""
    has: dict[str, Any] = getattr(torch.cpu, "get_capabilities", dict)()
    return torch.bfloat16 if has.get("avx512_bf16") or has.get("amx_bf16") else torch.float32


def quickened(model: Any) -> Any:
    """The model, with its 32-bit layers quantised where PyTorch has fast kernels for that: x86."""
    # PyTorch means to drop these one day, and the model must then still run.
    engines = getattr(getattr(torch.backends, "quantized", None), "supported_engines", ())
    if "fbgemm" in engines and hasattr(torch, "quantize_per_channel"):
        quantise(model)
    return model


def quantise(model: torch.nn.Module) -> None:
    """Replace its linear layers, in place."""
    for name, child in model.named_children():
        if type(child) is not torch.nn.Linear:
            quantise(child)
        elif child.weight.dtype == torch.float32 and child.in_features % BLOCK == 0:
            setattr(model, name, Quantised(child))


def _rotated(rows: torch.Tensor) -> torch.Tensor:
    return torch.matmul(rows.reshape(-1, BLOCK), _HADAMARD).view(rows.shape)


def _largest(rows: torch.Tensor) -> torch.Tensor:
    return rows.abs().amax(dim=-1, keepdim=True).clamp(min=1e-12)
