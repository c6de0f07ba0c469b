"""One record for each kind of translation model, with its presets.

A kind builds a table of options, and perhaps n-gram models, from an aligned text. Its builder
imports the kernels itself, so that settings can be checked without them.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from segkit.translation.pruning import Pruning
    from segkit_decoder.align.lexicon import WordTranslations
    from segkit_decoder.phrases.bitext import Bitext
    from segkit_decoder.phrases.table import Table
    from segkit_decoder.resources import Resources
    from segkit_decoder.sentences import Flags, Sentences

Weights = dict[str, list[float]]
"""Groups of weights by feature name, in the order of the engine's feature vector."""


class AlignedText(NamedTuple):
    """With the limits that a table is built for."""

    bitext: Bitext
    barred: Flags
    """Source tokens that no option may hold."""
    copies: int
    """How many segmentations each pair stands in."""
    phrase_length: int
    pruning: Pruning
    distortion_limit: int
    resources: Resources

    def lexicon(self, hmm_passes: int) -> WordTranslations:
        from segkit_decoder.align.aligner import Aligner
        from segkit_decoder.align.lexicon import WordTranslations

        source, target = self.bitext.source.sentences, self.bitext.target.sentences
        aligner = Aligner(source, target, resources=self.resources)
        return WordTranslations.of(aligner.train(hmm_passes=hmm_passes).learned())


class Built(NamedTuple):
    table: Table
    units: Sentences | None = None
    """The training text as bilingual units, for an n-gram model of them."""
    unit_order: int = 3
    pruned_units: tuple[int, ...] = (0,)


class Preset(NamedTuple):
    build: Callable[[AlignedText], Built]
    weights: Weights
    """The features that the model has, with their weights before tuning."""
    distortion_limit: int = 6
    keeps_names: bool = True
    """Whether numbers and foreign names are learned only from pairs that copy them."""
    knows_words: bool = True
    """Whether the search knows which tokens make up a word, on both sides."""
    may_prune: bool = True


class ModelKind(NamedTuple):
    presets: Mapping[str, Preset]
    lm_order: int
    symmetrization: str = "grow-diag-final-and"
    table_bytes: int = 0
    """The memory that building takes for each token, unless it works bucket by bucket."""


def _phrases(text: AlignedText, *, standard: bool) -> Built:
    from segkit_decoder.phrases.building import TableRecipe, build_table

    recipe = TableRecipe(text.phrase_length, standard, text.copies, text.pruning.longest_singleton)
    table = build_table(text.bitext, text.barred, recipe, text.resources)
    if standard:
        return Built(table)
    units = text.bitext.bilingual()
    table = table._replace(units=table.targets._replace(tokens=units.tokens))
    return Built(table, units, pruned_units=text.pruning.units)


def _tuples(text: AlignedText, *, standard: bool) -> Built:
    from segkit_decoder.tuples.bilingual import build_tuple_table

    lexicon, reorders = text.lexicon(hmm_passes=0), text.distortion_limit > 0
    table, units = build_tuple_table(
        text.bitext, lexicon, text.barred, reorders=reorders, standard=standard
    )
    return Built(table, units, unit_order=3 if standard else 4)


def _words(text: AlignedText) -> Built:
    from segkit_decoder.tuples.channel import build_channel_table

    glossary = text.lexicon(hmm_passes=2).backward
    return Built(build_channel_table(text.bitext, glossary, text.barred))


_MOSES: Weights = {
    "TranslationModel0": [0.2, 0.2, 0.2, 0.2],
    "WordPenalty0": [-1.0],
    "PhrasePenalty0": [0.2],
    "Distortion0": [0.3],
    "LexicalReordering0": [0.3] * 6,
    "LM0": [0.5],
}

# These lie near the mean of weights that were tuned on short and on long sentences.
_PHRASE: Weights = {
    "TranslationModel0": [0.22, 0.125, 0.15, 0.135],
    "PairCount0": [-0.2, -0.02],
    "Unlinked0": [-0.2, 0.0],
    "WordPenalty0": [-1.0],
    "PhrasePenalty0": [0.26],
    "Distortion0": [0.16],
    "LexicalReordering0": [0.35, 0.08, 0.4, 0.24, 0.17, 0.3],
    "LM0": [0.24],
    "BilingualLM0": [0.09],
    "ClassLM0": [0.14],
}
_TUPLE: Weights = _PHRASE | {
    "TranslationModel0": [0.25, 0.03, 0.05, 0.18],
    "Lexicon0": [0.03, 0.04],
    "PhrasePenalty0": [0.14],
    "Distortion0": [0.14],
    "LM0": [0.2],
    "BilingualLM0": [0.18],
    "ClassLM0": [0.18],
}
_STANDARD_TUPLE: Weights = {
    "Lexicon0": [0.2, 0.5],
    "WordPenalty0": [-1.8],
    "PhrasePenalty0": [0.0],
    "Distortion0": [0.4],
    "LexicalReordering0": [0.0] * 6,
    "LM0": [0.6],
    "BilingualLM0": [0.5],
}
_WORD: Weights = {
    "Channel0": [0.5, 0.4],
    "WordPenalty0": [-0.5],
    "PhrasePenalty0": [0.0],
    "Distortion0": [0.4],
    "LexicalReordering0": [0.0] * 6,
    "LM0": [0.5],
}

MODEL_KINDS = {
    "phrase": ModelKind(
        {
            "default": Preset(partial(_phrases, standard=False), _PHRASE),
            "standard": Preset(
                partial(_phrases, standard=True),
                _MOSES,
                keeps_names=False,
                knows_words=False,
                may_prune=False,
            ),
        },
        lm_order=5,
    ),
    "tuple": ModelKind(
        {
            "default": Preset(partial(_tuples, standard=False), _TUPLE),
            "standard": Preset(
                partial(_tuples, standard=True),
                _STANDARD_TUPLE,
                distortion_limit=0,
                keeps_names=False,
                knows_words=False,
                may_prune=False,
            ),
        },
        lm_order=4,
        symmetrization="union",
        table_bytes=450,
    ),
    "word": ModelKind(
        {
            "default": Preset(_words, _WORD, knows_words=False),
            "standard": Preset(
                _words, _WORD, keeps_names=False, knows_words=False, may_prune=False
            ),
        },
        lm_order=3,
        table_bytes=200,
    ),
}
