"""How C++ programs declare and name their fields."""

from dataclasses import replace

from prufer.languages.c.naming import HABITS as C_HABITS

# The styles that end a field's name with an underscore, such as Google's, use snake_case.
HABITS = replace(C_HABITS, package=__package__, snake_case=".*_")
