"""What the pages draw of a line's networks."""

from collections.abc import Iterable
from itertools import compress, pairwise
from typing import Any

from segkit.text.vocabulary import Vocabulary
from segkit_combination.decoding import Trace
from segkit_decoder.sentences import Doubles, Floats

_LEAST_SHOWN = 0.01


def network_view(
    traces: Iterable[Trace], trust: Doubles, names: list[str], vocabulary: Vocabulary
) -> dict[str, Any]:
    """The networks of a line's parts, in a row. Arcs with next to no votes are left out."""

    def backers(votes: Floats) -> list[str]:
        return sorted(compress(names, (votes >= _LEAST_SHOWN).tolist()))

    skeletons: set[str] = set()
    slots = []
    for trace in traces:
        skeletons.update(backers(trace.skeleton_votes))
        shares, words = (trace.votes @ trust).round(3).tolist(), trace.word.tolist()
        slots += [
            [
                {
                    "word": vocabulary.tokens[words[arc]],
                    "share": shares[arc],
                    "systems": backers(trace.votes[arc]),
                    "chosen": bool(trace.chosen[arc]),
                }
                for arc in sorted(range(*span), key=shares.__getitem__, reverse=True)
                if trace.chosen[arc] or shares[arc] >= _LEAST_SHOWN
            ]
            for span in pairwise(trace.slots.tolist())
        ]
    return {"skeleton": sorted(skeletons), "slots": slots}
