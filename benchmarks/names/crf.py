"""Fitting a linear-chain conditional random field, with AdaGrad and a softmax margin.

A fit takes about a second, so every choice about the tagger can be cross-validated.
"""

import numpy as np
from numpy.typing import NDArray

from prufer.jit import Longs, kernel
from prufer.names.tagger import TAGS

Floats = NDArray[np.float64]
TAG_COUNT = len(TAGS)
RATE = 0.1
MARGIN = 3.0  # training goes on until the right tag leads the others by about this score
SETTLED = 0.003  # a word whose gradient is below this changes no weight


@kernel
def gradients(scores: Floats, transitions: Floats, tags: Longs) -> tuple[Floats, Floats]:
    """Give the gradients of the log-probability of ``tags`` by one name's scores and transitions.

    Each is what ``tags`` holds less what the model expects, by the forward-backward algorithm.
    """
    own, step = np.exp(scores - scores.max()), np.exp(transitions)
    forward, backward = own.copy(), np.ones_like(own)
    for i in range(1, len(tags)):
        j = len(tags) - 1 - i
        for a in range(TAG_COUNT):
            into = out_of = 0.0
            for b in range(TAG_COUNT):
                into += forward[i - 1, b] * step[b, a]
                out_of += step[a, b] * own[j + 1, b] * backward[j + 1, b]
            forward[i, a], backward[j, a] = own[i, a] * into, out_of
    total = forward[-1].sum()
    by_score, by_transition = -forward * backward / total, np.zeros_like(step)
    for i in range(len(tags)):
        by_score[i, tags[i]] += 1
    for i in range(1, len(tags)):
        by_transition[tags[i - 1], tags[i]] += 1
        for a in range(TAG_COUNT):
            for b in range(TAG_COUNT):
                paths = forward[i - 1, a] * step[a, b] * own[i, b] * backward[i, b]
                by_transition[a, b] -= paths / total
    return by_score, by_transition


@kernel
def fit(
    features: Longs,
    word_starts: Longs,
    name_starts: Longs,
    tags: Longs,
    worth: Floats,
    order: Longs,
) -> tuple[Floats, Floats]:
    """Give the weights of each feature and of each transition, after a step for each of ``order``.

    The features are numbered from 0, and laid out as in `Features`. Each word has one of ``tags``,
    and each name counts as much as its ``worth``.
    """
    weights = np.zeros((features.max() + 1, TAG_COUNT))
    transitions = np.zeros((TAG_COUNT, TAG_COUNT))
    squares, transition_squares = np.ones(len(weights)), np.ones_like(transitions)
    for name in order:
        first, end = name_starts[name], name_starts[name + 1]
        right, scores = tags[first:end], np.zeros((end - first, TAG_COUNT))
        for i in range(end - first):
            scores[i, right[i]] -= MARGIN
            for feature in features[word_starts[first + i] : word_starts[first + i + 1]]:
                for tag in range(TAG_COUNT):
                    scores[i, tag] += weights[feature, tag]
        by_score, by_transition = gradients(scores, transitions, right)
        for i in range(end - first):
            change = worth[name] * by_score[i]
            if change[right[i]] < SETTLED:
                continue
            square = (change * change).sum()
            for feature in features[word_starts[first + i] : word_starts[first + i + 1]]:
                squares[feature] += square
                rate = RATE / np.sqrt(squares[feature])
                for tag in range(TAG_COUNT):
                    weights[feature, tag] += rate * change[tag]
        by_transition *= worth[name]
        transition_squares += by_transition**2
        transitions += 2 * RATE * by_transition / np.sqrt(transition_squares)
    return weights, transitions
