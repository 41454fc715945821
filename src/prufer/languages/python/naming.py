"""How Python programs declare and name their fields."""

from prufer.languages.habits import Habits

HABITS = Habits()
