"""From functions to the padded matrix of ids that a model takes."""

import prufer

training = ["def get_size(self): return self.size", "def set_size(self, size): self.size = size"]
new = ["def get_name(self): return self.name", "def stop(): pass"]
options = {"scheme": "syntactic-leaves", "subtokens": True, "max_length": 200}

batch = prufer.encode_batch(prufer.parse_batch(training, "python"), **options)
vocabulary = prufer.Vocabulary.fit(batch, max_size=30_000)

batch = prufer.encode_batch(prufer.parse_batch(new, "python"), vocabulary=vocabulary, **options)
ids, mask = batch.padded()
print(ids, mask.sum(axis=1), sep="\n")
