"""Whatever is done to a source, a command gives a result or a message, never a traceback."""

import json
import random
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from prufer.cli import main
from prufer.files import to_text
from prufer.languages import LANGUAGES

SOURCES = {
    "c": """#include <a.h>
#define TWICE(x) (2 * (x))
struct kiln { bool fired, *lit; int heat[2] : 3; void (*stop)(int); };
/** \\brief Stokes the kiln. */
static int stoke(struct kiln *k, ...) {
#if A
  return TWICE(k->heat[0]) + sizeof "hot\\n"; // warm
#endif
}""",
    "cpp": """namespace a { template <class T> class Kiln : public B<T> {
  bool m_fired = false, &lit; static const int stop{1};
 public:
  /// Builds a kiln.
  Kiln() : B<T>(1) {} ~Kiln() {}
  /** Adds heat. */
  auto operator+(T t) const -> int { return [=] { return R"(hot)"[0]; }(); }
}; int Kiln<int>::heat() { return 'a'; } }""",
    "csharp": """namespace A; record Pot(bool Glazed);
class Kiln<T> { private bool _fired, lit = true; public int Stop { get => 1; set { } }
#if A
  /// <summary>Stokes the <see cref="Kiln"/>.</summary>
  [Test] async Task<int> Stoke(int n = 0) { int Twice() => 2 * n; return $"{n} hot".Length; }
#endif
}""",
    "go": """package a
type Kiln[T any] struct { fired, lit bool `json:"a"`; *Base; stop func(int) }
// Stoke adds heat.
func (k *Kiln[T]) Stoke(n ...int) (int, error) { f := func() {}; go f(); return len("hot"), nil }
""",
    "java": """package a; import b.*;
class Kiln<T> { boolean deleted, lit[] = {true}; static final int STOP = 1;
  /** Builds a {@link Kiln}. */ Kiln() { this(1); } void cool() {}
  /** Stokes the <b>kiln</b>.
   * @return heat */
  @Override int stoke(int... n) throws E { Runnable r = () -> {}; return "h\\u00f6t".length(); }
  enum E { A { void f() {} } } }""",
    "javascript": """/** Stokes the kiln. */
export async function* stoke({ n = 1 }, ...more) { yield `${n} hot` + /a+/g; }
/** Cools it. */ const cool = (n) => <a b={n}>cold</a>;
class Kiln { #fired = true; /** Gives heat. */ get heat() { return { f() {} }; } }""",
    "php": """<?php namespace A;
class Kiln { private ?bool $fired = true;
  /** Stokes the kiln. @return int */
  #[A] public function stoke(int $n = 1): int { $f = fn($x) => "$x hot"; return <<<E
  {$n} warm
  E; } } ?> <b>text</b>""",
    "python": '''class Kiln(Base):
    @staticmethod
    async def stoke(n: int = 1, *more) -> int:
        """Stoke the `kiln`.

        :return: heat"""
        def twice(): "Double it."; return 2 * n  # warm
        return [f"{x!r:>{n}} hot" for x in more if (lambda: x)]
''',
    "ruby": """class Kiln < Base
  # Stokes the +kiln+.
  def self.stoke!(n = 1, &block)
    [1].each { |x| puts "#{x} hot", :a, /b/, <<~E }
      warm
    E
  end
=begin
Cools it.
=end
  def cool? = 1
end""",
    "rust": """pub struct Kiln<'a> { pub fired: bool, stop: &'a [u8; 2] }
enum E { A { lit: bool } } macro_rules! m { ($x:expr) => { fn f() {} }; }
impl Kiln<'_> { /// Stokes the [`Kiln`].
  #[inline] pub fn stoke<T>(&self) -> usize { //! More.
    let f = |x| x; m!(r#"hot"#); f(1) } }""",
    "typescript": """interface Pot { glazed?: boolean; stop(): void }
abstract class Kiln<T> { private fired = true; #lit: boolean;
  /** Builds a kiln. */ constructor(readonly deleted: boolean) {}
  /** Stokes the kiln. */ @a() stoke(n?: number): string { return <T>`${n} hot`; } }
/** Cools it. */ export const cool = <T,>(n: T) => n as any;""",
    "kotlin": """package a
class Kiln<T>(val fired: Boolean, n: Int = 1) : Base() {
  var lit = true
  /** Stokes the [Kiln]. */
  @Test suspend fun Int.stoke(vararg n: Int): String { listOf(1).map { it }; return "$n hot" }
  /** Builds one. */
  constructor() : this(true)
}""",
}
SOURCES["tsx"] = SOURCES["typescript"].replace("<T>`", "<a b={n} /> + `")
STRAY = ["", "", "", "\n", "\r", "é", "😀", "\ufeff", "\\", "\\u", '"', "'", "/*", "/**", "#", "\0"]
SOURCES_A_LANGUAGE, SHOWN = 40, 4


def damaged(source, generator):
    """Drop, repeat or replace a few tokens, and sometimes cut the end off."""
    tokens = re.findall(r"\w+|\s+|.", source)
    for _ in range(generator.choice([1, 1, 2, 5])):
        at = generator.randrange(len(tokens))
        tokens[at : at + generator.choice([0, 1, 1, 4])] = [
            generator.choice(generator.choice([STRAY, tokens]))
        ]
    data = "".join(tokens).encode()
    return data[: generator.randrange(len(data))] if generator.random() < 0.15 else data


def run(arguments):
    """Any exception but a PruferError comes out of this."""
    result = CliRunner().invoke(main, arguments.split(), catch_exceptions=False)
    assert result.exit_code in (0, 1, 2)
    return result


@pytest.mark.parametrize("language", LANGUAGES)
def test_only_a_prufer_error_comes_out(language, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    generator, ending = random.Random(language), LANGUAGES[language].endings.split()[0]
    Path("in").mkdir()
    Path(f"in/whole{ending}").write_text(SOURCES[language])
    for i in range(SOURCES_A_LANGUAGE):
        Path(f"in/{i}{ending}").write_bytes(damaged(SOURCES[language], generator))
    for word in re.finditer(r"\w+", source := SOURCES[language]):  # each word is left out once
        Path(f"in/at{word.start()}{ending}").write_text(
            source[: word.start()] + source[word.end() :]
        )
    ways = ["", "--keep-errors", *["--parser javalang"] * (language == "java")]
    for i, way in enumerate(ways):
        assert run(f"encode in --unit function --placeholders {way}").exit_code == 0
        target = ["summary", "name"][i % 2]
        assert run(f"dataset in -o out{i} -j1 --target {target} {way}").exit_code == 0
        for shown in range(SHOWN):
            run(f"show in/{shown}{ending} {way} {'--line 4 -o a.html' * (shown % 2)}")
    assert run("encode in").exit_code == 0
    run("names in --format sarif")
    run("encode in --concrete --keep-errors -o rows.jsonl")
    for row in map(json.loads, run("decode rows.jsonl --text").stdout.splitlines()):
        assert row["text"] == to_text(Path(row["path"]).read_bytes(), keep_bom=True)
