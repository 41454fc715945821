"""Which JavaScript files are read as Flow."""

import pytest

import prufer

TYPED = "export function stoke(heat: ?number): number { return heat; }\n"


@pytest.mark.parametrize(
    ("source", "languages"),
    [
        (f"// @flow\n{TYPED}", ["flow"]),
        (f"/**\n * A kiln.\n * @flow strict\n */\n'use strict';\n{TYPED}", ["flow"]),
        ("// @flow\nfunction stoke(heat) {}", ["javascript"]),
        (f"{TYPED}// @flow", []),
    ],
)
def test_a_marked_file_that_is_no_javascript(source, languages, tmp_path):
    (tmp_path / "kiln.js").write_text(source)
    (tmp_path / "other.go").write_text("func f() {}")
    batches = prufer.encode_files([tmp_path], ["sbt"], unit="function", workers=1)
    assert [row["language"] for batch in batches for row in batch.to_pylist()] == [*languages, "go"]
