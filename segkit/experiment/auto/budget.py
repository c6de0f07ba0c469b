"""Turns minutes into numbers of candidates, by the size of the text alone.

So the same inputs give the same result on any machine. Costs are seconds of one core, as measured
on corpora of 7,000 to 56,000 pairs.
"""

from typing import NamedTuple

_CORE_SECONDS_PER_MINUTE = 100
"""Two cores, which are not always both busy."""
_TRAINING, _SEARCH = 2.4e-6, 0.8e-5
"""For each character of both sides. The search is that of a trial, with its narrow beam."""
_LONG_LINE = 150
"""In characters. For lines of this length, the search of each character costs twice as much."""
_PER_CANDIDATE = 0.8
_PER_GOLD_LINE = 1e-3
_MOST_FOR_GOLD = 120
_TUNING, _LISTS = 6.0, 5.0
"""As multiples of a trial's search: all tuning, and n-best lists with their combination."""
_SHARE_OF_TRIALS = 0.4
_WANTED_TRIALS, _MOST_TRIALS = 14, 40
_MOST_FINALISTS = 16
_LEAST_SYSTEMS = 3
_LEAST_PAIRS = 5000


class TextSize(NamedTuple):
    pairs: int
    characters: int

    @property
    def search_seconds(self) -> float:
        mean_line = self.characters / max(2 * self.pairs, 1)
        return _SEARCH * self.characters * (1 + min(mean_line / _LONG_LINE, 1))


class Budget(NamedTuple):
    trials: int
    trial_pairs: int | None
    """How many training pairs a trial gets; None for all."""
    finalists: int

    @classmethod
    def of(
        cls, minutes: float, train: TextSize, dev: TextSize, test: TextSize, gold_lines: int
    ) -> "Budget":
        fitting_seconds = min(_PER_GOLD_LINE * gold_lines, _MOST_FOR_GOLD)
        seconds = _CORE_SECONDS_PER_MINUTE * minutes - fitting_seconds
        seconds_for_trials = _SHARE_OF_TRIALS * seconds
        training_seconds = _TRAINING * train.characters
        trial_overhead = _PER_CANDIDATE + 2 * dev.search_seconds

        # A trial trains on as much of the text as leaves time for the wanted number of trials.
        affordable = (seconds_for_trials / _WANTED_TRIALS - trial_overhead) / training_seconds
        share = min(max(affordable, _LEAST_PAIRS / train.pairs), 1)
        trial_seconds = trial_overhead + share * training_seconds
        trials = _count(seconds_for_trials / trial_seconds, _MOST_TRIALS)

        finalist_seconds = _PER_CANDIDATE + training_seconds + _TUNING * dev.search_seconds
        finalist_seconds += _LISTS * (dev.search_seconds + test.search_seconds)
        finalists = _count((seconds - trials * trial_seconds) / finalist_seconds, _MOST_FINALISTS)
        return cls(trials, round(share * train.pairs) if share < 1 else None, finalists)


def _count(affordable: float, most: int) -> int:
    return min(max(int(affordable), _LEAST_SYSTEMS), most)
