"""Lets a plugin's metric choose among a line's best candidates."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from segkit.combining.text import Vote
from segkit_decoder.sentences import Doubles, offsets_of

Guide = Callable[[Sequence[str], Sequence[str], Sequence[str]], Doubles]
"""From outputs, a reference for each and perhaps a source, to scores of which higher is better."""

_MOST_JUDGES = 32


def choose(
    guide: Guide,
    candidates: Sequence[Sequence[str]],
    votes: Sequence[Sequence[Vote]],
    trust: Doubles,
    sources: Sequence[str],
) -> list[str]:
    """For each line, the candidate with the best mean score when each hypothesis, by its votes,
    stands for the reference. Of equals, the first."""
    judges = [_judges(own, trust) for own in votes]
    pairs = [
        (candidate, judge, line)
        for line, own in enumerate(candidates)
        for candidate in own
        for judge in judges[line]
    ]
    outputs, references, lines = zip(*pairs, strict=True)
    scores = guide(outputs, references, [sources[line] for line in lines] if sources else ())
    tables = np.split(scores, offsets_of(np.bincount(lines))[1:-1])
    return [
        own[int(np.argmax(table.reshape(len(own), -1) @ [*weights.values()]))]
        for own, weights, table in zip(candidates, judges, tables, strict=True)
    ]


def _judges(votes: Sequence[Vote], trust: Doubles) -> dict[str, float]:
    weights: Counter[str] = Counter()
    for vote in votes:
        weights["".join(vote.text.pieces).lstrip()] += vote.share * trust[vote.system]
    return dict(weights.most_common(_MOST_JUDGES))
