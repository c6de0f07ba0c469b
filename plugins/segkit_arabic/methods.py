"""Arabic's own `fst`, `hmm` and `mada`, which choose among the splits of its clitic grammar."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import segkit
from segkit_arabic import schemes
from segkit_tagging.language import Analyzed, Method, Settings

if TYPE_CHECKING:
    from segkit.toolkit import Longs
    from segkit_arabic.treebank import Treebank
    from segkit_arabic.words import Words
    from segkit_tagging.text import NumberedWords


class _ArabicMethod(Method):
    _model: Any

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def segment(self, sentences: Sequence[Sequence[str]]) -> list[list[list[str]]]:
        from segkit.toolkit import cut_rows

        words, batch = self._read(sentences)
        scheme, normalize = self._settings.scheme, self._settings.normalize
        return cut_rows(words.tokens(self._choose(words, batch), scheme, normalize), batch.offsets)

    def _read(self, sentences: Sequence[Sequence[str]]) -> tuple["Words", "NumberedWords"]:
        from segkit_arabic.words import Words
        from segkit_tagging.text import batch_of

        batch = batch_of(sentences)
        return Words.of(batch.types, self._settings.lexicon), batch

    def _choose(self, words: "Words", batch: "NumberedWords") -> "Longs":
        """For each token, its candidate."""
        raise NotImplementedError

    def _treebank(self, data: segkit.TrainingData) -> "Treebank":
        from segkit_arabic.treebank import read_treebank

        return read_treebank(data.gold, data.seed, self._settings.lexicon)

    def join(self, tokens: Sequence[str]) -> list[str]:
        return schemes.join(tokens)

    def save(self, folder: Path) -> None:
        self._model.save(folder)


class ArabicFst(_ArabicMethod):
    @property
    def ignores_context(self) -> bool:
        return True

    def _choose(self, words: "Words", batch: "NumberedWords") -> "Longs":
        from segkit_arabic.fst import choose

        return choose(words, self._model)[batch.tokens]

    def fit(self, data: segkit.TrainingData) -> dict[str, int]:
        """Gold replaces the bundled stems, and text adds to them."""
        from segkit_arabic.fst import with_stems_of_text
        from segkit_arabic.stems import Stems

        stems = Stems.of(self._treebank(data)) if data.gold else self._model
        self._model = with_stems_of_text(stems, data.text)
        return {"stems": len(self._model.keys)}

    def load(self, folder: Path) -> None:
        from segkit_arabic.stems import Stems

        self._model = Stems.load(folder)


class _Disambiguator(_ArabicMethod):
    """Its model also chooses each stem's part of speech."""

    def _choose(self, words: "Words", batch: "NumberedWords") -> "Longs":
        chosen: Longs = self._model.choose(words, batch)[0]
        return chosen

    def analyze(self, sentences: Sequence[Sequence[str]]) -> Analyzed:
        return self._analyze(sentences, self._settings)

    def _analyze(self, sentences: Sequence[Sequence[str]], settings: Settings) -> Analyzed:
        from segkit.toolkit import cut_rows
        from segkit_arabic.annotation import annotate

        words, batch = self._read(sentences)
        chosen, upos = self._model.choose(words, batch)
        return cut_rows(annotate(words, chosen, upos, settings), batch.offsets)

    def tags(self, sentences: Sequence[Sequence[str]]) -> list[list[str]]:
        """Of all of a word's clitics and its stem, whichever the scheme splits off."""
        analyzed = self._analyze(sentences, self._settings._replace(scheme="ud"))
        return [["+".join(part.upos for part in word.parts) for word in own] for own in analyzed]


class ArabicHmm(_Disambiguator):
    def fit(self, data: segkit.TrainingData) -> dict[str, int]:
        from segkit_arabic.hmm import HmmModel

        self._model = HmmModel.of(self._treebank(data))
        return {}

    def load(self, folder: Path) -> None:
        from segkit_arabic.hmm import HmmModel

        self._model = HmmModel.load(folder)


class ArabicMada(_Disambiguator):
    def fit(self, data: segkit.TrainingData) -> dict[str, int]:
        from segkit_arabic.mada import MadaModel

        self._model = MadaModel.of(self._treebank(data), data.seed)
        return {}

    def load(self, folder: Path) -> None:
        from segkit_arabic.mada import MadaModel

        self._model = MadaModel.load(folder)
