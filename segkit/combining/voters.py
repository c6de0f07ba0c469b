"""Which systems and lines take part in a combination."""

from collections.abc import Sequence

import numpy as np

from segkit.combining.text import NBest, Outputs, collect_votes, to_hypotheses
from segkit.text.vocabulary import Vocabulary
from segkit_combination.trust import estimate_trust, makes_sense, similarities

# What is combined at once. Both limits bound the memory.
BLOCK_LINES = 2500
BLOCK_CHARACTERS = 4_000_000
_LEAST_LINES = 10  # On fewer, systems agree or differ by chance, and all count alike.


def in_text_order(outputs: Outputs) -> list[str]:
    """An order that the order of the files has no part in."""
    return sorted(outputs, key=lambda name: (list(outputs[name]), name))


def blocks(outputs: Outputs, n_best: NBest) -> list[list[int]]:
    """Runs of the lines that at least half of the systems translate. The others stay blank."""
    lengths = np.array([list(map(len, lines)) for lines in outputs.values() if any(lines)])
    if not len(lengths):
        return []
    lines = np.flatnonzero(2 * np.count_nonzero(lengths, axis=0) >= len(lengths))
    entries = (entry for lists in n_best.values() for own in lists for entry in own)
    characters = lengths.sum() + sum(len(text) for text, score in entries if score is None)
    count = int(max(len(lines) / BLOCK_LINES, characters / BLOCK_CHARACTERS)) + 1
    return [block.tolist() for block in np.array_split(lines, count) if len(block)]


def sample(outputs: Outputs, n_best: NBest) -> list[int]:
    """As many lines as one block has, from all over the text."""
    parts = blocks(outputs, n_best)
    return [line for part in parts for line in part][:: max(len(parts), 1)]


def choose_voters(
    outputs: Outputs, ranking: Sequence[str] | None, n_best: NBest
) -> dict[str, float]:
    """The trust of each system that takes part, in the order of a tuning set's `ranking`.

    The best of a ranking always does. A copy does not, unless it has n-best lists of its own.
    """
    names = ranking or in_text_order(outputs)
    speakers, lines = (
        {name: outputs[name] for name in names if any(outputs[name])},
        sample(outputs, {}),
    )
    if not lines:
        return {next(iter(speakers), names[0]): 1.0}
    if len(lines) < _LEAST_LINES:
        return dict.fromkeys(speakers, 1 / len(speakers))
    votes = collect_votes(speakers, {}, lines)
    similarity = similarities(to_hypotheses(votes, len(speakers), Vocabulary()))
    sensible = makes_sense(similarity)
    distinct: dict[tuple[str, ...], tuple[str, int]] = {}
    for system, (name, text) in enumerate(speakers.items()):
        if sensible[system] or (ranking and system == 0):
            distinct.setdefault((*text, name if name in n_best else ""), (name, system))
    voters, kept = zip(*distinct.values(), strict=True)
    trust = estimate_trust(similarity[np.ix_(kept, kept)])
    return dict(zip(voters, trust.tolist(), strict=True))
