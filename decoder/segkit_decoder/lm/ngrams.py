"""A back-off model as a plain table: what estimation and ARPA files have in common."""

from typing import NamedTuple

from segkit_decoder.sentences import Floats, Ints

NO_CONTEXT = -1


class Ngrams(NamedTuple):
    """One row for each n-gram, shorter ones first. Logarithms are natural.

    UNKNOWN must have a unigram: it stands for every word that has none.
    """

    context: Ints
    """The row of the n-gram without its last word; NO_CONTEXT for a unigram."""
    word: Ints
    log_probability: Floats
    log_backoff: Floats
    """What it costs to leave this n-gram as a context; 0 where it is none."""
