"""Chooses the best pairs of a corpus, separately for each target length (Banchs and others)."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from segkit.corpus.cleaning import kept_pairs
from segkit.errors import SegkitError
from segkit.text.garbage import collecting_seldom
from segkit.text.memo import Memo
from segkit.text.normalize import fold
from segkit.text.pieces import PIECE
from segkit.text.vocabulary import Vocabulary
from segkit_decoder.align.aligner import Aligner
from segkit_decoder.align.lexicon import WordTranslations
from segkit_decoder.lm.automaton import compile_model, score_sentences
from segkit_decoder.lm.estimate import estimate
from segkit_decoder.sentences import Doubles, Longs, Sentences, places_in_groups

METHODS = ("lm", "lexicon", "random")
_ORDER = 3
_MAX_PIECES = 400
"""Training would leave out a longer side, in any script."""


def select_pairs(
    source: Sequence[str],
    target: Sequence[str],
    keep: float,
    *,
    method: str = "lm",
    lm_text: Sequence[str] | None = None,
    tokenized: bool = False,
    seed: int = 0,
    threads: int | None = None,
) -> list[int]:
    """The rows of `keep` pairs or, below 1, of that share. A smaller choice is part of a larger.

    Pairs with an empty side, or too long or lopsided for training, are chosen last.
    """
    count = _count(keep, len(source))
    if method not in METHODS:
        raise SegkitError(f"There is no filter {method!r}. Choose one of: {', '.join(METHODS)}.")
    vocabulary = Vocabulary()
    left, right = _encoded(source, Vocabulary(), tokenized), _encoded(target, vocabulary, tokenized)
    fit = np.flatnonzero(kept_pairs(left.lengths, right.lengths, _MAX_PIECES).kept)
    if len(fit) < 2:
        raise SegkitError("Fewer than two pairs are fit to train on. Check the files.")
    left, right, random = left.select(fit), right.select(fit), np.random.default_rng(seed)
    if method == "random":
        scores = random.random(len(fit))
    elif method == "lexicon":
        scores = _lexicon_scores(left, right, threads)
    elif lm_text is None:
        scores = _held_out_scores(right)
    else:
        scores = _lm_scores(_encoded(lm_text, vocabulary, tokenized), right)
    standing = np.full(len(source), np.inf)
    standing[fit] = _standing(scores, right.lengths)
    return sorted(np.argsort(standing, kind="stable")[:count].tolist())


def _count(keep: float, pairs: int) -> int:
    count = round(keep * pairs) if 0 < keep < 1 else keep
    if not (1 <= count <= pairs and count == int(count)):
        raise SegkitError(
            f"Cannot keep {keep:g} of {pairs:,} pairs. Give a whole number up to that, or a share."
        )
    return int(count)


@collecting_seldom()
def _encoded(lines: Sequence[str], vocabulary: Vocabulary, tokenized: bool) -> Sentences:
    pieces = Memo(lambda chunk: [chunk] if tokenized else PIECE.findall(fold(chunk))).__getitem__
    tokens = [list(chain.from_iterable(map(pieces, line.split()))) for line in lines]
    return vocabulary.encode(tokens, grow=True)


def _lm_scores(text: Sentences, sentences: Sentences) -> Doubles:
    if not len(text.tokens):
        raise SegkitError("The text for the filter's language model is empty. Check the file.")
    return score_sentences(compile_model(estimate(text, _ORDER)), sentences)


def _held_out_scores(sentences: Sentences) -> Doubles:
    """Each half is judged by a model of the other, since a model likes whatever it has seen."""
    scores, odd = np.empty(sentences.size), np.arange(sentences.size) % 2 == 1
    for half in (odd, ~odd):
        scores[half] = _lm_scores(sentences.select(~half), sentences.select(half))
    return scores


def _lexicon_scores(source: Sentences, target: Sentences, threads: int | None) -> Doubles:
    """IBM model 1 for each word, in both directions."""
    forward, backward = WordTranslations.of(
        Aligner(source, target, threads=threads).train().learned()
    )
    return (
        forward.model_one(source, target) / target.lengths
        + backward.model_one(target, source) / source.lengths
    )


def _standing(scores: Doubles, lengths: Longs) -> Doubles:
    """Each pair's place among those of its length, from near 0 for the best to near 1."""
    order = np.lexsort((-scores, lengths))
    place = places_in_groups(lengths[order])
    standing = np.empty(len(order))
    standing[order] = (place + 0.5) / np.bincount(lengths)[lengths[order]]
    return standing
