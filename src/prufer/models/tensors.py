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
    # The tensors are copied because safetensors refuses two that share memory, as tied weights do.
    copies = {name: tensor.detach().to("cpu", copy=True) for name, tensor in tensors.items()}
    text = json.dumps(notes)
    header = {"notes": text, "sha256": checksum(copies, text)}
    write_whole(path, safetensors.torch.save(copies, header))


def read_tensors(path: Path) -> tuple[dict[str, Tensor], dict[str, Any]]:
    """Read tensors and notes. A changed file is refused, since wrong weights raise no error."""
    try:
        with safetensors.safe_open(path, "pt") as file:
            names, header = file.keys(), file.metadata() or {}
            # These tensors map the file into memory, and Windows cannot replace a mapped file.
            tensors = {name: file.get_tensor(name).clone() for name in names}
    except safetensors.SafetensorError as error:
        raise FormatError(f"{path} is damaged: {error}") from None
    if header.get("sha256") != checksum(tensors, header.get("notes", "")):
        raise FormatError(f"{path} is damaged: its contents do not match its checksum")
    return tensors, json.loads(header["notes"])


def checksum(tensors: dict[str, Tensor], notes: str = "") -> str:
    """Give the SHA-256 of the notes and of the tensors' names, types, shapes and values."""
    digest = hashlib.sha256(notes.encode())
    for name, tensor in sorted(tensors.items()):
        digest.update(f"{name} {tensor.dtype} {list(tensor.shape)}".encode())
        digest.update(tensor.flatten().view(torch.uint8).numpy().data)
    return digest.hexdigest()
