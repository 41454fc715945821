"""What the Ruby grammar misreads, and how that is mended."""

from prufer.languages.mending import Mends

MENDS = Mends()
