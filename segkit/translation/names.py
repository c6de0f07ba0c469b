"""Numbers, and Latin-script names in a text of another script: they pass through unchanged."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
import regex

from segkit.segmentation.marks import split_marks
from segkit.text.normalize import fold
from segkit.text.protected import is_protected
from segkit.text.vocabulary import Vocabulary
from segkit_decoder.sentences import Flags, Ints

_LATIN = regex.compile(r"\p{Latin}")
_NUMBER = regex.compile(r"\P{L}*\d\P{L}*")
_NAME = regex.compile(r"\P{L}*[\d\p{Latin}][\P{L}\p{Latin}]*")
_DIGIT = regex.compile(r"\d")
_NAME_CHARACTER = regex.compile(r"[\d\p{Latin}]")
_FOREIGN_SHARE = 0.25


def latin_is_foreign(tokens: Ints, vocabulary: Vocabulary) -> bool:
    """Whether so few of a text's tokens are in Latin script that those are taken for names."""
    latin = np.array([bool(_LATIN.search(token)) for token in vocabulary.tokens])
    return bool(latin[tokens].mean() < _FOREIGN_SHARE)


def fixed_tokens(vocabulary: Vocabulary, latin_names: bool, tokenized: bool) -> Flags:
    """The tokens that only a copy may translate. In tokenized text, a tag is a word as any."""
    sign = _NAME_CHARACTER if latin_names else _DIGIT
    fixed = np.array([bool(sign.search(token)) for token in vocabulary.tokens])
    return fixed if tokenized else fixed | np.array(list(map(is_protected, vocabulary.tokens)))


def find_names(words: Sequence[str], latin_names: bool) -> list[slice]:
    """Runs of numbers and names, with the hyphens inside them."""
    whole = _NAME if latin_names else _NUMBER
    runs: list[slice] = []
    if has_names("".join(words), latin_names):
        for place, word in enumerate(words):
            if not whole.fullmatch(word) or is_protected(word):
                continue
            continues = runs and list(words[runs[-1].stop : place]) in ([], ["-"])
            runs.append(slice(runs.pop().start if continues else place, place + 1))
    return runs


def has_names(text: str, latin_names: bool) -> bool:
    return bool((_NAME_CHARACTER if latin_names else _DIGIT).search(text))


def with_whole_numbers(tokens: list[str], latin_names: bool) -> list[str]:
    """A word's tokens, with one unmarked token for each run of pieces of a number or a name."""
    if len(tokens) == 1:
        return tokens
    whole, mended = _NAME if latin_names else _NUMBER, []
    for is_name, group in groupby(tokens, lambda token: bool(whole.fullmatch(token))):
        run = list(group)
        mended += ["".join(split_marks(token)[1] for token in run)] if is_name else run
    return mended


def with_spellings(words: list[str], names: Sequence[Sequence[str]]) -> list[str]:
    """`words`, with each name's own capitals at its first place that no other name has taken."""
    folded = list(map(fold, words))
    for name in names:
        wanted = list(map(fold, name))
        for start in range(len(words)):
            if folded[start : start + len(name)] == wanted:
                for place, word in enumerate(name, start):
                    folded[place] = ""
                    words[place] = word if any(map(str.isupper, word)) else words[place]
                break
    return words
