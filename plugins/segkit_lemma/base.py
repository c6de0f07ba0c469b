"""What `lemma` and `pseudo-lemma` share: a model that is bundled or learned from a treebank."""

from collections.abc import Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import segkit
from segkit_lemma.tags import Analysis, tag_of

if TYPE_CHECKING:
    from segkit_lemma.model import LemmaModel

_MODELS = Path(__file__).with_name("models")


class Lemmatizer(segkit.Segmenter):
    credit = (
        "Croatian model: trained on the news and web corpora of the NLP group at FF Zagreb "
        "(Agić, Ljubešić and others), CC BY-NC-SA 4.0: non-commercial use only."
    )
    learns_from = ("gold", "text")
    reversible = False
    lexicon: Path | None = None
    """An inflection lexicon to build into the model when it is trained on gold data."""

    _model: "LemmaModel"

    def bundled_model(self) -> Path | None:
        return _MODELS / self.lang if self.lang and (_MODELS / self.lang).is_dir() else None

    def model(self) -> "LemmaModel":
        if self.lexicon and not len(self._model.known.lexicon.keys):
            raise segkit.SegkitError(
                "A lexicon is built into the model, and this model has none. Train one with "
                f"`segkit fit {self.name} --gold TREEBANK.conllu --set lexicon=FILE -o DIR`."
            )
        return self._model

    def learn_model(self, data: segkit.TrainingData) -> Mapping[str, Any]:
        from segkit_lemma.cutters import LemmaMarker, TokenSplitter
        from segkit_lemma.lexicon import harmonized, read_lexicon
        from segkit_lemma.training import train

        sentences = _analyses(data.gold)
        marker = LemmaMarker.fit(chain.from_iterable(sentences), self.lang, data.seed)
        if marker:
            sentences = [
                [(form, marker.without_marks(form, lemma), tag) for form, lemma, tag in words]
                for words in sentences
            ]
        lexicon = read_lexicon(self.lexicon) if self.lexicon else {}
        text = set(chain.from_iterable(data.text))
        self._model = train(harmonized(sentences, lexicon), lexicon, text, self.lang, data.seed)
        self._model.marker, self._model.splitter = marker, TokenSplitter.fit(data, self.lang)
        return {"tags": len(self._model.tags), "rules": len(self._model.rules)}

    def save(self, folder: Path) -> None:
        self.model().save(folder)

    def load(self, folder: Path) -> None:
        from segkit_lemma.model import LemmaModel

        self._model = LemmaModel.load(folder)


def _analyses(gold: Sequence[Sequence[segkit.GoldWord]]) -> list[list[Analysis]]:
    if not any(part.lemma for words in gold for word in words for part in word.parts):
        raise segkit.SegkitError("The gold data has no lemmas. Give CoNLL-U with a LEMMA column.")
    plain = segkit.Memo(segkit.normalize).__getitem__

    def analysis(part: segkit.GoldPart) -> Analysis:
        return plain(part.form), plain(part.lemma or part.form), tag_of(part)

    return [[analysis(part) for word in words for part in word.parts] for words in gold]
