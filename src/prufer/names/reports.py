"""Findings as text, JSON and SARIF."""

import json
from collections.abc import Callable, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from prufer.files import printable
from prufer.names.findings import RULES, Finding

_RULE_NAMES = {1: "PresentTenseVerb", 2: "OnlyVerb", 3: "OnlyAdjective", 4: "BooleanWithoutVerb"}


def _dumps(data: Any) -> str:
    """In ASCII alone, so that nothing from a source can steer a terminal."""
    return json.dumps(data, indent=2) + "\n"


def as_text(findings: Sequence[Finding]) -> str:
    return "".join(
        printable(f"{f.field.path}:{f.field.line}:{f.field.column}: rule {f.rule}: {f}") + "\n"
        for f in findings
    )


def as_json(findings: Sequence[Finding]) -> str:
    rows = [
        {
            "path": f.field.path,
            "line": f.field.line,
            "column": f.field.column,
            "owner": f.field.owner,
            "name": f.field.name,
            "type": f.field.type,
            "rule": f.rule,
            "message": str(f),
            "suggestion": f.suggestion,
        }
        for f in findings
    ]
    return _dumps(rows)


def _sarif_result(finding: Finding) -> dict[str, Any]:
    field, path = finding.field, Path(finding.field.path)
    uri = path.as_uri() if path.is_absolute() else quote(path.as_posix())
    region = {
        "startLine": field.line,
        "startColumn": field.column,
        "endColumn": field.column + len(field.name),
    }
    return {
        "ruleId": f"names/{finding.rule}",
        "ruleIndex": finding.rule - 1,
        "level": "warning",
        "message": {"text": str(finding)},
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}],
        "properties": {"name": field.name, "suggestion": finding.suggestion},
    }


def as_sarif(findings: Sequence[Finding]) -> str:
    rules = [
        {"id": f"names/{rule}", "name": _RULE_NAMES[rule], "shortDescription": {"text": text}}
        for rule, text in RULES.items()
    ]
    run = {
        "tool": {"driver": {"name": "prufer", "version": version("prufer-trees"), "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": [_sarif_result(finding) for finding in findings],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return _dumps({"$schema": schema, "version": "2.1.0", "runs": [run]})


FORMATS: dict[str, Callable[[Sequence[Finding]], str]] = {
    "text": as_text,
    "json": as_json,
    "sarif": as_sarif,
}
