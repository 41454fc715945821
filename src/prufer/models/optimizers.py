"""One training step: precision, gradient clipping, the optimisers and their schedule."""

import torch
from torch import Tensor, nn

from prufer.models.devices import half_precision, has_bfloat16
from prufer.models.muon import Muon
from prufer.models.settings import Settings

_SGD_DECAY, _SGD_EPOCHS = 0.99, 60  # the paper's decay for each epoch, and its number of epochs
_WARM_UP = 0.03  # the share of training in which the rate rises


def rate_factor(settings: Settings, done: float) -> float:
    """Give the learning rate's factor when the share ``done`` of the budget is used."""
    if settings.optimizer == "sgd":
        # The small addend keeps rounding from delaying the decay at an epoch's first step.
        return _SGD_DECAY ** int(done * (settings.epochs or _SGD_EPOCHS) + 1e-9)
    return min(0.1 + done / _WARM_UP, 1, 2 * (1 - done))


class Optimizer:
    """All of a network's optimisers, which take their steps together."""

    def __init__(self, network: nn.Module, settings: Settings, device: torch.device) -> None:
        self.parameters = dict(network.named_parameters())
        self.settings, self.device = settings, device
        self.parts = _optimizers(self.parameters, settings, device)
        self.half = half_precision(device) if settings.mixed_precision else None
        self.scaler = torch.amp.GradScaler(device.type, enabled=self.half is torch.float16)

    def precision(self) -> torch.autocast:
        """Give the context in which to compute the loss."""
        return torch.autocast(self.device.type, self.half, enabled=self.half is not None)

    def step(self, loss: Tensor, done: float) -> None:
        """Descend from ``loss``, at the rate that is due at the share ``done`` of the budget."""
        rate = rate_factor(self.settings, done) * self.settings.learning_rate
        torch.autograd.backward(self.scaler.scale(loss))
        for part in self.parts:
            part.param_groups[0]["lr"] = rate
            self.scaler.unscale_(part)
        norm = nn.utils.clip_grad_norm_(self.parameters.values(), self.settings.clip)
        # The scaler would skip only the optimiser whose gradients overflowed, but clipping has
        # just spread that overflow to the others. So all of them skip, and the scale is lowered.
        overflowed = self.scaler.is_enabled() and not norm.isfinite()
        for part in self.parts:
            if not overflowed:
                self.scaler.step(part)
            part.zero_grad()
        self.scaler.update()

    def state(self) -> dict[str, Tensor]:
        """Give the optimisers' moments as flat, named tensors."""
        return {
            f"{part}.{parameter}.{name}": moment
            for part, optimizer in enumerate(self.parts)
            for parameter, moments in optimizer.state_dict()["state"].items()
            for name, moment in moments.items()
        }

    def restore(self, tensors: dict[str, Tensor]) -> None:
        """Take back the moments that `state` gave."""
        states = [{**part.state_dict(), "state": {}} for part in self.parts]
        for key, moment in tensors.items():
            part, parameter, name = key.split(".")
            states[int(part)]["state"].setdefault(int(parameter), {})[name] = moment
        for optimizer, state in zip(self.parts, states, strict=True):
            optimizer.load_state_dict(state)


def _optimizers(
    named: dict[str, nn.Parameter], settings: Settings, device: torch.device
) -> list[torch.optim.Optimizer]:
    decay = settings.weight_decay
    if settings.optimizer == "sgd":
        return [torch.optim.SGD(named.values(), weight_decay=decay)]
    if settings.optimizer == "adamw":
        return [
            torch.optim.AdamW(named.values(), betas=(0.9, 0.98), weight_decay=decay, fused=True)
        ]
    # Muon is for the hidden matrices; tables of words and vectors are left to AdamW.
    hidden = {
        name: parameter
        for name, parameter in named.items()
        if parameter.ndim == 2 and "embedding" not in name and "output" not in name
    }
    rest = [parameter for name, parameter in named.items() if name not in hidden]
    dtype = torch.bfloat16 if has_bfloat16(device) else torch.float32
    return [
        Muon(hidden.values(), weight_decay=decay, dtype=dtype),
        torch.optim.AdamW(rest, betas=(0.9, 0.98), weight_decay=decay, fused=True),
    ]
