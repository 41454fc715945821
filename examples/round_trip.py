"""From source code to each scheme's tokens, and back to the tree."""

from pathlib import Path

import prufer

source = Path(__file__).with_name("Kiln.java").read_bytes()
(tree,) = prufer.parse_functions(source, "java")
for scheme in prufer.SCHEMES:
    tokens = prufer.encode(tree, scheme)
    print(f"{scheme:17}{len(tokens):4} tokens: {' '.join(tokens)[:70]} ...")

assert prufer.decode(prufer.encode(tree)) == tree
