"""Segmenters for any language. A plugin can hand them a language's grammar through a hook."""

import segkit
from segkit_tagging import language
from segkit_tagging.language import Labelling, Language, Method, Settings
from segkit_tagging.segmenters import Crf, Fst, Hmm, Svm
from segkit_tagging.trained import MODELS

_UNSPACED = ("ja", "yue", "lzh", "th", "lo", "km", "my", "bo")
"""These are cut into words as Chinese is."""


@segkit.hookimpl
def segkit_segmenters() -> list[type[segkit.Segmenter]]:
    return [Crf, Svm, Fst, Hmm]


@segkit.hookimpl
def segkit_hookspecs() -> list[object]:
    return [language]


@segkit.hookimpl
def segkit_tagging_languages() -> dict[str, Language]:
    models = {code: MODELS / code for code in _UNSPACED} | {"zh": MODELS}
    return {
        code: Language(_chinese, list, folder, ("words",), {"hmm": _unspaced_hmm})
        for code, folder in models.items()
    }


def _unspaced_hmm(settings: Settings) -> Method:
    from segkit_tagging.hmm import UnspacedHmm

    return UnspacedHmm(settings)


def _chinese(settings: Settings) -> Labelling:
    from segkit_tagging.chinese import ChineseLabelling

    return ChineseLabelling(settings)
