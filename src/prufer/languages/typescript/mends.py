"""What the TypeScript grammar refuses, and how that is mended."""

from prufer.languages.javascript import mends as javascript
from prufer.languages.mending import Mends, Swap

MENDS = Mends(
    refused=(
        *javascript.MENDS.refused,
        Swap(
            b"",
            rb"(?:[<,]|\*/)\s*+(?:const\s++)?(in\s++out|in|out)"
            rb"\s++(?!extends\b)[\w$]++(?=\s*+(?:[,>=]|extends\b))",
            "variance",
            leads=True,
        ),
        # The grammar reads `import("m").T` only as a whole type, and not as a part of one.
        Swap(
            b"import(",
            rb"""\b(import\(\s*+["'][^"'\n]*+["']\s*+\))"""
            rb"""(?:\s*+>|\s*+\.(?!then\b|catch\b|finally\b))""",
            "import_type",
            b"x",
        ),
        Swap(b"export", rb"\bexport\s++(type)\s*+\*", "type"),
        Swap(b"using", rb"\(\s*+((?:await\s++)?using)\s++[\w$]++\s++of\b", "using", b"const"),
        Swap(b"accessor", rb"\b(?:static|override|abstract)\s++(accessor)\s++[\w$#]", "accessor"),
        Swap(b"abstract", rb"\b(abstract)\??:", "", b"x"),
        # A line break ends a member, even before the type parameters of a call signature.
        Swap(
            b"<",
            rb"(?:[\w>\])}]|\*/)\n([ \t])[ \t]*+<(?:\w[^\n]*>\(|\n)",
            "",
            b";",
            unless="jsx_element",
        ),
    )
)
