"""The default rules: the paper's four, with the exceptions that keep them quiet on good code.

Each rule has a module of its own, which ends with its `Rule`.
"""

import re

from prufer.names.findings import Field, Finding, Judgement
from prufer.names.rules import boolean_statement, only_adjective, only_verb, present_tense
from prufer.names.rules.rule import Rule
from prufer.names.spelling import Name

__all__ = ["RULES", "Rule", "judge"]

RULES = {
    rule.number: rule
    for rule in (present_tense.RULE, only_verb.RULE, only_adjective.RULE, boolean_statement.RULE)
}


def _is_exempt(field: Field) -> bool:
    habits = field.habits
    return bool(
        field.is_exempt
        or field.kind == "callable"
        # A type such as `any` allows a function, and so does one that the compiler infers.
        or (field.kind == "unknown" and (field.type or habits.declares_types))
        or (field.name.isupper() and habits.capitals_are_constants)
        or re.fullmatch(habits.fixed_names.replace(" ", "|"), field.name)
    )


def judge(field: Field) -> Judgement:
    """Apply the rules to a field. It breaks one of them at most.

    >>> [finding.rule for finding in judge(Field("recycle", "int", "integer")).findings]
    [2]
    """
    name = Name(field)
    findings = []
    if name.words and not _is_exempt(field):
        for rule in RULES.values():
            if (field.kind != "unknown" or not rule.needs_type) and (why := rule.test(name)):
                findings = [Finding(field, rule.number, why, rule.suggest(name))]
                break
    return Judgement(
        findings, lambda: ("PRE",) * any(map(str.isalpha, name.prefix)) + (*name.tags,)
    )
