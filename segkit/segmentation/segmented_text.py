"""A text with each word's tokens, and its files."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, Self

from segkit.segmentation.runner import Segmented
from segkit.text.garbage import collecting_seldom
from segkit.text.memo import Memo

WORDS_FILE, _TOKENS_FILE = "words.txt", "tokens.txt"


class SegmentedText(NamedTuple):
    words: list[list[str]]
    """Tokenized and normalized, in their own case."""
    tokens: Segmented

    def select(self, rows: Sequence[int]) -> "SegmentedText":
        return SegmentedText([self.words[row] for row in rows], [self.tokens[row] for row in rows])

    def save(self, folder: Path) -> None:
        """Spaces separate a word's tokens, and tabs the words."""
        _write(folder / WORDS_FILE, map(" ".join, self.words))
        _write(folder / _TOKENS_FILE, ("\t".join(map(" ".join, line)) for line in self.tokens))

    @classmethod
    @collecting_seldom()
    def load(cls, folder: Path) -> Self:
        shared_word, shared_tokens = Memo(str).__getitem__, Memo(str.split).__getitem__
        words = [list(map(shared_word, line.split())) for line in _read(folder / WORDS_FILE)]
        tokens = [
            list(map(shared_tokens, line.split("\t"))) if line else []
            for line in _read(folder / _TOKENS_FILE)
        ]
        return cls(words, tokens)


def _write(path: Path, lines: Iterable[str]) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{line}\n" for line in lines)


def _read(path: Path) -> list[str]:
    return path.read_bytes().decode().split("\n")[:-1]
