"""The segmenters `crf`, `svm`, `fst` and `hmm` (Mansour and Ney, section 4).

They import their methods when they are first used.
"""

from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import segkit
from segkit_tagging.language import Features, Language, Lesson, Method, Settings
from segkit_tagging.tagging import Tagging, crf_for, svm_for
from segkit_tagging.trained import PADT_CREDIT, Trained

if TYPE_CHECKING:
    from segkit_tagging.linear import Linear


class AnyLanguage(Trained):
    respell: bool = True
    """Restore each morph's spelling, as the gold or the analyzer does. A target side turns this
    off, unless the words can be spelled again from their morphs."""

    def keep_spelling(self) -> None:
        self.respell = False
        self._method.keep_spelling()


class Tagger(AnyLanguage):
    features: Features = "best"
    """`best`, or `paper` to train only on the five characters to each side. There is no bundled
    model for `paper`."""

    def _is_served_by(self, language: Language) -> bool:
        return True

    def _own_method(self, language: Language, settings: Settings) -> Method:
        return Tagging(language, settings, self._train)

    def _general_method(self, settings: Settings) -> Method:
        from segkit_tagging.general import GeneralTagging

        return GeneralTagging(settings, self._train)

    def _train(self, lesson: Lesson, seed: int) -> "Linear":
        raise NotImplementedError

    def bundled_model(self) -> Path | None:
        if not self.lang:
            raise segkit.SegkitError(
                f"Segmenter {self.name!r} needs the text's language. Give --lang."
            )
        folder = super().bundled_model()
        return folder if folder and (folder / self.features).is_dir() else None


class Crf(Tagger):
    """Tag characters with a conditional random field, trained on gold in any language."""

    name = "crf"
    credit = (
        f"{PADT_CREDIT} Chinese model: trained on UD Chinese-GSDSimp (Qi, Yasuoka and others), "
        "CC BY-SA 4.0, with the word list of jieba (Sun Junyi), MIT. Japanese model: trained on UD "
        "Japanese-GSD (Omura, Miyao, Kanayama and others), CC BY-SA 4.0. Hebrew model: trained on "
        "Zeldes's segmentation of UD Hebrew-HTB (Goldberg, Tsarfaty and others), CC BY-NC-SA 4.0, "
        "for non-commercial use only."
    )

    def _train(self, lesson: Lesson, seed: int) -> "Linear":
        return crf_for(lesson, self.features)


class Svm(Tagger):
    """Tag characters from left to right with a support vector machine, in any language."""

    name = "svm"
    credit = PADT_CREDIT

    def _train(self, lesson: Lesson, seed: int) -> "Linear":
        return svm_for(lesson, seed, self.features)


class Chooser(AnyLanguage):
    """It chooses among the readings of a morphology."""

    credit = PADT_CREDIT
    learns_from = ("gold", "text")
    fit_options = ("rules", "transducer")

    rules: Path | None = None
    """A rules file of affix slots and spelling changes."""
    transducer: Path | None = None
    """A compiled analyzer, as AT&T text or in one of HFST's formats."""

    _is_lang_assumed: bool = False

    def model_post_init(self, _context: object) -> None:
        if self.rules and self.transducer:
            raise ValueError("give either rules or a transducer")
        if not (self.lang or self.rules or self.transducer):
            self.lang, self._is_lang_assumed = "ar", True  # That of the bundled model.

    def fit(self, data: segkit.TrainingData) -> dict[str, Any]:
        language = self._languages.get(str(self.lang))
        if self._is_lang_assumed and language and not language.fits(data.gold):
            raise segkit.SegkitError(
                f"Segmenter {self.name!r} needs the gold's language. Give --lang."
            )
        return super().fit(data)

    @property
    def needs_model(self) -> bool:
        return not (self.rules or self.transducer)

    def _is_served_by(self, language: Language) -> bool:
        return self.needs_model and super()._is_served_by(language)


class Fst(Chooser):
    """Strip affixes by your rules, by a transducer or as gold shows them, down to a known stem."""

    name = "fst"

    def usable_data(self) -> tuple[Literal["text", "gold"], ...]:
        return ("gold", "text") if self.needs_model and not self._language else ("text", "gold")

    def _general_method(self, settings: Settings) -> Method:
        from segkit_tagging.fst import StemChoice

        return StemChoice(settings)


class Hmm(Chooser):
    """Choose in context among the readings of an analyzer, or among those learned from gold."""

    name = "hmm"

    def usable_data(self) -> tuple[Literal["text", "gold"], ...]:
        return ("gold",) if self.needs_model else ("text", "gold")

    def _general_method(self, settings: Settings) -> Method:
        from segkit_tagging.hmm import AnalyzerHmm, GoldHmm

        return GoldHmm(settings) if self.needs_model else AnalyzerHmm(settings)
