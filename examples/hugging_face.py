"""Load a built dataset with Hugging Face `datasets`, and add token ids with `map(batched=True)`."""

import email
from pathlib import Path
from tempfile import TemporaryDirectory

import datasets

from prufer import Vocabulary, encode_batch, parse_batch
from prufer.corpus import build_dataset


def sbt(codes, vocabulary=None):
    forest = parse_batch(codes, "python")
    return encode_batch(forest, "sbt", subtokens=True, max_length=256, vocabulary=vocabulary)


def add_ids(rows, vocabulary):
    ids, mask = sbt(rows["code"], vocabulary).padded(256)
    return {"input_ids": ids, "attention_mask": mask}


with TemporaryDirectory() as temporary:
    folder = Path(temporary, "email")
    build_dataset(email.__path__, folder)  # Python's own email package serves as the code
    splits = datasets.load_dataset(str(folder), cache_dir=f"{temporary}/cache")

    # A vocabulary fitted once, on the training split, gives the same ids in every batch.
    vocabulary = Vocabulary.fit(sbt(splits["train"]["code"]), max_size=1000)
    splits = splits.map(add_ids, batched=True, fn_kwargs={"vocabulary": vocabulary})

    row = splits["train"][0]
    print(splits.num_rows)
    print(f"{row['name']}: {row['summary']}")
    print(row["input_ids"][:12], [vocabulary[i] for i in row["input_ids"][:12]], sep="\n")
