"""How a segmenter split a model's training text, to notice later that it splits differently."""

import time
from collections import Counter
from itertools import chain
from pathlib import Path

from segkit.errors import SegkitError
from segkit.segmentation.pipeline import Preprocessor
from segkit.segmentation.segmented_text import SegmentedText
from segkit.segmentation.spacing_marks import plainly_marked

_SENTENCES, _BUILT_IN_SENTENCES = 200, 25
_LONGEST_SENTENCE = 200
_WORD_TYPES = 100_000
_WORDS_AT_ONCE = 2000
_SECONDS = 1.0

Sample = list[SegmentedText]
"""Batches, the most telling first."""


def draw_sample(text: SegmentedText, preprocessor: Preprocessor) -> Sample:
    """Some sentences; or, where context does not count, words, the most frequent first.

    Only an outside segmenter can change at any time, so only its sample is large.
    """
    rows = [row for row, words in enumerate(text.words) if 0 < len(words) <= _LONGEST_SENTENCE]
    wanted = _BUILT_IN_SENTENCES if preprocessor.is_built_in else _SENTENCES
    sentences = text.select(rows[:: len(rows) // wanted + 1])
    if not preprocessor.ignores_context:
        return [sentences]
    drawn = sentences if preprocessor.is_built_in else text
    tokens_of = dict(zip(chain(*drawn.words), chain(*drawn.tokens), strict=True))
    words = [word for word, _ in Counter(chain(*drawn.words)).most_common(_WORD_TYPES)]
    batches = [words[at : at + _WORDS_AT_ONCE] for at in range(0, len(words), _WORDS_AT_ONCE)]
    return [SegmentedText([batch], [[tokens_of[word] for word in batch]]) for batch in batches]


def check_sample(sample: Sample, preprocessor: Preprocessor, model: Path) -> None:
    """Refuse a segmenter that now splits differently. A slow one gets the first batches only."""
    for runner in preprocessor.runners:
        runner.ready()
    deadline = time.monotonic() + _SECONDS
    for batch in sample:
        then = chain.from_iterable(batch.tokens)
        now = chain.from_iterable(preprocessor.segment(batch.words))
        for old, new in zip(chain(then, [[]]), chain(now, [[]]), strict=False):
            if list(map(plainly_marked, old)) != list(map(plainly_marked, new)):
                raise SegkitError(
                    f"The segmenter {preprocessor.name!r} now splits differently: it gives "
                    f"{' '.join(new)!r} where {model} was trained on {' '.join(old)!r}. Train "
                    "the model again, or restore the segmenter, its files and its options."
                )
        if time.monotonic() > deadline:
            return
