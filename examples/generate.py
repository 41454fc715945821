"""Train a very small Transformer on the ids of functions, and sample new ones under the mask.

    python examples/generate.py [STEPS]

The default is over in seconds and gives nonsense, though in well-formed trees. 1,000 steps take
about a minute and give Python functions, which mostly repeat the little code that it has seen.
"""

import email
import sys
from pathlib import Path

import torch
from torch import nn

import prufer
from prufer.files import printable

STEPS = int(sys.argv[1]) if len(sys.argv) > 1 else 30
LENGTH, WIDTH, MARK = 48, 96, 1  # the mark, which is the reserved id, starts and ends a function


class Model(nn.Module):
    def __init__(self, ids):
        super().__init__()
        self.ids, self.places = nn.Embedding(ids, WIDTH), nn.Embedding(LENGTH + 1, WIDTH)
        layer = nn.TransformerEncoderLayer(WIDTH, 4, 2 * WIDTH, 0.0, batch_first=True)
        self.layers, self.out = nn.TransformerEncoder(layer, 2), nn.Linear(WIDTH, ids)

    def forward(self, ids):
        causal = nn.Transformer.generate_square_subsequent_mask(ids.shape[1])
        states = self.ids(ids) + self.places.weight[: ids.shape[1]]
        return self.out(self.layers(states, causal, is_causal=True))


@torch.no_grad()
def sample(model, tokenizer):
    """Draw ids until the model ends the tree. If it never does, keep the last whole one."""
    reader, ids, whole = tokenizer.reader(), [], []
    while len(ids) < LENGTH:
        allowed = torch.from_numpy(reader.mask())
        allowed[MARK] = reader.is_whole
        logits = model(torch.tensor([[MARK, *ids]]))[0, -1].masked_fill(~allowed, -torch.inf)
        if (next_id := int((logits / 0.7).softmax(0).multinomial(1))) == MARK:
            break
        reader.push(next_id)
        ids.append(next_id)
        if reader.is_whole:
            whole = ids.copy()
    return tokenizer.decode(whole) if whole else sample(model, tokenizer)


# Python's own email package serves as the code.
sources = [path.read_bytes() for path in sorted(Path(email.__file__).parent.glob("*.py"))]
forest = prufer.Forest(
    prufer.parse_functions(source, "python", concrete=True) for source in sources
)
tokenizer = prufer.Tokenizer.fit(forest, size=2000, reserved=["<mark>"])
batch = tokenizer.encode_batch(forest)
targets = torch.from_numpy(batch.padded(LENGTH + 1, truncate=True)[0][batch.lengths <= LENGTH])
targets[torch.arange(len(targets)), (targets > 0).sum(1)] = MARK
inputs = nn.functional.pad(targets[:, :-1], (1, 0), value=MARK)

torch.manual_seed(0)
model = Model(len(tokenizer))
optimizer = torch.optim.AdamW(model.parameters(), 3e-3)
for step in range(STEPS):
    rows = torch.randint(len(inputs), (16,))
    logits = model(inputs[rows]).flatten(0, 1)
    loss = nn.functional.cross_entropy(logits, targets[rows].flatten(), ignore_index=0)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    if step % 100 == 0:
        print(f"step {step}: loss {loss.item():.2f}")

for _ in range(3):
    print("", *map(printable, sample(model, tokenizer).to_text().split("\n")), sep="\n")
