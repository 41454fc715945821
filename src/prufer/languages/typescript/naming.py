"""How TypeScript programs declare and name their fields."""

from dataclasses import replace

from prufer.languages.javascript.naming import HABITS as JAVASCRIPT_HABITS

HABITS = replace(
    JAVASCRIPT_HABITS,
    package=__package__,
    declares_types=True,
    documented_type="",
    exempt_modifiers=("static readonly", "override", "declare"),
)
