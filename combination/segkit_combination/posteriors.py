"""An n-gram's posterior: the probability that a reference has it.

A logistic regression learns it from the systems that have the n-gram, and from what kind it is. A
tuning set of 600 sentences gives a metric little to go on, but labels 200,000 n-grams.
"""

import numpy as np
from scipy.special import expit

from segkit_combination.agreement import ORDER, Agreement
from segkit_combination.hypotheses import CombinationTask
from segkit_decoder.lm.automaton import known_words, score_tokens
from segkit_decoder.numbering import number, pair_keys
from segkit_decoder.sentences import UNKNOWN, Doubles, Flags, Floats, Ints, Sentences

NGRAM_FEATURES = (
    "bias",
    "support",
    "log_support",
    "unanimous",
    "repeated",
    "elsewhere",
    "support_elsewhere",
    "rarest_word",
    "word_frequency",
    "punctuation",
    "letters",
    "unknown",
    "text_probability",
    "text_cohesion",
)
_RIDGE = 10.0


class PosteriorModel:
    """Coefficients are [order, feature], with one more feature for each system: its own vote."""

    def __init__(self, agreement: Agreement, trust: Doubles, task: CombinationTask) -> None:
        spellings = task.spellings
        self._size = len(agreement.order)
        support = agreement.support(trust)
        self._items = [
            np.flatnonzero((agreement.order == order) & (support > 0))
            for order in range(1, ORDER + 1)
        ]
        self._sentences = [agreement.sentence[items] for items in self._items]
        texts = [agreement.words_of(items) for items in self._items]
        frequencies = np.bincount(texts[0][:, 0], support[self._items[0]], spellings.size)
        traits = _word_traits(spellings, frequencies.astype(np.float64))
        self._ngram_features = [
            np.column_stack(
                (
                    _ngram_features(words, support[items], agreement.is_repeat(items), traits),
                    _text_features(words, task.text_lm),
                    agreement.votes[items] - support[items, None],
                )
            ).astype(np.float32)
            for items, words in zip(self._items, texts, strict=True)
        ]

    def fit(self, matched: Flags, sentences: Flags) -> Doubles:
        """Learn from the items of the chosen `sentences`; `matched` tells each item's label."""
        return np.array(
            [
                _regress(features[sentences[sentence]], matched[items][sentences[sentence]])
                for features, items, sentence in zip(
                    self._ngram_features, self._items, self._sentences, strict=True
                )
            ]
        )

    def predict(self, coefficients: Doubles) -> Floats:
        """For each item; 0 for those that no system has."""
        posteriors = np.zeros(self._size, np.float32)
        for features, items, row in zip(
            self._ngram_features, self._items, coefficients, strict=True
        ):
            posteriors[items] = expit(np.einsum("ic,c->i", features, row.astype(np.float32)))
        return posteriors


def _word_traits(spellings: Sentences, frequencies: Doubles) -> Doubles:
    """[trait, word]: log frequency, whether it is punctuation, and log length."""
    initials = np.append(spellings.tokens, 0)[spellings.offsets[:-1]]
    punctuation = ~np.char.isalnum(initials.astype(np.uint32).view("U1"))
    return np.array([np.log1p(frequencies), punctuation, np.log1p(spellings.lengths)])


def _ngram_features(words: Ints, support: Floats, repeated: Flags, traits: Doubles) -> Doubles:
    """Those that need no language model. Counts are centred, as they grow with the text."""
    kind = words[:, 0]
    for column in words.T[1:]:
        kind = number(pair_keys(kind, column))[0]
    frequency, punctuation, letters = traits[:, words]
    counts = np.array(
        [
            np.log(np.bincount(kind)[kind]),
            np.log1p(np.bincount(kind, support)[kind] - support),
            frequency.min(1),
            frequency.mean(1),
        ]
    )
    counts -= counts.sum(1, keepdims=True) / max(len(kind), 1)
    votes = np.ones(len(kind)), support, np.log(support), support > 0.99, repeated
    return np.column_stack((*votes, *counts, punctuation.sum(1), letters.mean(1)))


def _text_features(words: Ints, model: Ints | None) -> Doubles:
    """Whether the text lacks a word; how probable the words are after the first, and how much
    more probable than alone."""
    if model is None:
        return np.zeros((len(words), 3))
    # An unknown word before each n-gram leaves the model without a history.
    vocabulary = np.arange(words.max(initial=0) + 1, dtype=np.int32)
    together, alone = (
        score_tokens(model, _after_unknown(rows)).reshape(len(rows), rows.shape[1] + 2)[:, 1:-1]
        for rows in (words, vocabulary[:, None])
    )
    cohesion = np.clip(together - alone[words, 0], -4, 6)[:, 1:].sum(1)
    unknown = ~np.isin(words, known_words(model)).all(1)
    return np.column_stack((unknown, np.maximum(together, -12)[:, 1:].sum(1), cohesion))


def _after_unknown(words: Ints) -> Sentences:
    rows = np.insert(words, 0, UNKNOWN, axis=1)
    return Sentences(rows.ravel(), np.arange(len(rows) + 1) * rows.shape[1])


def _regress(features: Floats, labels: Flags) -> Doubles:
    from sklearn.linear_model import LogisticRegression

    # Two rows of zeros change nothing, but make sure that both labels occur.
    rows = np.vstack((features, np.zeros((2, features.shape[1]))))
    model = LogisticRegression(fit_intercept=False, solver="newton-cholesky")
    # Lighter rows are a stronger ridge, whose own option was renamed in scikit-learn 1.10.
    model.fit(rows, np.append(labels, [False, True]), np.full(len(rows), 1 / _RIDGE))
    return np.asarray(model.coef_[0])
