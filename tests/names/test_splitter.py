import pytest
from hypothesis import given
from hypothesis import strategies as st

from prufer import FormatError, subtokens
from prufer.names import split
from prufer.names.lexicon import Lexicon, lexicon


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("Net::parseHTTPHeader2", "Net parse HTTP Header 2"),
        ("~Kiln", "Kiln"),
        ("os.path.__init__", "os path init"),
        ("größeÄndern", "größe Ändern"),
        ("maxlen", "max len"),
        ("sockaddr_in", "sock addr in"),
        ("MAXPATHLEN", "MAX PATH LEN"),
        ("nbytes", "n bytes"),
        ("failonerror", "fail on error"),
        ("timestamp", "timestamp"),
        ("getHostname", "get Hostname"),
        ("unpickling", "unpickling"),
        ("toUtf8", "to Utf8"),
        ("isIPv6Address", "is IPv6 Address"),
        ("Log4jI18n", "Log4j I18n"),
        ("utf_8", "utf 8"),
        ("vec3", "vec 3"),
        ("getURLsFor", "get URLs For"),
        ("URLIsValid", "URL Is Valid"),
        ("HTTPserver", "HTTP server"),
        ("XMLReader", "XML Reader"),
        ("", ""),
        ("__", ""),
    ],
)
def test_split(name, words):
    assert split(name) == words.split()


@given(st.text("abeilnmxsUIDRLPv0268_.$éÉ", max_size=24) | st.text(max_size=8))
def test_no_character_of_a_word_is_lost_or_added(name):
    words = split(name)
    assert "".join(words) == "".join(subtokens.split(name))
    assert all(words)


def test_a_very_long_run_is_left_whole():
    assert split("maxlen" * 10_000) == ["maxlen" * 10_000]


def test_the_lexicon_knows_tense_and_adjectives():
    assert lexicon()["recycle"].classes == "v"
    assert lexicon()["allows"].classes == "z"
    assert "e" in lexicon()["written"].classes
    assert "a" in lexicon()["interesting"].classes
    assert lexicon()["qqzz"] == lexicon()["zzqq"]


def test_a_lexicon_of_another_version_is_refused():
    with pytest.raises(FormatError, match="prufer lexicon 1"):
        Lexicon("prufer lexicon 2\nword\tn\t1")
