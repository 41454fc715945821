"""What a declared type says of its variable.

The spellings here are shared among languages, and serve `tag`, which is told no language. A
language's `Habits` add its own.
"""

import re
from functools import lru_cache

from prufer.languages.habits import Habits, Kind

_NOISE = re.compile(
    r"@[\w.]+(\([^)]*\))?|'\w+|\|\s*(undefined|null)\b|\w+\s*(::|\.)\s*(?=\w)|::|[&?]"
    r"|\b(const|volatile|mutable|static|struct|final|readonly|mut|dyn|impl|_Atomic)\b"
)
_QUOTED = re.compile(r"'(\w[\w.\[\]| ]*)'(?!\w)")
# These hold one value, and a field of such a type is named for that value.
_WRAPPER = re.compile(
    r"(?:atomic|Atomic|AtomicReference|optional|Optional|Option|Nullable|ThreadLocal|Lazy|Cell"
    r"|RefCell|UnsafeCell|Mutex|RwLock|Arc|Rc|Box|unique_ptr|shared_ptr)\s*<(.*)>|\(([^()]*)\)"
)
_PATTERNS: dict[Kind, str] = {
    "boolean": r"\*?(?i:\w*bool(ean)?(8|32)?(_t|Property)?|atomic_flag|true|false)",
    "void": "void",
    "unknown": "any|unknown|never|dynamic",
    "callable": r"(func|fn|unsafe|extern|delegate|Fn(Mut|Once)?)\b.*|.*(=>|\*[\w ]*\)\s*\().*"
    r"|F|PFN\w+|Action|Method|MethodHandle|(EventEmitter|Signal)\b.*"
    r"|(Action|Effect|Event|LazyArg|signal|Thunk)\s*<.*"
    r"|\w*(?i:function|functor|func|fn|fun|proc|callback|_cb|handler|hook|listener|delegate"
    r"|runnable|callable|consumer|supplier|predicate|operator|comparator)"
    r"(_t|_f|_pt|_?(?i:ptr|type))?\s*(<.*>)?\s*\**",
    "integer": r"((un)?signed|char|short|long|int|\s)+|LongAdder|number|(?i:integer|[iu]\d+"
    r"|(gl|[gq])?[us]?(int|long|short|byte)\d*(_t)?|[ius]?size(_t)?"
    r"|q?atomic_?(int|integer|long|[iu]\d+|[iu]size))",
    "text": r"(?i:\w?string(_view)?|str|CharSequence|\w?char\s*(\*|\[.*\]))",
    "collection": r".*\[.*\].*|\w*(?i:list|set|vector|vec|deque|queue|array|collection|map|stack"
    r"|iterable|enumerable|dictionary)\s*<.*|\w*(List|Set|Map)|Vector",
}
_KINDS = [(kind, re.compile(pattern)) for kind, pattern in _PATTERNS.items()]
_LONGEST = 300  # the kind shows in a type's outer layers, and the patterns backtrack
_NO_HABITS = Habits()


@lru_cache(1 << 14)
def kind_of(declared: str | None, habits: Habits = _NO_HABITS) -> Kind:
    """Sort a type, as the source spells it, into one of a few kinds. None gives "unknown".

    >>> kind_of("std::atomic<bool>"), kind_of("List<Boolean>"), kind_of("void (*)(int)")
    ('boolean', 'collection', 'callable')
    """
    if not declared:
        return "unknown"
    spaced = " ".join(declared[:_LONGEST].split())
    # A type in single quotes would lose its first word to the pattern for lifetimes.
    bare = _NOISE.sub("", _QUOTED.sub(r'"\1"', spaced)).strip()
    while wrapper := _WRAPPER.fullmatch(bare) or (
        bare and habits.wrappers and re.fullmatch(habits.wrappers, bare)
    ):
        bare = next(filter(None, wrapper.groups()), "").strip()
    own = (kind for kind, pattern in habits.kinds.items() if re.fullmatch(pattern, bare))
    shared = (kind for kind, pattern in _KINDS if pattern.fullmatch(bare))
    return next(own, None) or next(shared, "other")
