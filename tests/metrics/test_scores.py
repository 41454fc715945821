from types import SimpleNamespace

import pytest
import sacrebleu
from hypothesis import given
from hypothesis import strategies as st
from nltk.translate.bleu_score import SmoothingFunction, sentence_bleu
from rouge_score.rouge_scorer import RougeScorer

from prufer import PruferError
from prufer.metrics import meteor, score, score_systems


def sentences(shortest):
    return st.lists(st.sampled_from(["a", "b", "c", "é", "."]), min_size=shortest, max_size=12).map(
        " ".join
    )


@given(sentences(0), sentences(1))
def test_sentence_scores_equal_nltk_and_rouge_score(prediction, reference):
    scores = score([prediction], [reference])
    smoothing = SmoothingFunction().method4
    nltk = sentence_bleu([reference.split()], prediction.split(), smoothing_function=smoothing)
    rouge = RougeScorer(["rougeL"], tokenizer=SimpleNamespace(tokenize=str.split))
    assert scores["s_bleu"] == pytest.approx(100 * nltk)
    assert scores["rouge_l"] == pytest.approx(100 * rouge.score(reference, prediction)["rougeL"][2])


@given(st.lists(st.tuples(sentences(0), sentences(1)), min_size=1, max_size=6))
def test_corpus_bleu_equals_sacrebleu(pairs):
    predictions, references = zip(*pairs, strict=True)
    peer = sacrebleu.corpus_bleu(predictions, [references], tokenize="none")
    assert score(predictions, references)["c_bleu"] == pytest.approx(peer.score)


def test_codexglue_bleu_by_hand():
    # gets max _ size .  against  gets the max _ size .
    precision = 5 / 5 * (3 + 1) / (4 + 1) * (2 + 1) / (3 + 1) * (1 + 1) / (2 + 1)
    expected = 100 * precision**0.25 * 2.718281828 ** (1 - 7 / 6)
    scores = score(["Gets MAX_SIZE."], ["gets the max_size ."])
    assert scores["codexglue_bleu"] == pytest.approx(expected)


def test_an_empty_prediction_scores_zero_and_counts():
    assert set(score([""], ["a"]).values()) == {0}
    scores = score(["a b c d", " "], ["a b c d", "a b c d"])
    assert scores["s_bleu"] == scores["rouge_l"] == scores["codexglue_bleu"] == 50
    assert scores["c_bleu"] == pytest.approx(36.79, abs=0.01)


def test_an_accent_is_the_same_composed_or_not():
    assert set(score(["a cafe\u0301 is open"], ["a caf\xe9 is open"]).values()) == {100}


def test_the_signature_names_the_tokeniser():
    pair = ["Gives the kiln's heat."], ["gives the kiln ' s heat ."]
    plain, tokenised = score(*pair), score(*pair, tokenize=True)
    assert plain["rouge_l"] < 25 and "tok:whitespace" in plain.signature
    assert set(tokenised.values()) == {100} and "tok:prufer-2" in tokenised.signature


@pytest.mark.parametrize(
    ("predictions", "references", "message"),
    [
        (["a"], ["a", "b"], "1 predictions for 2 references"),
        ([], [], "nothing to score"),
        (["a", "b"], ["a", " "], "reference 2 is empty"),
        ("ab", "ab", "lists of strings"),
    ],
)
def test_refusals(predictions, references, message):
    with pytest.raises(PruferError, match=message):
        score(predictions, references)


@pytest.mark.skipif(not meteor.is_installed(), reason="needs the extra 'meteor' and Java")
def test_meteor_equals_the_programs_own_total():
    references = ["returns the size of the list .", "closes a big stream", "größe setzen", "x"]
    predictions = ["returns the size of the list .", "shuts the large streams", "größe", ""]
    odd = ["a ||| b\nc", "|||", "\0", "x"]
    scored = score_systems({"plain": predictions, "odd": odd}, references, meteor=True)
    # What pycocoevalcap's Meteor().compute_score gives, which has the program add up the counts.
    assert scored["plain"]["meteor"] == pytest.approx(36.8391958, abs=1e-6)
    assert meteor.meteor(scored["odd"].statistics["meteor"][3]) == 100
    assert scored["plain"].signature.endswith("meteor:1.5-en-norm")


def test_without_java_there_is_no_meteor(monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "meteor" not in score(["a"], ["a"], meteor=None)
    with pytest.raises(PruferError, match=r"Java|extra 'meteor'"):
        score(["a"], ["a"], meteor=True)


def test_subtoken_scores_sum_the_words_of_all_names():
    predictions = ["heat get", "set Door size", "", "user name"]
    references = ["get heat", "set door", "is open now", "username"]
    found = score(predictions, references, names=True)
    # Five words are right, "size" is wrong, and the three of the third name are missed.
    assert found["subtoken_precision"] == pytest.approx(100 * 5 / 6)
    assert found["subtoken_recall"] == pytest.approx(100 * 5 / 8)
    assert found["subtoken_f1"] == pytest.approx(100 * 2 / (6 / 5 + 8 / 5))
    assert set(found.take([2]).values()) == {0}
