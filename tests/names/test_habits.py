"""Fields and findings in the languages whose fields often have no declared type, and in C#."""

import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prufer.languages import find_language
from prufer.names import rules
from prufer.names.linter import Report, check

PYTHON = """
class Bin(Base):
    size: int
    full: Optional[bool] = None
    left, right = 0, 1
    first = second = []
    def __init__(self, verbose: bool, limit=3, other=None):
        self.verbose = verbose
        self.limit = limit
        self.other = other
        self.lock = threading.Lock()
        self.a, self.b = 1, 2
        self.size = "later"
        self.mode = False
        local = 1
        elsewhere.x = 2
        def inner():
            self.nested = 1.5
    def fill(self, limit):
        self.other = {}
        self.mode = "auto"
        self.cap = limit
    class Lid:
        def close(self):
            self.shut = not self.open
def function(self):
    self.outside = 1
"""
JAVASCRIPT = """
class Bin {
  size = 0;
  static #open;
  constructor(full = false, { limit = 3 } = {}) {
    this.full = full;
    this.limit = limit;
    /** @type {boolean | undefined} */
    this.sealed = compute();
    this.seen = new Set();
    this.#open = true;
    this.a = this.b = compute();
    run(() => { this.arrow = "x"; }, function () { this.other = 1; }, { f() { this.other = 1; } });
  }
}
function Old() { this.outside = 1; }
"""
PHP = """<?php
class Bin {
    const LIMIT = 3;
    private ?bool $full = null, $open;
    /** @var array<int, Size>|null The sizes. */
    protected $sizes;
    public static $count = 0;
    var $plain;
    function __construct(private Lid $lid, int $no) { $this->inherited = 1; }
}
trait Named { public string $name; }
"""
RUBY = """
class Bin
  attr_reader :size, :lid
  @@count = 0
  def initialize(full: false)
    @size = 0
    @full = full
    @items ||= []
    @lock = Mutex.new
    @a, @b = 1, 2
    puts @only_read
  end
end
@outside = 1
"""


def fields_of(source, language):
    fields = []
    check(source, language, judge=lambda field: fields.append(field) or rules.judge(field))
    return fields


def found(source, language):
    return [(f.field.name, f.rule, f.suggestion) for f in check(source, language)]


@pytest.mark.parametrize(
    ("language", "source", "expected"),
    [
        (
            "python",
            PYTHON,
            "size:int full:Optional[bool] left: right: first:list second:list verbose:bool "
            "limit:int other:dict lock:threading.Lock a: b: mode: nested:float cap: shut:bool",
        ),
        (
            "javascript",
            JAVASCRIPT,
            "size:number #open:boolean full:boolean limit:number sealed:boolean|undefined "
            "seen:Set a: b: arrow:string",
        ),
        (
            "php",
            PHP,
            "full:?bool open:?bool sizes:array<int,Size>|null count:int plain: lid:Lid name:string",
        ),
        ("ruby", RUBY, "size:Integer lid: count:Integer full:Boolean items:Array lock:Mutex a: b:"),
    ],
)
def test_each_field_is_found_once_with_its_type_and_place(language, source, expected):
    fields = fields_of(source, language)
    assert [f"{f.name}:{f.type or ''}".replace(" ", "") for f in fields] == expected.split()
    for field in fields:
        assert source.split("\n")[field.line - 1][field.column - 1 :].startswith(field.name)


CLASSES = {
    "python": "class A:\n    %s\n",
    "javascript": "class A { %s }",
    "php": "<?php class A { %s }",
    "ruby": "class A\n%s\nend",
    "csharp": "class A { %s }",
}


@pytest.mark.parametrize(
    ("language", "members", "rule", "suggestion"),
    [
        ("python", "deleted: bool", 4, "is_deleted"),
        ("python", "_deleted: 'bool | None' = None", 4, "_is_deleted"),
        ("python", "deleted: ClassVar[typing.Union[bool, None]]", 4, "is_deleted"),
        ("python", "deleted = models.BooleanField()", 4, "is_deleted"),
        ("python", "def f(self): self.recycle = 0", 2, "recycled_count"),
        ("python", "def f(self, x): self.recycle = x", 2, None),
        ("python", "def f(self, x): self.interesting = x", 3, None),
        ("python", "interesting: list[Item]", 3, "interesting_items"),
        ("python", "interesting: Generic[Item]", 3, None),
        ("python", "deleted: bool\n    def f(self, a): self.deleted = a.deleted", 4, "is_deleted"),
        ("python", "seen: set\n    def visit_FunctionDef(self): pass", 3, "seen_items"),
        ("python", "create_mp4: int", 1, "created_mp4"),
        ("javascript", "deleted = false", 4, "isDeleted"),
        ("javascript", "f(x) { this._interesting = [x]; }", 3, "_interestingItems"),
        ("javascript", "recycle;", 2, None),
        ("php", "private bool $deleted;", 4, "isDeleted"),
        ("php", "/** @var null|bool */ private $deleted;", 4, "isDeleted"),
        ("php", "private array $interesting;", 3, "interestingItems"),
        ("php", r"private ?\App\Node $selected;", 3, "selectedNode"),
        ("php", "private $recycle;", 2, None),
        ("ruby", "def f; @recycle = 0; end", 2, "recycled_count"),
        ("ruby", "def f; @interesting = []; end", 3, "interesting_items"),
        ("ruby", "attr_accessor :interesting", 3, None),
        ("csharp", "public bool Deleted { get; set; }", 4, "IsDeleted"),
        ("csharp", "public int Recycle => 1;", 2, "RecycledCount"),
    ],
)
def test_findings(language, members, rule, suggestion):
    assert [row[1:] for row in found(CLASSES[language] % members, language)] == [(rule, suggestion)]


