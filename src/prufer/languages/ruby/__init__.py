"""Ruby."""

from prufer.languages.record import Language, each

RUBY = Language(
    name="ruby",
    endings=".rb .rake",
    project_marks="Gemfile",
    grammar="tree_sitter_ruby:language",
    atoms="identifier constant",
    strings="string heredoc_body regex delimited_symbol subshell bare_string bare_symbol character",
    interpolations="interpolation",
    fragments="string_content heredoc_content",
    numbers="integer float rational complex",
    punctuation=Language.punctuation + " end",
    kept={"call": ".", "block_parameters": ";"},
    lone={"block_parameters": ","},
    implied=each("method singleton_method", "def") | {"interpolation": "#{"},
    functions="method singleton_method",
    function_mark=b"def",
    trailing={"heredoc_body": "heredoc_beginning"},  # def label = <<~TEXT
    holders="argument_list call",  # private def ...
    calls="call",
    name_fields={"call": "method", "setter": ""},
    folder=__package__,
)
