import io
import textwrap
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from prufer import EncodingError, OptionError
from prufer.files import text, text_lines, to_text

FRENCH = "déjà vu, brûlé à côté de la fenêtre"


def lines_of(data, encoding=None):
    return list(text_lines(io.BytesIO(data), encoding))


@pytest.mark.parametrize("read", [to_text, lines_of])
def test_a_named_encoding_is_strict(read):
    with pytest.raises(EncodingError, match="line 2: byte 0xe9 is not utf-8"):
        read(f"a\n{FRENCH}".encode("cp1252"), "utf-8")
    with pytest.raises(EncodingError, match="binary"):
        read(b"a\0b", "latin-1")
    with pytest.raises(OptionError, match="no encoding 'hex'"):
        read(b"61", "hex")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("named", [False, True])
def test_a_byte_order_mark_is_dropped_unless_it_is_asked_for(encoding, named):
    data, name = FRENCH.encode(encoding), encoding.removesuffix("-sig") if named else None
    assert to_text(data, name) == FRENCH
    assert to_text(data, name, keep_bom=True) == "\ufeff" + FRENCH
    assert (to_text("".encode(encoding), name), lines_of("".encode(encoding), name)) == ("", [])
    assert to_text(FRENCH.encode(), keep_bom=True) == FRENCH


@given(
    st.text("ab \r\né語😀\u2028", max_size=60).map(lambda s: "a" + s),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
)
def test_lines_do_not_depend_on_where_blocks_end(source, encoding):
    expected = [line.rstrip("\n") for line in io.StringIO(source, newline=None)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(text, "_BLOCK", 28)
        found = lines_of(source.encode(encoding))
    assert found == [(n, line) for n, line in enumerate(expected, 1) if line.strip()]


def test_a_file_has_one_encoding_which_may_show_late():
    plain = b"return self.width + len(the_text)\n" * 10_000
    assert lines_of(plain + FRENCH.encode("cp1252"))[-1] == (10_001, FRENCH)
    with pytest.raises(EncodingError, match="line 10002: byte 0xe9"):
        lines_of(f"{FRENCH}\n".encode() + plain + FRENCH.encode("cp1252"))


@pytest.mark.parametrize("comment", [FRENCH, "the café’s name", "Größe", "año", "µ ± 5°"])
def test_code_with_a_few_accents_is_read_as_windows_1252(comment):
    source = Path(textwrap.__file__).read_text("utf-8")[:3000] + f"# {comment}\n"
    assert to_text(source.encode("cp1252")) == source


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
def test_utf_8_is_never_taken_for_another_encoding(source):
    assert to_text(source.encode()) == source
