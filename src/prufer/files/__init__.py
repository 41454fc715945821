"""Reading bytes as text, checking stored data, and writing files safely."""

from prufer.files.stored import check_version, read_json, unpacking
from prufer.files.text import codec_name, printable, read_text, text_lines, to_text
from prufer.files.writing import LOCK, PathLike, check_output, locked, write_whole, written_whole

__all__ = [
    "LOCK",
    "PathLike",
    "check_output",
    "check_version",
    "codec_name",
    "locked",
    "printable",
    "read_json",
    "read_text",
    "text_lines",
    "to_text",
    "unpacking",
    "write_whole",
    "written_whole",
]
