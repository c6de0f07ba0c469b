"""Rough stems in any language, by which the aligner shares counts between forms of a word."""

from collections import Counter
from collections.abc import Collection

from segkit.text.vocabulary import Vocabulary
from segkit_decoder.sentences import Ints

STEM_LETTERS = 3
_PREFIX_LENGTHS = (3, 2, 1)
_LEAST_WORDS, _LEAST_SHARE = 20, 0.3


def productive_prefixes(vocabulary: Vocabulary) -> list[str]:
    """Beginnings, such as `un` or `وال`, that often leave another word when they are cut off."""
    words = set(map(str.lower, vocabulary.ids))
    cuts = [
        (word[:length], word[length:] in words)
        for length in _PREFIX_LENGTHS
        for word in words
        if len(word) >= length + STEM_LETTERS
    ]
    seen = Counter(cuts)
    return sorted(
        prefix
        for (prefix, leaves_word), count in seen.items()
        if leaves_word and count >= max(_LEAST_WORDS, _LEAST_SHARE * (count + seen[prefix, False]))
    )


def stem_classes(vocabulary: Vocabulary, prefixes: Collection[str]) -> Ints:
    """For each token id, a number for its first letters after its longest prefix."""
    known = set(prefixes)
    stems = [_stem(token.lower(), known) for token in vocabulary.tokens]
    return Vocabulary().encode([stems], grow=True).tokens


def _stem(word: str, prefixes: set[str]) -> str:
    for length in _PREFIX_LENGTHS:
        if word[:length] in prefixes and len(word) >= length + STEM_LETTERS:
            return word[length : length + STEM_LETTERS]
    return word[:STEM_LETTERS]
