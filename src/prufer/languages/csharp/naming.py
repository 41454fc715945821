"""How C# programs declare and name their fields and properties."""

from prufer.languages.habits import Habits

HABITS = Habits(package=__package__, exempt_modifiers=("const", "static readonly", "override"))
