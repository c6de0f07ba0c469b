"""Ordering a bag of words by a language model: translation in which each word is its own option."""

import os
from itertools import chain
from pathlib import Path

import numpy as np

from segkit.errors import SegkitError
from segkit.lm.files import read_language_model
from segkit.settings import BeamSettings, validated
from segkit.text.normalize import target_folding
from segkit.text.paths import source_name
from segkit.text.reader import Source, read_lines
from segkit.text.spacing import detokenize
from segkit.text.tokenize import tokenizer
from segkit.text.vocabulary import Vocabulary
from segkit_decoder.lm.automaton import compile_model
from segkit_decoder.parallel import map_threads
from segkit_decoder.search.decode import Batch, Search
from segkit_decoder.search.problem import (
    REORDERING_FEATURES,
    WINDOW,
    Lattices,
    NgramModels,
    Options,
    Spans,
)
from segkit_decoder.sentences import Sentences

MAX_WORDS = WINDOW - 2
"""The search's widest jump."""

_BAGS_AT_ONCE = 64
_WEIGHTS = np.array([0, 0, *[0] * REORDERING_FEATURES, 1.0])
"""An option's one feature, distortion and reordering count for nothing beside the model."""


def lm_unscramble(
    model: str | os.PathLike[str],
    text: Source,
    *,
    beam: int = 1000,
    tokenized: bool = False,
    encoding: str = "utf-8",
    threads: int | None = None,
) -> list[str]:
    """Each line's words in the order that `model` finds likeliest. Their given order is ignored."""
    validated(BeamSettings, {"beam": beam})
    search = Search(beam, MAX_WORDS, options_per_span=1)
    lines, vocabulary = read_lines(text, encoding), Vocabulary()
    stored = read_language_model(Path(model), vocabulary)
    tokenized = tokenized or stored.tokenized
    words_of = str.split if tokenized else tokenizer(stored.lang, stored.letters).words
    bags, fold_case = [sorted(words_of(line)) for line in lines], target_folding(stored.lang)
    for number, bag in enumerate(bags, 1):
        if len(bag) > MAX_WORDS:
            raise SegkitError(
                f"{source_name(text)}, line {number}: up to {MAX_WORDS} words can be ordered, and "
                f"it has {len(bag)}. Put each sentence on a line of its own."
            )
    models = NgramModels.of([compile_model(stored.ngrams)])

    def order(first: int) -> list[list[str]]:
        part = bags[first : first + _BAGS_AT_ONCE]
        seen = part if tokenized else [list(map(fold_case, bag)) for bag in part]
        paths = _as_batch(Lattices.linear(vocabulary.encode(seen)), models).search(_WEIGHTS, search)
        words = list(chain.from_iterable(part))
        return [[words[at] for at in row] for row in Sentences(paths.option, paths.offsets).rows()]

    ordered = chain.from_iterable(map_threads(order, range(0, len(bags), _BAGS_AT_ONCE), threads))
    return [" ".join(words) if tokenized else detokenize(words, stored.lang) for words in ordered]


def _as_batch(bags: Lattices, models: NgramModels) -> Batch:
    count = len(bags.token)
    one_each = np.arange(count + 1)
    options = Options(
        groups=one_each,
        features=np.zeros((count, 1), np.float32),
        reordering=np.zeros((count, REORDERING_FEATURES), np.float32),
        unknown=np.zeros(count, np.bool_),
        streams=Sentences(bags.token, one_each),
    )
    spans = Spans(bags.start, bags.end, np.arange(count, dtype=np.int32), bags.features)
    return Batch(bags, spans, options, models)
