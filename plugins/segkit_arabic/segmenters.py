"""The segmenters `fst`, `hmm` and `mada`: their options, and their models loaded on demand."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import pydantic

import segkit
from segkit_arabic import schemes
from segkit_tagging.taggers import PADT_CREDIT
from segkit_tagging.versions import check_format, write_format

if TYPE_CHECKING:
    from segkit_arabic.stems import Stems

MODELS = Path(__file__).with_name("models")


class ArabicSegmenter(segkit.Segmenter):
    languages = ("ar",)
    credit = PADT_CREDIT

    scheme: schemes.SchemeName = "atb"
    """What to split off: atb, ud, d1, d2 or d3."""
    normalize: bool = False
    """Write every alef without hamza, and alef maqsura as ya."""
    lexicon: pydantic.DirectoryPath | None = None
    """A folder with your own Buckwalter tables."""

    def join(self, tokens: Sequence[str]) -> list[str]:
        return schemes.join(tokens)

    def bundled_model(self) -> Path | None:
        return MODELS / self.name


class Fst(ArabicSegmenter, segkit.WordSegmenter):
    """Strip legal Arabic clitics where that leaves a seen stem, and only one."""

    name = "fst"
    learns_from = ("text", "gold")

    _stems: "Stems"

    def segment(self, sentences: Sequence[Sequence[str]]) -> list[list[list[str]]]:
        from segkit_arabic.fst import choose
        from segkit_arabic.words import Words
        from segkit_tagging.text import batch_of, by_sentence

        types, tokens, offsets = batch_of(sentences)
        words = Words.of(types, self.lexicon)
        chosen = choose(words, self._stems)[tokens]
        return by_sentence(words.tokens(chosen, self.scheme, self.normalize), offsets)

    def fit(self, data: segkit.TrainingData) -> dict[str, int]:
        """Gold replaces the bundled stems, and text adds to them."""
        from segkit_arabic.fst import with_stems_of_text
        from segkit_arabic.stems import Stems
        from segkit_arabic.treebank import read_treebank

        if data.gold:
            self._stems = Stems.of(read_treebank(data.gold, data.seed))
        self._stems = with_stems_of_text(self._stems, data.text)
        return {"stems": len(self._stems.keys)}

    def save(self, folder: Path) -> None:
        write_format(folder)
        self._stems.save(folder)

    def load(self, folder: Path) -> None:
        from segkit_arabic.stems import Stems

        check_format(folder)
        self._stems = Stems.load(folder)
