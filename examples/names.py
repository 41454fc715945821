"""Split and tag a few identifiers, then check the fields of a small class."""

from prufer.names import split, tag
from prufer.names.linter import check

for name, role in [("maxlen", "field"), ("bytesToRead", "local"), ("findUserByName", "function")]:
    words = split(name)
    print(name, *map("{}/{}".format, words, tag(words, role=role)))

SOURCE = """
class Recycler {
    int recycle;
    List<Item> interesting;
    boolean deleted;
    JButton deleteButton;
}
"""
for finding in check(SOURCE, "java"):
    print(f"line {finding.field.line}, rule {finding.rule}: {finding}")
