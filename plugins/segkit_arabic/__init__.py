"""Arabic clitic segmenters, after Mansour and Ney, and Arabic's part of `crf` and `svm`."""

from collections.abc import Callable, Sequence

import segkit
from segkit_arabic.schemes import SCHEMES, join, join_if_arabic
from segkit_arabic.segmenters import MODELS, Fst, Hmm, Mada
from segkit_tagging.language import Labelling, Language, Settings


@segkit.hookimpl
def segkit_segmenters() -> list[type[segkit.Segmenter]]:
    return [Fst, Hmm, Mada]


@segkit.hookimpl
def segkit_join(lang: str | None) -> Callable[[Sequence[str]], list[str]] | None:
    return join if lang == "ar" else None if lang else join_if_arabic


@segkit.hookimpl
def segkit_tagging_languages() -> dict[str, Language]:
    return {"ar": Language(_labelling, join, MODELS, tuple(SCHEMES))}


def _labelling(settings: Settings) -> Labelling:
    from segkit_arabic.labelling import ArabicLabelling

    return ArabicLabelling(settings)
