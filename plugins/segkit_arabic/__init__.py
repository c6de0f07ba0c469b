"""What is particular to Arabic: its grammar for `crf`, `svm`, `fst` and `hmm`, and `mada`."""

from collections.abc import Callable, Sequence
from pathlib import Path

import segkit
from segkit_arabic.methods import ArabicFst, ArabicHmm, ArabicMada
from segkit_arabic.schemes import SCHEMES, join, join_if_arabic
from segkit_tagging.language import Labelling, Language, Settings
from segkit_tagging.trained import PADT_CREDIT, Trained

MODELS = Path(__file__).with_name("models")


class Mada(Trained):
    """Choose the Arabic analysis that best fits an SVM's verdict on each of its attributes."""

    name = "mada"
    languages = ("ar",)
    credit = PADT_CREDIT


@segkit.hookimpl
def segkit_segmenters() -> list[type[segkit.Segmenter]]:
    return [Mada]


@segkit.hookimpl
def segkit_join(lang: str | None) -> Callable[[Sequence[str]], list[str]] | None:
    return join if lang == "ar" else None if lang else join_if_arabic


@segkit.hookimpl
def segkit_tagging_languages() -> dict[str, Language]:
    methods = {"fst": ArabicFst, "hmm": ArabicHmm, "mada": ArabicMada}
    return {
        "ar": Language(
            _labelling,
            join,
            MODELS,
            tuple(SCHEMES),
            methods,
            _fits,
            _stems,
            promising_schemes=("d3", "d2"),
        )
    }


def _labelling(settings: Settings) -> Labelling:
    from segkit_arabic.labelling import ArabicLabelling

    return ArabicLabelling(settings)


def _fits(gold: Sequence[Sequence[segkit.GoldWord]]) -> bool:
    from segkit_arabic.treebank import follows_grammar

    return follows_grammar(gold)


def _stems() -> Sequence[str]:
    from segkit_arabic.tables import installed_stems

    return installed_stems()
