"""How Java programs declare and name their fields."""

from prufer.languages.habits import Habits

HABITS = Habits(
    package=__package__,
    exempt_modifiers=("static final",),
    fixed_names="serialVersionUID serialPersistentFields",
)
