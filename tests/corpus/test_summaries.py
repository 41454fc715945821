import time

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from prufer.corpus.summaries import summary_of
from prufer.errors import OptionError
from prufer.languages import LANGUAGES

CONVENTIONS = sorted({language.docs.convention for language in LANGUAGES.values()})

SENTENCES = {
    "Fires it. More.": "Fires it.",
    "Fires it": "Fires it",
    "Fires\n   it.\tMore.": "Fires it.",
    "Fires it\n\nMore.": "Fires it",
    "Gives 3.5 or a.b, i.e. Heat. More.": "Gives 3.5 or a.b, i.e. Heat.",
    "Gives cups, mugs etc. in order. More.": "Gives cups, mugs etc. in order.",
    "Gives cups, mugs etc. More.": "Gives cups, mugs etc.",
    "Follows sec. 6 of it. More.": "Follows sec. 6 of it.",
    "Reads from p. n is the size.": "Reads from p.",
    "Gives X. More.": "Gives X.",
    "Fires (as in Rec. X) once. More.": "Fires (as in Rec. X) once.",
    "Fires (just once.) More.": "Fires (just once.)",
    'Says "done." More.': 'Says "done."',
    "Fires a ... z in turn. More.": "Fires a ... z in turn.",
    "Is it hot? More.": "Is it hot?",
    "Like hot? but gives a ? B : c. More.": "Like hot? but gives a ? B : c.",
    "Gives one of:\n- heat\n- cold": "Gives one of:",
    "Fires it\n--------\nMore.": "Fires it",
    "--------\nFires it.": "Fires it.",
    "1. Fires it.\n2. More.": "Fires it.",
    "fireKiln\n\nFires it.": "Fires it.",
    "fire(heat, time) -> None\n\nFires it.": "Fires it.",
    "窯を焚く。詳細。": "窯を焚く。",
    "窯を３．５度に焚く．詳細．": "窯を３．５度に焚く．",
    "भट्ठी जलाता है। और।": "भट्ठी जलाता है।",
    "بھٹی جلاتا ہے۔ مزید۔": "بھٹی جلاتا ہے۔",
    "Gives the temp. now. More.": "Gives the temp. now.",
    "Gives the diam. of a pot. More.": "Gives the diam. of a pot.",
    "Gives the config. used now. More.": "Gives the config. used now.",
    "Reads the config. path must exist.": "Reads the config.",
    "=== Firing. ===": None,
    "Follows Ann B. Potter in this. More.": "Follows Ann B. Potter in this.",
    "Fires Kiln B. The rest waits.": "Fires Kiln B.",
    "Fires it\nReturns: the heat": "Fires it",
    "Fires it\nNOTE: hot": "Fires it",
    "Fires it::\n\n  fire()": "Fires it:",
    "Fires it ::\n\n  fire()": "Fires it",
    "=== Firing ===\nFires it.": "Fires it.",
    "-----\nFiring\n-----\nFires it.": "Fires it.",
    "\\brief Fires it\n\\param n": "Fires it",
    "pylint: disable=a\nFires it.": "Fires it.",
    "Private helper functions": None,
    "Fires it\nReturns 0 if cold": "Fires it",
    "Fires it as in\nThe Book. More.": "Fires it as in The Book.",
    "Fires it\nStokes the kiln until it is hot.": "Fires it",
    "fires it\nreturn true if hot": "fires it",
    "Fires it and will\nreturn true if hot": "Fires it and will return true if hot",
    "ignore": None,
    "Fires the kiln once\nKeeps it hot": "Fires the kiln once",
    "heat, time = fire(n)\nFires it.": "Fires it.",
    "Fires both\nA and B.": "Fires both A and B.",
    "Fires an old\nRaku kiln. More.": "Fires an old Raku kiln.",
    "Fires it\nn: the heat\nm: the time": "Fires it",
    "Fires a gas-\nfired kiln.": "Fires a gas-fired kiln.",
    "Args: the heat.": None,
    "Fires \x1b\u202eit\ud800.": "Fires it.",
    "Calls a 👩\u200d🔧.": "Calls a 👩\u200d🔧.",
    "": None,
    " \n ": None,
    "... 42": None,
    "TODO: describe.": None,
    "https://example.org/1": None,
}

