"""Choosing a device, finding out which number formats it has, and seeding it alone."""

from contextlib import AbstractContextManager

import torch

from prufer.errors import OptionError


def choose_device(name: str | None) -> torch.device:
    """Give the named device, or else a GPU where there is one."""
    if name is None:
        name = str(torch.accelerator.current_accelerator(check_available=True) or "cpu")
    try:
        return torch.zeros(1, device=name).device
    except (RuntimeError, AssertionError, ImportError) as error:
        cause = str(error).partition("\n")[0]
        raise OptionError(f"the device {name!r} cannot be used: {cause}") from None


def has_bfloat16(device: torch.device) -> bool:
    """Tell whether the hardware multiplies in bfloat16. Emulating it is far slower than float32."""
    if device.type == "cuda":
        return torch.cuda.get_device_capability(device)[0] >= 8
    # oneDNN does the multiplying, and ONEDNN_MAX_CPU_ISA can keep it from using the instructions.
    return bool(
        device.type == "cpu"
        and torch.cpu.get_capabilities().get("avx512_bf16")
        and torch.backends.mkldnn.is_available()  # type: ignore[no-untyped-call]
        and torch.ops.mkldnn._is_mkldnn_bf16_supported()
    )


def half_precision(device: torch.device) -> torch.dtype | None:
    """Give the 16-bit type to train in, or None if float32 is faster."""
    if device.type == "cuda":
        return torch.float16  # every GPU has it, and autocast runs cuDNN's GRU in it
    return torch.bfloat16 if has_bfloat16(device) else None


def own_random_state(device: torch.device) -> AbstractContextManager[None]:
    """Give a context that restores the generators of the CPU and of ``device`` when it ends."""
    # Without a list of devices, fork_rng would start every GPU of the machine.
    gpus = [] if device.type == "cpu" else [device]
    return torch.random.fork_rng(gpus, device_type=device.type)


def seed_device(device: torch.device, seed: int) -> None:
    """Seed the CPU and ``device``. `torch.manual_seed` would also reseed every other GPU."""
    torch.default_generator.manual_seed(seed)
    if device.type != "cpu":
        state = torch.Generator(device).manual_seed(seed).get_state()
        torch.get_device_module(device).set_rng_state(state, device)
