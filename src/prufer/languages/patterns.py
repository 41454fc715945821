"""Regular expressions that are compiled on first use, since every command imports all records."""

import re
from typing import Any, AnyStr, cast


class _Deferred:
    def __init__(self, source: Any, flags: int) -> None:
        self._arguments = source, flags

    def __getattr__(self, name: str) -> Any:
        # The method is kept, so later calls cost what they do on a compiled pattern.
        value = self.__dict__[name] = getattr(re.compile(*self._arguments), name)
        return value

    def __reduce__(self) -> tuple[Any, ...]:
        return _Deferred, self._arguments


def pattern(source: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """Give what `re.compile` gives, but put the work off until the pattern is used.

    >>> pattern(r"[a-z]+").findall("two words")
    ['two', 'words']
    """
    return cast("re.Pattern[AnyStr]", _Deferred(source, flags))