DOCS = {
    "javadoc": {
        "/**/": None,
        "/***/": None,
        "/**\n * <p>\n * Returns the heat.\n */": "Returns the heat.",
        "/** Fires. **/": "Fires.",
        "/**\n * Fires\n ** it\n * @param n The heat.\n */": "Fires it",
        "/** Fires it @param n The heat. */": "Fires it",
        "/** Reads @Heat or a@b.c. */": "Reads @Heat or a@b.c.",
        "/** @return the heat. */": None,
        "/** {@inheritDoc} <p>This one is hotter. */": None,
        "/** Fires. {@inheritDoc} */": "Fires.",
        "/** {@return the {@code int} heat} More. */": "Returns the int heat.",
        "/** {@summary Fires. Twice.} More. */": "Fires. Twice.",
        "/** Gives {@code {a. {B}}} now. More. */": "Gives {a. {B}} now.",
        "/** Gives {@code <b>&lt;} or {@literal a<b}. */": "Gives <b>&lt; or a<b.",
        "/** Like {@link #f(int, int)} or {@link A#g}. */": "Like f(int, int) or A.g.",
        "/** Is {@linkplain A#f(a, b) {@code very} hot}. */": "Is very hot.",
        "/** Adapts a {@code Sink to it. */": "Adapts a Sink to it.",
        '/** <p>A <A HREF="a.html">hot</A> <b>List<B></b><ul><li>More. */': "A hot List<B>",
        "/** Is a < b &amp;&amp; c&nbsp;> &copy &#233;? */": "Is a < b && c > &copy é?",
        "/** Gives 2<sup>n-1</sup>, the n<sup>th</sup> x<sub>i</sub>. */": (
            "Gives 2^(n-1), the nth x_i."
        ),
        "/** Opens the caf\\u00e9. */": "Opens the café.",
        "/// Gives the `heat` of a [kiln](Kiln).\n/// More.": "Gives the heat of a kiln.",
    },
    "jsdoc": {
        "/** Gives **the** `a. B` of Array<T>. More. */": "Gives the a. B of Array<T>.",
        "/** See {@link a|b}, [c]{@link d}, {@link http://e#f}. */": "See b, c, http://e#f.",
        "/** Gives a[i][j] * b * c for snake_case_names. */": (
            "Gives a[i][j] * b * c for snake_case_names."
        ),
        "/**\n * @async\n * @description Fires it.\n * @param a\n */": "Fires it.",
        "/**\n * @private\n * Fires it.\n */": "Fires it.",
        "/** @brief Fires it. */": "Fires it.",
        "/** @internal */": None,
    },
    "phpdoc": {
        "/**\n * Fires $n {@see Kiln::fire()} times\n *\n * More.\n */": (
            "Fires $n Kiln::fire() times"
        ),
        "/**\n * {@inheritdoc}\n */": None,
    },
    "doxygen": {
        "/**\n * More.\n * @brief Fires a %kiln @a n times\n * @param n\n */": (
            "Fires a kiln n times"
        ),
        "/*! \\fn void fire()\n * Fires \\p n of \\c Kiln. */": "Fires n of Kiln.",
        "/// fire - Fires @kiln \\returns heat": "Fires @kiln",
        "//! Gives @f$ x. Y @f$.": "Gives x. Y.",
        "/**\n * fire() - heat a kiln\n * @k: the kiln\n */": "heat a kiln",
        "/**\n * kiln_new: (skip)\n * @n: the heat,\n * in K\n *\n * Makes a #Kiln at @n.\n */": (
            "Makes a Kiln at n."
        ),
        "/**\n * kiln_heat:\n *\n * Returns: (transfer none): the heat\n */": None,
        "/*\n * Function: fire\n * Inputs: none\n * Purpose: Fires it.\n */": "Fires it.",
        "/// @copydoc fire": None,
        "/// @overload": None,
    },
    "xmldoc": {
        '/// <summary>\n/// Fires a <see cref="T:Kiln{T}"/> <paramref name="n" /> times\n'
        "/// </summary>\n/// <returns>More.</returns>": "Fires a Kiln<T> n times",
        '/// <summary><para>Is <see langword="null"/> &lt; <c>a. B</c></para>More.</summary>': (
            "Is null < a. B"
        ),
        '/// <remarks>More.</remarks><summary>A <see cref="K">kiln</see>.</summary>': "A kiln.",
        "/// Fires it.": "Fires it.",
        "/// <inheritdoc/>": None,
        "/// <summary><inheritdoc/></summary>": None,
        '/// <param name="n">The heat.</param>': None,
    },
    "docstring": {
        "\n  Is *the* ``a. B`` of *args and **kwargs.\n": "Is the a. B of *args and **kwargs.",
        ":py:class:`~a.Kiln` for a `site <http://a>`_.": "Kiln for a site.",
        "Fires it\n  :param n: Heat.": "Fires it",
        "Fires it\n  Args:\n    n: Heat.": "Fires it",
        "Returns\n  the heat.": "Returns the heat.",
        "Returns: the heat.": "Returns: the heat.",
        "Parameters\n----------\nn : int": None,
        "\n  >>> fire()\n  Hot.": None,
    },
    "godoc": {
        "// Fire heats\n// an [io.Reader] of []T, a[N]. More.": (
            "Fire heats an io.Reader of []T, a[N]."
        ),
        "/*\nFire heats.\n*/": "Fire heats.",
        "// Fire heats\n// @Router /fire [get]": "Fire heats",
        "// @Tags kilns\n// @Summary Fires a kiln\n// @Router /fire [get]": "Fires a kiln",
        "// Deprecated: Use Heat.": None,
    },
    "rdoc": {
        "##\n# Fires +kiln+ _n_ times, <tt>a. B</tt>, 1 + 2 + 3.": (
            "Fires kiln n times, a. B, 1 + 2 + 3."
        ),
        "# call-seq:\n#   fire(n) -> nil\n#   fire\n#\n# Fires a \\Kiln.": "Fires a Kiln.",
        "# :category: Heat\n#\n# Fires {it}[rdoc-ref:Kiln] by {#heat}\n# @param n": (
            "Fires it by #heat"
        ),
        "#--\n# Hidden.\n#++\n# Fires.": "Fires.",
        "# == Args\n#\n# n\n#\n# == Description\n#\n# Fires.": "Fires.",
        "=begin rdoc\nFires\n=end": "Fires",
        "# {include:Kiln#fire}": None,
        "# Public: Fires it.": "Fires it.",
        "# (see Kiln#fire)": None,
        "# @return [Integer] the heat": None,
    },
    "rustdoc": {
        "/// Gives a [`Vec<T>`], [Kiln], [`&[u8]`][s] or [u8].": (
            "Gives a Vec<T>, Kiln, &[u8] or [u8]."
        ),
        "/// Like [`a`](Self::a()) but _hot_\n/// # Panics": "Like a but hot",
        "/** Fires. */": "Fires.",
        "/// # Safety\n///\n/// Must be cold.": None,
        "/// ```\n/// fire();\n/// ```": None,
    },
}

