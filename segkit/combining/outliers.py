"""Finds the hypotheses of one line that are no translations of it: remarks, refusals and loops."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from statistics import median

from segkit.text.scripts import has_unspaced

_LONGEST, _SHORTEST = 1.4, 0.5
"""Times the median length."""
_SLACK = 15
"""Characters that a hypothesis may be beyond those, which matters for short lines."""
_LEAST_AGREEMENT = 0.35
"""As a share of the median hypothesis's agreement with the others."""
_CLEAR_AGREEMENT = 0.3
"""Below this median, the hypotheses differ too much for any to stand out."""
_COPIED = 0.8
"""The share of its letter sequences that a copy has in common with the source."""


def standings(texts: Sequence[str], source: str = "") -> list[float | None]:
    """For each text, how far the others agree with it, from 0 to 1. None marks an outlier.

    It takes three texts to tell, and at least half of them are no outliers.
    """
    if len(texts) < 3:
        return [1.0] * len(texts)
    size = 2 if has_unspaced(texts[0] + texts[-1]) else 3
    sequences = [_sequences(text, size) for text in texts]
    holders = Counter(chain.from_iterable(sequences))
    agreement = [
        (sum(map(holders.__getitem__, own)) / len(own) - 1) / (len(texts) - 1) for own in sequences
    ]
    usual, length = median(agreement), median(map(len, texts))
    least = _LEAST_AGREEMENT * usual if usual > _CLEAR_AGREEMENT and length > _SLACK else 0
    of_source = _sequences(source, size)
    copied = [len(own & of_source) / len(own) for own in sequences]
    is_translated = median(copied) < _COPIED / 2
    fits = [
        _SHORTEST * length - _SLACK <= len(text) <= _LONGEST * length + _SLACK
        and agreed >= least
        and not (is_translated and share > _COPIED)
        for text, agreed, share in zip(texts, agreement, copied, strict=True)
    ]
    is_clear = 2 * sum(fits) >= len(fits)
    return [own if fit or not is_clear else None for own, fit in zip(agreement, fits, strict=True)]


def _sequences(text: str, size: int) -> set[str]:
    padded = f" {text.lower()} "
    return {padded[start : start + size] for start in range(max(len(padded) - size + 1, 1))}