@pytest.mark.parametrize(
    ("language", "members"),
    [
        # Rules 1 and 4 need a type.
        ("python", "def f(self, x): self.is_valid = self.create_mp4 = self.use_cache = x"),
        ("javascript", "isValid; createMp4 = make(); useCache = null"),
        ("php", "private $isValid, $createMp4, $useCache;"),
        ("ruby", "attr_reader :is_valid, :create_mp4"),
        # These are callable, or may be.
        ("python", "def f(self, x): self.recycle = x; self.recycle()"),
        ("python", "recycle: Callable[[], None]; remove = lambda: 1; validate: Any"),
        ("python", "def release(self): pass\n    recycle = release"),
        ("python", "def f(self, lock): self._acquire = lock.acquire"),
        ("javascript", "recycle = () => 1; f() { this.remove = this.g.bind(this); }"),
        ("php", "private $recycle; private ?Closure $remove; function f() { ($this->recycle)(); }"),
        ("ruby", "def f(x); @recycle = x; @recycle.call; @remove = -> {}; end"),
        # These are constants, or have names that others chose.
        ("python", "DELETED = True; __hidden__ = True; daemon = True"),
        ("python", "class Mode(enum.Enum):\n        recycle = 1"),
        ("javascript", "disabled = false; static DELETED = true"),
        ("php", "public $timestamps = false; const deleted = true;"),
        ("csharp", "public override bool Deleted => true; bool IBin.Full { get; }"),
        # Ruby names a boolean without a verb.
        ("ruby", "def f(x); @deleted = false; @verbose = x; end"),
        ("ruby", "attr_writer :interesting\ndef interesting?; end"),
        # These are silenced.
        ("python", "deleted: bool  # prufer: ignore"),
        ("php", "private bool $deleted; # prufer: ignore[4]\n"),
        ("ruby", "attr_reader :recycle # prufer: ignore"),
    ],
)
def test_good_names_and_exceptions(language, members):
    source = CLASSES[language] % members
    assert fields_of(source, language)
    assert found(source, language) == []


def test_a_callers_own_habits_are_the_ones_applied():
    java = find_language("java")
    mine = replace(java, habits=replace(java.habits, fixed_names="deleted", snake_case=".*"))
    assert found("class A { boolean deleted, open; }", mine) == [("open", 4, "is_open")]


SOURCES = {
    "java": "class A { boolean deleted, é[]; void f() {} record R(int recycle, T... full) {} }",
    "c": "typedef int (*F)(int); struct A { bool deleted; unsigned é : 1; F (*go[2])(int); };",
    "cpp": "using B = bool; class API A { Q_OBJECT B deleted_; void f() {} struct { int é; } u; };",
    "csharp": "delegate void D(); class A { bool deleted; int I.É { get; } void F() {} }",
    "go": "package p\ntype F func()\ntype A struct { é, Deleted bool }\nfunc (a A) M() {}",
    "rust": "type F = fn(); struct A { deleted: bool, r#move: u8 } enum E { V { é: i32 } }",
    "typescript": "class A { #deleted = false; constructor(private é: T) {} f() {} }",
    "tsx": "type P = { deleted: boolean; f(): void }; const x = <b>{1}</b>;",
    **{"python": PYTHON, "javascript": JAVASCRIPT, "php": PHP, "ruby": RUBY},
}


def test_a_member_without_a_name_costs_no_finding():
    (finding,) = check("class A { boolean deleted; void () {} }", "java")
    assert finding.suggestion == "isDeleted"


@pytest.mark.parametrize("language", SOURCES)
@settings(max_examples=30, deadline=None, derandomize=True)
@given(edits=st.lists(st.tuples(st.integers(0, 999), st.integers(0, 999)), min_size=1, max_size=4))
def test_damaged_source_is_checked_as_far_as_it_goes(language, edits):
    tokens = re.findall(r"\w+|\s+|.", SOURCES[language])
    for place, other in edits:  # a token is deleted, or another takes its place
        tokens[place % len(tokens)] = tokens[other % len(tokens)] if other % 2 else ""
    source = "".join(tokens)
    findings = check(source, language)
    for field in (finding.field for finding in findings):
        assert field.name
        assert source.split("\n")[field.line - 1][field.column - 1 :].startswith(field.name)
    assert Report(findings).format("sarif")
