"""The list of built-in languages."""

from prufer.languages.c import C
from prufer.languages.cpp import CPP
from prufer.languages.csharp import CSHARP
from prufer.languages.flow import FLOW
from prufer.languages.go import GO
from prufer.languages.java import JAVA
from prufer.languages.javascript import JAVASCRIPT
from prufer.languages.kotlin import KOTLIN
from prufer.languages.php import PHP
from prufer.languages.python import PYTHON
from prufer.languages.ruby import RUBY
from prufer.languages.rust import RUST
from prufer.languages.typescript import TSX, TYPESCRIPT

_RECORDS = (
    JAVA, PYTHON, JAVASCRIPT, TYPESCRIPT, TSX, GO, RUBY, PHP, C, CPP, CSHARP, RUST, KOTLIN,
)  # fmt: skip
LANGUAGES = {language.name: language for language in _RECORDS}
"""The built-in languages by name."""
DIALECTS = (FLOW,)
"""The languages that have no ending of their own, and only claim some files of another."""
