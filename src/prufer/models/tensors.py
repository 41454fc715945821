"""Tensors in a safetensors file, with notes and a checksum in its header."""

import hashlib
import json
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from torch import Tensor

from prufer.errors import FormatError
from prufer.files import write_whole


def write_tensors(path: Path, tensors: dict[str, Tensor], **notes: Any) -> None:
    """Store tensors, and ``notes`` as JSON."""
    # Copies, because safetensors refuses tied weights.
    copies = {name: tensor.detach().to("cpu", copy=True) for name, tensor in tensors.items()}
    text = json.dumps(notes)
    header = {"notes": text, "sha256": _checksum(copies, text)}
    write_whole(path, safetensors.torch.save(copies, header))


def read_tensors(path: Path) -> tuple[dict[str, Tensor], dict[str, Any]]:
    """Undo `write_tensors`. A changed file is refused, since wrong weights fail in silence."""
    try:
        with safetensors.safe_open(path, "pt") as file:
            names, header = file.keys(), file.metadata() or {}
            tensors = {name: file.get_tensor(name) for name in names}
    except safetensors.SafetensorError as error:
        raise FormatError(f"{path} is damaged: {error}") from None
    if header.get("sha256") != _checksum(tensors, header.get("notes", "")):
        raise FormatError(f"{path} is damaged: its contents do not match its checksum")
    return tensors, json.loads(header["notes"])


def _checksum(tensors: dict[str, Tensor], notes: str) -> str:
    digest = hashlib.sha256(notes.encode())
    for name, tensor in sorted(tensors.items()):
        digest.update(f"{name} {tensor.dtype} {list(tensor.shape)}".encode())
        digest.update(tensor.flatten().view(torch.uint8).numpy().data)
    return digest.hexdigest()
