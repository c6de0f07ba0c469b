"""The text that a model is tuned on, and the mistakes that would make tuning do harm."""

import logging
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from segkit.corpus.belonging import NamedText, check_references
from segkit.corpus.trust import OVERRULE, files_are_trusted
from segkit.errors import SegkitError
from segkit.segmentation.segmented_text import SegmentedText
from segkit.text.vocabulary import Vocabulary
from segkit.translation.model import TranslationModel

_Tokens = Sequence[Sequence[str]]
_LEAST_WORDS = 100


class DevSet(NamedTuple):
    sources: list[SegmentedText]
    """The source as each of the model's segmenters splits it."""
    references: list[SegmentedText]
    source_name: str
    reference_names: list[str]
    rows: Sequence[int]
    """Each sentence's place in the files."""

    def select(self, kept: Sequence[int]) -> "DevSet":
        return self._replace(
            sources=[text.select(kept) for text in self.sources],
            references=[text.select(kept) for text in self.references],
            rows=[self.rows[row] for row in kept],
        )


def without_trained_lines(dev: DevSet, model: TranslationModel) -> DevSet:
    """The model recites those, so tuning on them would teach it to trust long, rare phrases."""
    is_trained = np.any([model.record.knows(text) for text in (*dev.sources, *dev.references)], 0)
    if not is_trained.any():
        return dev
    kept = np.flatnonzero(~is_trained).tolist()
    if not any(dev.sources[0].words[row] for row in kept):
        raise SegkitError(
            f"The model was trained on every line of {dev.source_name} or of its references. "
            "Tune on other text, or give --keep-overlap."
        )
    logging.getLogger("segkit").info(
        f"Left out {is_trained.sum():,} of {len(is_trained):,} dev lines: the model was trained "
        "on them."
    )
    return dev.select(kept)


def check_not_swapped(model: TranslationModel, dev: DevSet) -> None:
    """Refuse a reference that the model knows far better as source text than as target text."""
    for text, name in zip(dev.references, dev.reference_names, strict=True):
        words = list(filter(str.isalpha, map(str.lower, chain.from_iterable(text.words))))
        if files_are_trusted() or len(words) < _LEAST_WORDS:
            return
        tokens = chain.from_iterable(model.target.preprocessor.engine_tokens(text, target=True))
        as_target = _known_share(list(tokens), model.target.vocabulary)
        if _known_share(words, model.source.vocabulary) > max(2 * as_target, 0.5):
            raise SegkitError(
                f"{name} is in the model's source language, and not in its target language. "
                f"Check whether the files are swapped, here or in training. {OVERRULE}"
            )


def _known_share(tokens: list[str], vocabulary: Vocabulary) -> float:
    lettered = [token for token in tokens if any(map(str.isalpha, token))]
    return sum(token in vocabulary.ids for token in lettered) / max(len(lettered), 1)


def check_translations(translations: _Tokens, references: Sequence[_Tokens], dev: DevSet) -> None:
    def in_place(name: str, sentences: _Tokens) -> NamedText:
        lines = [""] * (dev.rows[-1] + 1)
        for row, tokens in zip(dev.rows, sentences, strict=True):
            lines[row] = " ".join(tokens)
        return NamedText(name, lines)

    translation = in_place(f"the translation of {dev.source_name}", translations)
    check_references(list(map(in_place, dev.reference_names, references)), translation)
