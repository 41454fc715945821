"""The list of built-in languages."""

from prufer.languages.c import C
from prufer.languages.cpp import CPP
from prufer.languages.csharp import CSHARP
from prufer.languages.go import GO
from prufer.languages.java import JAVA
from prufer.languages.javascript import JAVASCRIPT
from prufer.languages.php import PHP
from prufer.languages.python import PYTHON
from prufer.languages.ruby import RUBY
from prufer.languages.rust import RUST
from prufer.languages.typescript import TSX, TYPESCRIPT

LANGUAGES = {
    language.name: language
    for language in (JAVA, PYTHON, JAVASCRIPT, TYPESCRIPT, TSX, GO, RUBY, PHP, C, CPP, CSHARP, RUST)
}
