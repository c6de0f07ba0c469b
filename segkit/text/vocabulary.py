"""Numbers for tokens: the door between strings and the engine's arrays."""

from collections.abc import Iterable, Sequence
from itertools import chain, count, pairwise, repeat
from pathlib import Path
from typing import Self

import numpy as np

from segkit.errors import SegkitError
from segkit.storage.files import read_json, write_json
from segkit_decoder.sentences import RESERVED, UNKNOWN, Ints, Sentences, from_rows, offsets_of


class Vocabulary:
    """Tokens numbered in order of first appearance, after the engine's own symbols.

    Those symbols have no spelling, so `<s>` or `<unk>` in a text is a token like any other.
    """

    def __init__(self, tokens: Iterable[str] = ()) -> None:
        self.tokens = [""] * RESERVED
        self.ids: dict[str, int] = {}
        self.add(tokens)

    def __len__(self) -> int:
        """The number of ids in use, the reserved ones included."""
        return len(self.tokens)

    def copy(self) -> Self:
        twin = type(self)()
        twin.tokens, twin.ids = self.tokens.copy(), self.ids.copy()
        return twin

    def add(self, tokens: Iterable[str]) -> None:
        new = [token for token in dict.fromkeys(tokens) if token not in self.ids]
        self.ids.update(zip(new, count(len(self.tokens))))
        self.tokens += new

    def number(self, token: str) -> int:
        """The token's id, which is added if it is new."""
        if token not in self.ids:
            self.ids[token] = len(self.tokens)
            self.tokens.append(token)
        return self.ids[token]

    def merge(self, other: "Vocabulary") -> Ints:
        """Add the other's tokens, and return the id here for each of its ids."""
        own = self.encode([other.tokens[RESERVED:]], grow=True).tokens
        return np.concatenate([np.arange(RESERVED, dtype=np.int32), own])

    def encode(self, sentences: Sequence[Sequence[str]], *, grow: bool = False) -> Sentences:
        """Number the sentences. A new token is added with `grow`, and UNKNOWN without."""
        tokens = list(chain.from_iterable(sentences))
        if grow:
            self.add(tokens)
        ids = np.fromiter(map(self.ids.get, tokens, repeat(UNKNOWN)), np.int32, len(tokens))
        return Sentences(ids, offsets_of([len(sentence) for sentence in sentences]))

    def decode(self, sentences: Sentences) -> list[list[str]]:
        tokens = list(map(self.tokens.__getitem__, sentences.tokens.tolist()))
        return [tokens[start:end] for start, end in pairwise(sentences.offsets.tolist())]

    def spellings(self) -> Sentences:
        """Each id's code points, for metrics over characters."""
        return from_rows([map(ord, token) for token in self.tokens])

    def save(self, path: Path) -> None:
        write_json(path, self.tokens[RESERVED:])

    @classmethod
    def load(cls, path: Path) -> Self:
        tokens = read_json(path)
        if not isinstance(tokens, list) or set(map(type, tokens)) - {str}:
            raise SegkitError(f"{path} is not a list of tokens. Copy or make the folder again.")
        return cls(tokens)
