import numpy as np
import pytest
import scipy.stats

from prufer import PruferError
from prufer.metrics import paired_bootstrap, score

REFERENCE = "gives the heat of the kiln"


def system(right):
    return score([REFERENCE if r else "wrong" for r in right], [REFERENCE] * len(right))


def test_interval_and_p_value_agree_with_the_t_test():
    ours, theirs = np.random.default_rng(1).random((2, 400)) < [[0.55], [0.5]]
    systems = {"ours": system(ours), "theirs": system(theirs)}
    found = paired_bootstrap(systems, baseline="theirs", samples=4000)
    interval = scipy.stats.ttest_1samp(100.0 * ours, 0).confidence_interval()
    estimate = found["ours"]["s_bleu"]
    assert (estimate.low, estimate.high) == pytest.approx(interval, abs=0.5)
    peer = scipy.stats.ttest_rel(1.0 * ours, 1.0 * theirs).pvalue
    assert estimate.p_value == pytest.approx(peer, abs=0.03)
    assert found["theirs"]["s_bleu"].p_value is None


def test_pairing_finds_a_small_steady_gain_and_no_gain_in_a_copy():
    base = np.arange(300) < 150
    systems = {"base": system(base), "copy": system(base), "more": system(np.arange(300) < 162)}
    found = paired_bootstrap(systems, baseline="base")
    assert found["more"]["c_bleu"].low < found["base"]["c_bleu"].score
    assert all(estimate.p_value < 0.01 for estimate in found["more"].values())
    assert all(estimate.p_value == 1 for estimate in found["copy"].values())
    assert found == paired_bootstrap(systems, baseline="base")


def test_a_gain_in_one_group_alone_is_not_significant():
    systems = {"base": system(np.arange(300) < 150), "more": system(np.arange(300) < 180)}
    groups = [str(example // 30) for example in range(300)]
    found = paired_bootstrap(systems, baseline="base", groups=groups)
    assert found["more"]["s_bleu"].p_value > 0.1


@pytest.mark.parametrize("options", [{"baseline": "b"}, {"samples": 0}, {"groups": ["x"]}])
def test_bad_options(options):
    with pytest.raises(PruferError, match=next(iter(options))):
        paired_bootstrap({"a": system([True, False])}, **options)


def test_systems_must_share_their_examples():
    with pytest.raises(PruferError, match="same examples"):
        paired_bootstrap({"a": system([True]), "b": system([True, False])})


def test_the_interval_of_several_seeds_has_the_standard_error_of_their_mean():
    seeds = {"ours": [60, 52, 71, 66, 55, 58, 63, 49], "theirs": [50, 61, 47, 58, 53, 44, 56, 52]}
    systems = {name: [system(np.arange(100) < n) for n in own] for name, own in seeds.items()}
    # With one group, every sample has the same examples, and only the seeds vary.
    found = paired_bootstrap(systems, baseline="theirs", groups=["a"] * 100)["ours"]["rouge_l"]
    error = np.hypot(*map(scipy.stats.sem, seeds.values()))
    assert (found.score, found.lead) == pytest.approx((59.25, 6.625))
    assert found.lead_high - found.lead_low == pytest.approx(2 * 1.96 * error, rel=0.08)
    by_both = paired_bootstrap(systems, baseline="theirs")["ours"]["rouge_l"]
    assert by_both.high - by_both.low > 1.5 * (found.high - found.low)
