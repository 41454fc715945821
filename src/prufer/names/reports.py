"""What a check of some files gave, and its findings as text, JSON and SARIF."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from prufer.adapters.settings import check_choice
from prufer.files import printable
from prufer.inputs.skips import Skip
from prufer.names.findings import Finding, Judgement
from prufer.names.paths import relative
from prufer.names.rules import RULES, Rule

_COMMONEST = 10


@dataclass
class Report:
    """The result of `Linter.check_files`, which has an example."""

    findings: list[Finding] = field(default_factory=list)
    """The findings that the baseline does not list, in the order of the files and their lines."""
    hidden: list[Finding] | None = None
    """The findings that the baseline lists, or None if there is no baseline."""
    paths: list[str] = field(default_factory=list)
    """The files that were checked."""
    partly_parsed: list[str] = field(default_factory=list)
    """Those of them that have a syntax error, near which fields may have been missed."""
    skips: list[Skip] = field(default_factory=list)
    """The files that were passed over or could not be read, each with the reason."""
    left_out: int = 0
    """How many fields the paper's pipeline left out, for words that are not in its dictionary."""
    preambles: set[str] = field(default_factory=set)
    """The project prefixes that were found in the code."""
    rules: Collection[int] = tuple(RULES)
    """The rules that were applied."""
    judgements: list[Judgement] = field(default_factory=list, repr=False)

    @property
    def fields(self) -> int:
        """How many fields were checked."""
        return len(self.judgements)

    def format(self, form: str = "text") -> str:
        r"""Give the findings as ``text``, ``json`` or ``sarif``, or else raise `OptionError`.

        >>> Report().format("json")
        '[]\n'
        """
        check_choice("the format", form, [*_FORMATS])
        return _FORMATS[form](self.findings)

    def summary(self) -> str:
        """Give a table of the commonest tag patterns, and of each rule's share of the fields.

        The findings that the baseline hides count too.

        >>> Report().summary().splitlines()[0].split()
        ['0', '0.0%', 'Fields']
        """

        def row(count: int, title: str) -> str:
            return f"{count:9,} {count / max(self.fields, 1):6.1%}  {title}"

        findings = [*self.findings, *(self.hidden or ())]
        patterns = Counter(" ".join(judgement.tags()) for judgement in self.judgements)
        by_rule = Counter(finding.rule for finding in findings)
        lines = [row(self.fields, "Fields"), "", "Commonest tag patterns"]
        lines += [row(count, tags) for tags, count in patterns.most_common(_COMMONEST)]
        lines += ["", "Fields that break a rule"]
        lines += [row(by_rule[rule], f"{rule}. {RULES[rule].text}") for rule in sorted(self.rules)]
        lines.append(row(len({finding.field for finding in findings}), "Any of these"))
        return "\n".join(lines)


def _dumps(data: Any) -> str:
    """Give JSON in ASCII alone, so that no text from a source can steer a terminal."""
    return json.dumps(data, indent=2) + "\n"


def _as_text(findings: Sequence[Finding]) -> str:
    return "".join(
        printable(f"{f.field.path}:{f.field.line}:{f.field.column}: rule {f.rule}: {f}") + "\n"
        for f in findings
    )


def _as_json(findings: Sequence[Finding]) -> str:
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


def _fingerprints(findings: Sequence[Finding]) -> Iterator[str]:
    """Identify each finding as a baseline does, so that an alert stays one when its line moves."""
    seen: Counter[str] = Counter()
    for f in findings:
        identity = json.dumps([relative(f.field.path, "."), f.field.owner, f.field.name, f.rule])
        seen[identity] += 1
        yield f"{hashlib.sha256(identity.encode()).hexdigest()[:16]}:{seen[identity]}"


def _sarif_result(finding: Finding, fingerprint: str) -> dict[str, Any]:
    found, path = finding.field, Path(finding.field.path)
    uri = path.as_uri() if path.is_absolute() else quote(path.as_posix())
    region = {
        "startLine": found.line,
        "startColumn": found.column,
        "endLine": found.line,
        "endColumn": found.column + len(found.name),
    }
    return {
        "ruleId": f"names/{finding.rule}",
        "ruleIndex": [*RULES].index(finding.rule),
        "level": "warning",
        "message": {"text": str(finding)},
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}],
        # This is the one key that GitHub's code scanning reads.
        "partialFingerprints": {"primaryLocationLineHash": fingerprint},
        "properties": {"name": found.name, "suggestion": finding.suggestion},
    }


def _sarif_rule(rule: Rule) -> dict[str, Any]:
    silencing = f'To keep a name, end its line with the comment "prufer: ignore[{rule.number}]".'
    return {
        "id": f"names/{rule.number}",
        "name": rule.title,
        "shortDescription": {"text": rule.text},
        "fullDescription": {"text": f"{rule.text} {rule.explanation}"},
        "help": {"text": f"{rule.explanation} {silencing}"},
    }


def _as_sarif(findings: Sequence[Finding]) -> str:
    rules = [*map(_sarif_rule, RULES.values())]
    run = {
        "tool": {"driver": {"name": "prufer", "version": version("prufer-trees"), "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": [*map(_sarif_result, findings, _fingerprints(findings))],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return _dumps({"$schema": schema, "version": "2.1.0", "runs": [run]})


_FORMATS: dict[str, Callable[[Sequence[Finding]], str]] = {
    "text": _as_text,
    "json": _as_json,
    "sarif": _as_sarif,
}
