"""From source code to trees."""

from prufer.adapters.parsing import parse, parse_batch, parse_functions
from prufer.adapters.results import Functions, Parsed

__all__ = ["Functions", "Parsed", "parse", "parse_batch", "parse_functions"]
