"""The segmenters `fst`, `hmm` and `mada`. They import their methods when they are first used."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import segkit
from segkit_arabic import schemes
from segkit_tagging.trained import PADT_CREDIT, Trained

if TYPE_CHECKING:
    from segkit.toolkit import Longs
    from segkit_arabic.treebank import Treebank
    from segkit_arabic.words import Words
    from segkit_tagging.text import NumberedWords

MODELS = Path(__file__).with_name("models")


class ArabicSegmenter(Trained):
    languages = ("ar",)
    credit = PADT_CREDIT

    scheme: schemes.SchemeName = "atb"
    """What to split off: atb, ud, d1, d2 or d3."""
    normalize: bool = False
    """Write every alef without hamza, and alef maqsura as ya."""
    lexicon: Path | None = None
    """A folder with your own Buckwalter tables."""

    _model: Any

    def segment(self, sentences: Sequence[Sequence[str]]) -> list[list[list[str]]]:
        from segkit.toolkit import cut_rows

        words, batch = self._read(sentences)
        tokens = words.tokens(self._choose(words, batch), self.scheme, self.normalize)
        return cut_rows(tokens, batch.offsets)

    def _read(self, sentences: Sequence[Sequence[str]]) -> tuple["Words", "NumberedWords"]:
        from segkit_arabic.words import Words
        from segkit_tagging.text import batch_of

        batch = batch_of(sentences)
        return Words.of(batch.types, self.lexicon), batch

    def _choose(self, words: "Words", batch: "NumberedWords") -> "Longs":
        """For each token, its candidate."""
        raise NotImplementedError

    def _treebank(self, data: segkit.TrainingData) -> "Treebank":
        from segkit_arabic.treebank import read_treebank

        return read_treebank(data.gold, data.seed, self.lexicon)

    def join(self, tokens: Sequence[str]) -> list[str]:
        return schemes.join(tokens)

    def bundled_model(self) -> Path | None:
        return MODELS / self.name

    def save(self, folder: Path) -> None:
        super().save(folder)
        self._model.save(folder)


class Fst(ArabicSegmenter, segkit.WordSegmenter):
    """Strip legal Arabic clitics where that leaves a seen stem in only one way."""

    name = "fst"
    learns_from = ("text", "gold")

    def _choose(self, words: "Words", batch: "NumberedWords") -> "Longs":
        from segkit_arabic.fst import choose

        return choose(words, self._model)[batch.tokens]

    def fit(self, data: segkit.TrainingData) -> dict[str, int]:
        """Gold replaces the bundled stems, and text adds to them."""
        from segkit_arabic.fst import with_stems_of_text
        from segkit_arabic.stems import Stems

        stems = Stems.of(self._treebank(data)) if data.gold else self._model
        self._model = with_stems_of_text(stems, data.text)
        return super().fit(data) | {"stems": len(self._model.keys)}

    def load(self, folder: Path) -> None:
        from segkit_arabic.stems import Stems

        super().load(folder)
        self._model = Stems.load(folder)


class Hmm(ArabicSegmenter):
    """Choose among an Arabic analyzer's readings with an HMM over segments and their tags."""

    name = "hmm"

    def _choose(self, words: "Words", batch: "NumberedWords") -> "Longs":
        chosen: Longs = self._model.choose(words, batch)[0]
        return chosen

    def tags(self, sentences: Sequence[Sequence[str]]) -> list[list[str]]:
        from segkit.toolkit import cut_rows
        from segkit_arabic.hmm import tag_names

        words, batch = self._read(sentences)
        return cut_rows(tag_names(words, *self._model.choose(words, batch)), batch.offsets)

    def fit(self, data: segkit.TrainingData) -> dict[str, int]:
        from segkit_arabic.hmm import HmmModel

        self._model = HmmModel.of(self._treebank(data))
        return super().fit(data)

    def load(self, folder: Path) -> None:
        from segkit_arabic.hmm import HmmModel

        super().load(folder)
        self._model = HmmModel.load(folder)


class Mada(ArabicSegmenter):
    """Choose the Arabic analysis that best fits an SVM's verdict on each of its attributes."""

    name = "mada"

    def _choose(self, words: "Words", batch: "NumberedWords") -> "Longs":
        chosen: Longs = self._model.choose(words, batch)
        return chosen

    def fit(self, data: segkit.TrainingData) -> dict[str, int]:
        from segkit_arabic.mada import MadaModel

        self._model = MadaModel.of(self._treebank(data), data.seed)
        return super().fit(data)

    def load(self, folder: Path) -> None:
        from segkit_arabic.mada import MadaModel

        super().load(folder)
        self._model = MadaModel.load(folder)
