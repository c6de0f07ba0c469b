"""What each kind of model makes of an aligned text: a table, and n-gram models of its own."""

from typing import NamedTuple

from segkit.translation.settings import TrainingSettings
from segkit_decoder.align.aligner import Aligner
from segkit_decoder.align.lexicon import Lexicon
from segkit_decoder.lm.automaton import compile_model
from segkit_decoder.lm.estimate import estimate
from segkit_decoder.phrases.bitext import Bitext
from segkit_decoder.phrases.count import count_phrases, without_loose_pairs
from segkit_decoder.phrases.score import build_table
from segkit_decoder.phrases.table import Table
from segkit_decoder.sentences import Flags, Ints, Sentences
from segkit_decoder.tuples.bilingual import build_tuple_table
from segkit_decoder.tuples.channel import build_channel_table

Built = tuple[Table, dict[str, Ints]]


class AlignedText(NamedTuple):
    bitext: Bitext
    barred: Flags
    """Source tokens that no option may hold."""
    copies: int
    """How many segmentations each pair stands in."""


def _phrases(text: AlignedText, settings: TrainingSettings, threads: int | None) -> Built:
    counts = count_phrases(text.bitext, text.barred, settings.phrase_length, text.copies, threads)
    if settings.preset == "standard":
        return build_table(text.bitext, counts, standard=True), {}
    counts = without_loose_pairs(text.bitext, counts)
    table = build_table(text.bitext, counts, standard=False)
    return table, _bilingual_model(text.bitext.bilingual, order=3)


def _tuples(text: AlignedText, settings: TrainingSettings, threads: int | None) -> Built:
    lexicon = _lexicon(text.bitext, threads, hmm_passes=0)
    reorders, standard = settings.distortion_limit > 0, settings.preset == "standard"
    table, units = build_tuple_table(
        text.bitext, lexicon, text.barred, reorders=reorders, standard=standard
    )
    return table, _bilingual_model(units, order=3 if standard else 4)


def _words(text: AlignedText, _settings: TrainingSettings, threads: int | None) -> Built:
    glossary = _lexicon(text.bitext, threads, hmm_passes=2).backward
    return build_channel_table(text.bitext, glossary, text.barred), {}


BUILDERS = {"phrase": _phrases, "tuple": _tuples, "word": _words}


def _lexicon(bitext: Bitext, threads: int | None, hmm_passes: int) -> Lexicon:
    aligner = Aligner(bitext.source.sentences, bitext.target.sentences, threads=threads)
    return Lexicon.of(aligner.train(hmm_passes=hmm_passes).learned())


def _bilingual_model(units: Sentences, order: int) -> dict[str, Ints]:
    return {"BilingualLM0": compile_model(estimate(units, order))}
