"""One training step: precision, gradient clipping, the optimisers and their schedule."""

import torch
from torch import Tensor, nn

from prufer.models.settings import Settings

_SGD_DECAY = 0.99  # an epoch, as in the paper
_WARM_UP = 0.03  # of all steps


class Optimizer:
    def __init__(self, network: nn.Module, settings: Settings, device: torch.device) -> None:
        self.parameters = dict(network.named_parameters())
        self.settings, self.device = settings, device
        self.parts = _optimizers(self.parameters, settings)
        self.half = _half_precision(device) if settings.mixed_precision else None
        self.scaler = torch.amp.GradScaler(device.type, enabled=self.half is torch.float16)

    def precision(self) -> torch.autocast:
        """Give the context in which to compute the loss."""
        return torch.autocast(self.device.type, self.half, enabled=self.half is not None)

    def step(self, loss: Tensor, epochs: float) -> None:
        """Descend from ``loss``, at the rate due after ``epochs``."""
        if self.settings.optimizer == "sgd":
            factor = _SGD_DECAY ** int(epochs)
        else:
            done = epochs / self.settings.epochs
            factor = min(0.1 + done / _WARM_UP, 1, 2 * (1 - done))
        torch.autograd.backward(self.scaler.scale(loss))
        for part in self.parts:
            part.param_groups[0]["lr"] = factor * self.settings.learning_rate
            self.scaler.unscale_(part)
        nn.utils.clip_grad_norm_(self.parameters.values(), self.settings.clip)
        for part in self.parts:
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
        """Undo ``state``."""
        states = [{**part.state_dict(), "state": {}} for part in self.parts]
        for key, moment in tensors.items():
            part, parameter, name = key.split(".")
            states[int(part)]["state"].setdefault(int(parameter), {})[name] = moment
        for optimizer, state in zip(self.parts, states, strict=True):
            optimizer.load_state_dict(state)


def _optimizers(named: dict[str, nn.Parameter], settings: Settings) -> list[torch.optim.Optimizer]:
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
    return [
        torch.optim.Muon(hidden.values(), weight_decay=decay, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(rest, betas=(0.9, 0.98), weight_decay=decay, fused=True),
    ]


def _half_precision(device: torch.device) -> torch.dtype | None:
    if device.type == "cuda":
        return torch.float16  # which every GPU has, and autocast gives cuDNN's GRU
    if device.type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16"):
        return torch.bfloat16
    return None
