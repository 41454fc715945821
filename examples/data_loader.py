"""Parse and encode code inside a torch DataLoader's workers, a batch at a time."""

import email
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from torch.utils.data import DataLoader

from prufer import Vocabulary, encode_batch, parse_batch
from prufer.corpus import build_dataset


def encode(codes, vocabulary=None):
    forest = parse_batch(codes, "python")
    return encode_batch(
        forest, "syntactic-leaves", subtokens=True, max_length=200, vocabulary=vocabulary
    )


def collate(codes, vocabulary):
    ids, mask = encode(codes, vocabulary).padded()
    return torch.from_numpy(ids), torch.from_numpy(mask)


if __name__ == "__main__":  # where workers are spawned, each imports this file
    with TemporaryDirectory() as temporary:
        # Python's own email package serves as the code.
        dataset = build_dataset(email.__path__, Path(temporary, "email"))
        codes = dataset.read("train", ["code"])["code"].to_pylist()

    # Each worker gets a copy of the fitted vocabulary, so all give the same ids.
    vocabulary = Vocabulary.fit(encode(codes), max_size=1000)
    loader = DataLoader(
        codes,
        batch_size=64,
        shuffle=True,
        num_workers=2,
        collate_fn=partial(collate, vocabulary=vocabulary),
    )
    embedding = torch.nn.Embedding(len(vocabulary), 16, padding_idx=0)
    for ids, mask in loader:
        print(f"{int(mask.sum()):6,} tokens as {tuple(embedding(ids).shape)}")
