"""Lemmatizers and their variants."""

import segkit
from segkit_lemma.lemma import Lemma, Simplemma
from segkit_lemma.pseudo import PseudoLemma


@segkit.hookimpl
def segkit_segmenters() -> list[type[segkit.Segmenter]]:
    return [Lemma, PseudoLemma, Simplemma]