PIECES = [
    *" \n.?(){}[]<>&*_`+#@\\:-=aA\0\ud800",
    *("\n * ", "\n# ", "\n--\n", "{@code ", "{@link ", "{@return ", "<a x=", "<code>", "<sup>"),
    *("&#0;", "e.g. ", ":a:`", "](", "\\f$", "<see a='", "call-seq:", "----", "\\ud800", "a("),
]


@pytest.mark.parametrize(("text", "summary"), SENTENCES.items(), ids=ascii)
def test_first_sentence(text, summary):
    assert summary_of(text, "docstring") == summary


@pytest.mark.parametrize(
    ("convention", "doc", "summary"),
    [(convention, *case) for convention, cases in DOCS.items() for case in cases.items()],
)
def test_convention(convention, doc, summary):
    assert summary_of(doc, convention) == summary


@pytest.mark.parametrize(
    ("doc", "summary"),
    [
        ("/* fire\n * Heats it. */", "Heats it."),
        ("/* Kiln::fire(int n)\n *\n * heats it. */", "heats it."),
        ("// fire: heats it.", "heats it."),
        ("// fire\n// . Heats it\n// . More", "Heats it"),
        ("/** Method fire */", None),
        ("// fire heats it.", "fire heats it."),
        ("// fire\n// heats it.", "fire heats it."),
        ("// Usually: heats it.", "Usually: heats it."),
        ("/** fire() */", None),
    ],
)
def test_the_name_as_a_title_is_passed_over(doc, summary):
    assert summary_of(doc, "doxygen", name="fire") == summary


def test_an_unknown_convention_is_refused():
    with pytest.raises(OptionError, match="choose from javadoc"):
        summary_of("Fires.", "kilndoc")


@pytest.mark.parametrize("convention", CONVENTIONS)
@given(st.sampled_from(["/** ", "/// ", "# ", ""]), st.lists(st.sampled_from(PIECES)).map("".join))
@example("/** ", "a \0 b \0")
def test_any_text_gives_one_clean_line_or_none(convention, mark, text):
    summary = summary_of(mark + text, convention)
    assert summary is None or (summary.isprintable() and summary == " ".join(summary.split()) != "")


@pytest.mark.parametrize("convention", CONVENTIONS)
def test_long_runs_of_unclosed_markup_do_not_hang(convention):
    for piece in PIECES:
        start = time.process_time()
        summary_of("/** a " + piece * 10_000, convention)
        assert time.process_time() - start < 2, piece
