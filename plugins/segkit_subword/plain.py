"""Segmenters that learn nothing."""

from collections.abc import Sequence

import segkit


class Tok(segkit.WordSegmenter):
    """Split off punctuation and nothing else: the baseline."""

    name = "tok"

    def segment_word(self, word: str) -> list[str]:
        return [word]

    def join(self, tokens: Sequence[str]) -> list[str]:
        return list(tokens)
