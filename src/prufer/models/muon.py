"""The Muon optimiser of Jordan et al. (2024), in a number format of the caller's choice.

`torch.optim.Muon` always computes in bfloat16. Most CPUs have to emulate that, and the optimiser
then takes longer than the network. Apart from the format, the updates here are the same as that
class gives with ``adjust_lr_fn="match_rms_adamw"``.
"""

from collections import defaultdict
from collections.abc import Iterable

import torch
from torch import Tensor, nn

_MOMENTUM = 0.95
_QUINTIC = 3.4445, -4.7750, 2.0315
_ITERATIONS = 5


class Muon(torch.optim.Optimizer):
    """Moves each matrix along its momentum, after bringing all its singular values near to 1."""

    def __init__(
        self, matrices: Iterable[nn.Parameter], *, weight_decay: float, dtype: torch.dtype
    ) -> None:
        super().__init__(matrices, {"lr": 0.0, "weight_decay": weight_decay})
        self.dtype = dtype

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        [group] = self.param_groups
        by_shape = defaultdict(list)
        for matrix in group["params"]:
            if matrix.grad is not None:
                by_shape[matrix.shape].append(matrix)
        for shape, matrices in by_shape.items():
            directions = torch.stack([self._direction(matrix) for matrix in matrices])
            # This factor makes an update about as large as AdamW's, so one rate serves both.
            rate = group["lr"] * 0.2 * max(shape) ** 0.5
            for matrix, update in zip(matrices, _orthogonal(directions, self.dtype), strict=True):
                matrix.mul_(1 - group["lr"] * group["weight_decay"]).add_(update, alpha=-rate)

    def _direction(self, matrix: Tensor) -> Tensor:
        """Update the matrix's momentum, and give Nesterov's direction."""
        assert matrix.grad is not None
        state = self.state[matrix]
        if not state:
            state["momentum_buffer"] = torch.zeros_like(matrix)
        momentum = state["momentum_buffer"].lerp_(matrix.grad, 1 - _MOMENTUM)
        return matrix.grad.lerp(momentum, _MOMENTUM)


def _orthogonal(matrices: Tensor, dtype: torch.dtype) -> Tensor:
    """Bring the singular values of a stack of matrices near to 1, by Newton-Schulz iteration."""
    if matrices.size(1) > matrices.size(2):
        return _orthogonal(matrices.mT, dtype).mT  # the smaller Gram matrix is the cheaper one
    norms = torch.linalg.matrix_norm(matrices, keepdim=True).clamp(min=1e-7)
    result: Tensor = (matrices / norms).to(dtype).contiguous()
    linear, cubic, quintic = _QUINTIC
    for _ in range(_ITERATIONS):
        gram = result @ result.mT
        polynomial = torch.baddbmm(gram, gram, gram, beta=cubic, alpha=quintic)
        result = torch.baddbmm(result, polynomial, result, beta=linear)
    return result
