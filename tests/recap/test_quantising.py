import pytest
import torch

from gaoneng.recap.quantising import Quantised, quickened


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)
    with torch.inference_mode():
        yield


def test_a_huge_input_does_not_drown_the_rest():
    model = torch.nn.Sequential(torch.nn.Linear(256, 128))
    model[0].weight[:, 7] = 0
    inputs = torch.randn(2, 20, 256)
    inputs[..., 7] = 30
    inputs[0, 0] *= 100
    exact = model(inputs)
    errors = (quickened(model)(inputs) - exact).norm(dim=-1) / exact.norm(dim=-1)
    assert errors.max() < 0.04


def test_layers_that_cannot_be_rotated_or_are_in_16_bits_are_left():
    layers = torch.nn.Linear(100, 8), torch.nn.Linear(64, 8, dtype=torch.bfloat16)
    assert tuple(quickened(torch.nn.Sequential(*layers))) == layers


@pytest.mark.parametrize("missing", [False, True])
def test_a_model_is_quantised_only_where_pytorch_can(monkeypatch, missing):
    if missing:
        monkeypatch.delattr(torch, "quantize_per_channel")
    model = quickened(torch.nn.Sequential(torch.nn.Linear(64, 8)))
    x86 = "fbgemm" in torch.backends.quantized.supported_engines
    assert isinstance(model[0], Quantised) == (x86 and not missing)
    assert model(torch.zeros(1, 64)).isfinite().all()
