"""What the Go grammar refuses, and how that is mended."""

from prufer.languages.mending import Mends, Swap

# The grammar wants a type after `new(`, but since Go 1.26 a value may stand there. Under any other
# name, it is an ordinary call.
_NEW_VALUE = Swap(b"new", rb"\b(new)\s*+\(", "", b"now", unless="call_expression")

MENDS = Mends(refused=(_NEW_VALUE,))
