"""How Go programs declare and name their fields."""

from prufer.languages.habits import Habits

HABITS = Habits(package=__package__, fixed_names="done", capitals_are_constants=False)
