"""A text with each word's tokens, and its files."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import IO, NamedTuple, Self

from segkit.segmentation.runner import Segmented
from segkit.text.garbage import collecting_seldom
from segkit.text.memo import Memo

WORDS_FILE, _TOKENS_FILE = "words.txt", "tokens.txt"
BATCH_LINES = 25_000
_BLOCK_BYTES = 1 << 20


class SegmentedText(NamedTuple):
    words: list[list[str]]
    """Tokenized and normalized, in their own case."""
    tokens: Segmented

    def select(self, rows: Sequence[int]) -> "SegmentedText":
        return SegmentedText([self.words[row] for row in rows], [self.tokens[row] for row in rows])

    def stored(self) -> "StoredText":
        return StoredText(
            "".join(" ".join(line) + "\n" for line in self.words),
            "".join("\t".join(map(" ".join, line)) + "\n" for line in self.tokens),
        )

    @classmethod
    def load(cls, folder: Path) -> Self:
        batches = list(load_batches(folder))
        return cls(*(list(chain.from_iterable(field)) for field in zip(*batches, strict=True)))


class StoredText(NamedTuple):
    """What the two files of a segmented text hold."""

    words: str
    tokens: str
    """Spaces separate a word's tokens, and tabs the words."""


def save_batches(folder: Path, batches: Iterable[StoredText]) -> None:
    with _opened(folder / WORDS_FILE, "w") as words, _opened(folder / _TOKENS_FILE, "w") as tokens:
        for batch in batches:
            words.write(batch.words)
            tokens.write(batch.tokens)


def load_batches(folder: Path) -> Iterator[SegmentedText]:
    """At least one, which may be empty."""
    shared_word, shared_tokens = Memo(str).__getitem__, Memo(str.split).__getitem__
    with _opened(folder / WORDS_FILE, "r") as words, _opened(folder / _TOKENS_FILE, "r") as tokens:
        while True:
            with collecting_seldom():
                batch = SegmentedText(
                    [list(map(shared_word, line.split())) for line in islice(words, BATCH_LINES)],
                    [
                        list(map(shared_tokens, line[:-1].split("\t"))) if line != "\n" else []
                        for line in islice(tokens, BATCH_LINES)
                    ],
                )
            yield batch
            if len(batch.words) < BATCH_LINES:
                return


def count_tokens(folder: Path) -> int:
    """Of a stored text. An empty line counts as one."""
    with (folder / _TOKENS_FILE).open("rb") as file:
        blocks = iter(partial(file.read, _BLOCK_BYTES), b"")
        return sum(len(block) - len(block.translate(None, b" \t\n")) for block in blocks)


def _opened(path: Path, mode: str) -> IO[str]:
    return path.open(mode, encoding="utf-8", newline="\n")
