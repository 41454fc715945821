"""`Tokenizer`: byte-pair merges over the ``lossless`` sequence.

The `alphabet` turns trees into *symbols*. A *piece* is a symbol, or a merge of two earlier pieces.
Pieces are numbered from 0, and a piece's id is its number plus the count of reserved ids.
"""
