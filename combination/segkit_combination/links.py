"""Links between the words of hypotheses that translate the same sentence."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from segkit_combination.hypotheses import NO_PARENT, CombinationTask
from segkit_decoder.align.aligner import Aligner
from segkit_decoder.metrics.edits import UNLINKED, find_edits
from segkit_decoder.sentences import Floats, Ints, Longs, Sentences, ranges

_IDENTITY_COUNT = 1.0
_SPELLING_COUNT = 0.3
_STEM_LETTERS = 4
_SUBSTITUTION = 0.5  # The strength of an edit's link between different words.


class _Found(NamedTuple):
    """Each of the `tokens` is linked to one of the `partners`."""

    tokens: Longs
    partners: Longs
    strengths: Floats


class Affinities(NamedTuple):
    """Token `t` of the hypotheses is linked to `partner[offsets[t]:offsets[t + 1]]`."""

    offsets: Longs
    partner: Ints
    strength: Floats


def link_words(task: CombinationTask) -> Affinities:
    """Link all skeletons to each other, and each other row to its parent, which it resembles."""
    hypotheses, threads = task.hypotheses, task.threads
    words, skeletons = hypotheses.words, hypotheses.skeletons
    starts = hypotheses.offsets[hypotheses.sentence[skeletons]]
    later, earlier = np.repeat(skeletons, skeletons - starts), ranges(starts, skeletons - starts)
    if task.alignment == "learned" and len(later):
        found = _learned_links(words, later, earlier, task.spellings, threads)
    else:
        found = _edit_links(words, later, earlier, threads, shifts=True)
    children = np.flatnonzero(hypotheses.parent != NO_PARENT)
    inherited = _edit_links(
        words, children, hypotheses.parent[children].astype(int), threads, shifts=False
    )
    tokens = np.concatenate((found.tokens, found.partners, inherited.tokens))
    partners = np.concatenate((found.partners, found.tokens, inherited.partners))
    strengths = np.concatenate((found.strengths, found.strengths, inherited.strengths))
    links = sparse.csr_array((strengths, (tokens, partners)), (len(words.tokens),) * 2)
    return Affinities(links.indptr.astype(np.int64), links.indices.astype(np.int32), links.data)


def _learned_links(
    words: Sentences, rows: Longs, others: Longs, spellings: Sentences, threads: int | None
) -> _Found:
    """Posteriors of an HMM that is trained on all pairs (Matusov, Ueffing and Ney, 2006)."""
    stems = _stems(spellings)
    frequencies = np.bincount(words.tokens).astype(np.float32)

    def prior(source: Ints, target: Ints) -> Floats:
        counts = _IDENTITY_COUNT * (source == target)
        counts += _SPELLING_COUNT * (stems[source] == stems[target])
        return np.asarray(counts * np.minimum(frequencies[source], frequencies[target]), np.float32)

    aligner = Aligner(words.select(rows), words.select(others), prior=prior, threads=threads)
    links, probabilities = aligner.train(model_one_passes=0, hmm_passes=1).posteriors()
    counts = np.diff(links.offsets)
    return _Found(
        np.repeat(words.offsets[rows], counts) + links.source,
        np.repeat(words.offsets[others], counts) + links.target,
        probabilities,
    )


def _stems(spellings: Sentences) -> Longs:
    """A number for each word, the same for words that begin alike."""
    lengths = np.minimum(spellings.lengths, _STEM_LETTERS)
    letters = np.zeros((spellings.size, _STEM_LETTERS), np.int32)
    letters[np.arange(_STEM_LETTERS) < lengths[:, None]] = spellings.tokens[
        ranges(spellings.offsets[:-1], lengths)
    ]
    return np.unique(letters, axis=0, return_inverse=True)[1]


def _edit_links(
    words: Sentences, rows: Longs, others: Longs, threads: int | None, *, shifts: bool
) -> _Found:
    edited = words.select(rows)
    edits = find_edits(edited, others.astype(np.int32), words, shifts=shifts, threads=threads)
    linked = edits.partner != UNLINKED
    tokens = (np.repeat(words.offsets[rows], edited.lengths) + edits.order)[linked]
    partners = (np.repeat(words.offsets[others], edited.lengths) + edits.partner)[linked]
    same = words.tokens[tokens] == words.tokens[partners]
    return _Found(tokens, partners, np.where(same, 1, _SUBSTITUTION).astype(np.float32))
