"""What the PHP grammar misreads, and how that is mended."""

from prufer.languages.mending import Mends

MENDS = Mends()
