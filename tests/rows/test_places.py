import pytest

from prufer import FormatError
from prufer.rows.formats import Place

PLACE = Place("a", None, None, 1, 1)


def test_line_numbers_may_be_written_as_pandas_writes_them():
    assert repr(PLACE.updated({"start_line": 12.0, "end_line": None})[3:]) == "(12, None)"
    with pytest.raises(FormatError, match="start_line"):
        PLACE.updated({"start_line": 1.5})
