"""Whether two texts go together line by line, and where one slips out of line."""

from typing import NamedTuple

import numpy as np

from segkit.corpus.evidence import Profile, line_evidence, spelling_leads
from segkit_decoder.sentences import Doubles

_NEAR_OFFSETS = (1, -1, 2, -2, 3, -3)
_FAR_OFFSETS = 2
_SHORTEST_SLIP = 5
_SURE_ODDS = 5000
"""For each stretch and offset that could have been found by chance."""
_POSSIBLE_START = 3.0
"""A start with this much less evidence than the best, in natural logarithms, is possible too."""
_COST_OF_A_LINE = 0.1
"""Without it, chance would add up over a long stretch in which neither reading is better."""

_LEAST_LINES = 30
_LEAST_LENGTH_SPREAD = 0.15
_LEAST_BYTES = 16
_CHANCE_CORRELATION = 0.1
_LEAST_TRUE_CORRELATION = 0.6
_STANDARD_ERRORS = 2.5
_SURE_SPELLING = 3.5
_WORD_FOR_WORD = 0.9
_ONE_LANGUAGE = 0.7


class Slip(NamedTuple):
    """From `start` to before `end`, line i of the first text is line i + `offset` of the second."""

    start: int
    end: int
    offset: int
    possible_starts: range


def find_slips(first: Profile, second: Profile) -> list[Slip]:
    """For each offset that some stretch surely has, the clearest such stretch. Earliest first."""
    offsets = list(dict.fromkeys([0, *_NEAR_OFFSETS, *_likely_offsets(first, second)]))
    in_place, *shifted = line_evidence(first, second, offsets)
    slips = []
    for offset, evidence in zip(offsets[1:], shifted, strict=True):
        gains = evidence - in_place - _COST_OF_A_LINE
        stretch = _best_stretch(gains)
        offsets_tried = len(_NEAR_OFFSETS) if offset in _NEAR_OFFSETS else 2 * len(gains)
        sure = np.log(_SURE_ODDS * offsets_tried * len(gains))
        is_long = np.count_nonzero(evidence[stretch]) >= _SHORTEST_SLIP
        if is_long and gains[stretch].sum() > sure and evidence[stretch].sum() > sure / 2:
            starts = _possible_starts(gains[: stretch.stop])
            slips.append(Slip(stretch.start, stretch.stop, offset, starts))
    return sorted(slips, key=lambda slip: slip.start)


def _likely_offsets(first: Profile, second: Profile) -> list[int]:
    """Those at which the lengths correlate best, as after a lost heading or document."""
    size = len(first.lines)
    padded = 1 << (2 * size).bit_length()
    spectra = [np.fft.rfft(np.diff(text.lengths, prepend=0), padded) for text in (first, second)]
    offsets = np.arange(1 - size, size)
    correlations = np.fft.irfft(spectra[0].conj() * spectra[1])[offsets]
    correlations[offsets == 0] = -np.inf
    return list(offsets[np.argsort(-correlations)[:_FAR_OFFSETS]].tolist())


def _best_stretch(gains: Doubles) -> slice:
    """The one with the largest sum."""
    sums = np.append(0, np.cumsum(gains))
    end = int(np.argmax(sums - np.minimum.accumulate(sums)))
    return slice(int(np.argmin(sums[: end + 1])), end)


def _possible_starts(gains: Doubles) -> range:
    """Those from which the sum to the end is nearly the largest."""
    sums = np.cumsum(gains[::-1])[::-1]
    starts = np.flatnonzero(sums > sums.max() - _POSSIBLE_START)
    return range(starts[0], starts[-1] + 1)


def length_correlation(first: Profile, second: Profile) -> float:
    both = int(np.count_nonzero(first.filled & second.filled))
    return float(first.lengths @ second.lengths) / max(both, 1)


def can_be_judged(first: Profile, second: Profile) -> bool:
    """Whether these texts would show it if they belonged together."""
    if np.count_nonzero(first.filled & second.filled) < _LEAST_LINES:
        return False
    first, second = first.opening, second.opening
    if not (_has_sentences(first) and _has_sentences(second)):
        return False
    if _are_spelled_alike(first, second):
        return True
    lengths_differ = min(first.length_spread, second.length_spread) >= _LEAST_LENGTH_SPREAD
    return lengths_differ and not _are_word_for_word(first, second)


def _are_word_for_word(first: Profile, second: Profile) -> bool:
    """As glosses and made-up languages are, whose lengths in letters may be anything."""
    own, other = (np.array([line.count(" ") for line in text.lines]) for text in (first, second))
    return bool(np.mean((own == other) & (own > 0)) > _WORD_FOR_WORD)


def _has_sentences(text: Profile) -> bool:
    """Not single words, and not a few lines over and over."""
    lines = list(filter(None, text.lines))
    if 2 * len(set(lines)) <= len(lines):
        return False
    return bool(np.median([len(line.encode(errors="replace")) for line in lines]) >= _LEAST_BYTES)


def _are_spelled_alike(first: Profile, second: Profile) -> bool:
    """Whether the same trigrams are common in both, as they are within one language."""
    counts = [np.unpackbits(text.signatures.view(np.uint8), 1).sum(0) for text in (first, second)]
    return bool(np.ptp(counts, axis=1).all() and np.corrcoef(counts)[0, 1] > _ONE_LANGUAGE)


def are_unrelated(first: Profile, second: Profile) -> bool:
    """Whether texts that can be judged surely have nothing to do with each other."""
    margin = _STANDARD_ERRORS / np.sqrt(np.count_nonzero(first.filled & second.filled))
    highest = min(_CHANCE_CORRELATION + margin, _LEAST_TRUE_CORRELATION - margin)
    if length_correlation(first, second) >= highest:
        return False
    return not _share_spellings(first.opening, second.opening)


def _share_spellings(first: Profile, second: Profile) -> bool:
    size = len(first.lines)
    partners = (np.arange(size) + np.array([0, *_NEAR_OFFSETS])[:, None]) % size
    in_place, *beside = spelling_leads(first, second, partners)
    leads = in_place - np.mean(beside, axis=0)
    return bool(leads.mean() * np.sqrt(size) > _SURE_SPELLING * leads.std())
