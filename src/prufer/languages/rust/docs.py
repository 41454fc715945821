"""Rust's doc comments, and the files that a dataset leaves out."""

from prufer.languages.documenting import Docs

DOCS = Docs(convention="rustdoc")
