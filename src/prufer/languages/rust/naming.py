"""How Rust programs declare and name their fields."""

from prufer.languages.habits import Habits

HABITS = Habits(package=__package__, marks="(?:r#)?_*", snake_case=".*")
