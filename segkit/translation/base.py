"""What every model offers, whether it is one system or is made of several."""

from collections.abc import Iterator
from typing import Any

from segkit.text.reader import Source
from segkit.translation.decoding import Translation


class Model:
    def translate(self, text: Source, **options: Any) -> list[str]:
        """A line of translation for each line of `text`. The options are those of `stream`."""
        return [best.text for [best] in self.n_best(text, 1, **options)]

    def n_best(self, text: Source, n: int, **options: Any) -> list[list[Translation]]:
        """Up to `n` distinct translations of each line, best first."""
        return [found for batch in self.stream(text, n, **options) for found in batch]

    def stream(
        self, text: Source, n_best: int = 1, **options: Any
    ) -> Iterator[list[list[Translation]]]:
        """Translate batch by batch as lines arrive."""
        raise NotImplementedError
