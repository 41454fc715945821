import copy
import os
import subprocess
import sys

import pytest
import torch
from torch import nn

from prufer.models import Settings
from prufer.models.devices import own_random_state, seed_device
from prufer.models.muon import Muon
from prufer.models.optimizers import Optimizer, rate_factor

CPU = torch.device("cpu")


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_muon_moves_as_pytorchs_does(dtype):
    random = torch.Generator().manual_seed(0)
    start = [torch.randn(shape, generator=random) for shape in [(8, 24), (24, 8), (8, 24), (9, 9)]]
    ours, theirs = ([nn.Parameter(matrix.clone()) for matrix in start] for _ in range(2))
    optimizers = [
        Muon(ours, weight_decay=0.1, dtype=dtype),
        torch.optim.Muon(theirs, weight_decay=0.1, adjust_lr_fn="match_rms_adamw"),
    ]
    for _ in range(4):
        for one, other in zip(ours, theirs, strict=True):
            one.grad = other.grad = torch.randn(one.shape, generator=random)
        for optimizer in optimizers:
            optimizer.param_groups[0]["lr"] = 0.1
            optimizer.step()
    for one, other, first in zip(ours, theirs, start, strict=True):
        assert (one - other).norm() < 0.05 * (other - first).norm()


def test_nothing_is_computed_in_bfloat16_where_it_would_be_emulated():
    code = (
        "import torch; from prufer.models import Settings, optimizers as o;"
        "found = o.Optimizer(torch.nn.Linear(4, 4), Settings(), torch.device('cpu'));"
        "print(found.half, found.parts[0].dtype)"
    )
    capped = os.environ | {"ONEDNN_MAX_CPU_ISA": "AVX2"}
    printed = subprocess.check_output([sys.executable, "-c", code], env=capped, text=True)
    assert printed == "None torch.float32\n"


@pytest.mark.parametrize("overflowing", ["weight", "bias"])  # Muon's, and AdamW's
def test_an_overflow_in_one_optimiser_skips_the_step_of_both(overflowing):
    network = nn.Linear(4, 4)
    before = copy.deepcopy(network.state_dict())
    optimizer = Optimizer(network, Settings(), CPU)
    optimizer.scaler = torch.amp.GradScaler("cpu", init_scale=8)
    spoil = getattr(network, overflowing).register_hook(lambda gradient: gradient * torch.nan)
    optimizer.step(network(torch.ones(4)).sum(), 0.5)
    torch.testing.assert_close(network.state_dict(), before, rtol=0, atol=0)
    assert optimizer.scaler.get_scale() == 4

    spoil.remove()
    optimizer.step(network(torch.ones(4)).sum(), 0.5)
    for name, weights in network.state_dict().items():
        assert weights.isfinite().all() and not weights.equal(before[name])


def test_the_schedules():
    shares = (0, 0.03, 0.5, 0.75, 1)
    assert [rate_factor(Settings(minutes=1), done) for done in shares] == [0.1, 1, 1, 0.5, 0]
    paper = Settings.of("paper", epochs=49)
    assert [rate_factor(paper, n / 49) for n in range(49)] == [0.99**n for n in range(49)]
    assert rate_factor(Settings.of("paper", minutes=1), 0.5) == 0.99**30


def test_seeding_on_a_cpu_touches_no_gpu_and_restores_the_callers_generator(monkeypatch):
    for name in ("device_count", "manual_seed_all", "get_rng_state"):
        monkeypatch.setattr(torch.cuda, name, lambda *_: pytest.fail("a GPU was touched"))
    before = torch.get_rng_state()
    with own_random_state(CPU):
        seed_device(CPU, 7)
        assert torch.rand(3).equal(torch.rand(3, generator=torch.Generator().manual_seed(7)))
    assert torch.get_rng_state().equal(before)
