"""When two lines are the same sentence, so that one must not be trained on and the other tested."""

from collections.abc import Iterable, Sequence

import regex
import xxhash

from segkit.text.memo import Memo
from segkit.text.normalize import fold, normalize

_NO_WORD = regex.compile(r"\W+")


def _letters(word: str) -> str:
    folded = fold(normalize(word))
    return folded if folded.isalnum() else _NO_WORD.sub("", folded)


_letters_of = Memo(_letters).__getitem__


def sentence_key(words: Sequence[str]) -> str:
    """What is left without case, punctuation, spacing and Arabic vowel marks, if anything is."""
    return "".join(map(_letters_of, words)) or "".join(words)


def sentence_hashes(sentences: Iterable[Sequence[str]]) -> list[int]:
    """64 bits for each sentence's key, by which a model knows its text without holding it."""
    return [xxhash.xxh3_64_intdigest(sentence_key(words).encode()) for words in sentences]


def rows_outside(texts: Sequence[Sequence[str]], held_out: Iterable[str]) -> list[int]:
    """The rows of parallel `texts` in which no side is a sentence of `held_out`."""
    keys = {sentence_key(line.split()) for line in held_out} - {""}
    return [
        row
        for row, sides in enumerate(zip(*texts, strict=True))
        if not any(sentence_key(line.split()) in keys for line in sides)
    ]
