"""One record for each method of combination. Importing this loads no kernel."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple, Protocol

from segkit_combination.layout import NETWORK_LAYOUT, ByFeature, Layout

if TYPE_CHECKING:
    from segkit_combination.hypotheses import CombinationTask, CombinerModel
    from segkit_decoder.sentences import Doubles, Longs, Sentences
    from segkit_decoder.tuning.pool import Candidates


class Decoder(Protocol):
    """The hypotheses of a set of sentences, ready to be combined under any weights."""

    def decode(self, weights: Doubles) -> Candidates:
        """Several candidates for each sentence, best first, with their features."""

    def decode_best(self, weights: Doubles, size: int = 1) -> Candidates:
        """Each sentence's best `size`."""

    def keeping_phrases(self, wanted: bool) -> Decoder:
        """The same, where it mixes only whole phrases or else single words."""


class Method(NamedTuple):
    summary: str
    """For help texts, after the method's name."""
    layout: Layout
    default_weights: ByFeature
    """For use without tuning."""
    penalty: float
    """How firmly tuning is held at its start."""
    prepare: Callable[[CombinationTask, CombinerModel], Decoder]
    start: (
        Callable[[CombinationTask, Doubles, list[Sentences], Longs], tuple[CombinerModel, Decoder]]
        | None
    ) = None
    """Where tuning starts, from the trust, the references and each sentence's fold. Without this,
    it starts from the default weights."""
    mixes_words: bool = False
    """Whether it writes sentences that no system wrote. Then it can use a language model, and the
    case and spacing of its words are voted on."""


def _networks(task: CombinationTask, model: CombinerModel) -> Decoder:
    from segkit_combination.decoding import Consensus

    return Consensus.of(task, model).keeping_phrases(model.keeps_phrases)


def _networks_for_tuning(
    task: CombinationTask, trust: Doubles, references: list[Sentences], folds: Longs
) -> tuple[CombinerModel, Decoder]:
    from segkit_combination.decoding import Consensus

    prior = NETWORK_LAYOUT.spread(_NETWORK_PRIOR, trust)
    return Consensus.learned(task, trust, prior, references, folds)


def _selection(task: CombinationTask, _model: CombinerModel) -> Decoder:
    from segkit_combination.selection import Selection

    return Selection(task)


_POSTERIORS = {"chance1": 1.3, "chance2": 2.0, "chance3": 2.8, "chance4": 3.8}
_COMMON = {"letters": 0.12, "omission": -0.1, "surplus": -4.0}
_NETWORK_PRIOR = _COMMON | _POSTERIORS | {"words": -0.55, "vote": 0.2, "usual_chance": -0.62}
_AGREEMENT = {"vote": 1.0, "agreement": 0.5, "usual_agreement": -0.35}
_NETWORK_DEFAULT = _COMMON | _AGREEMENT | {"words": -0.35, "own_lm": 0.1}

METHODS = {
    "network": Method(
        "mixes words in confusion networks",
        NETWORK_LAYOUT,
        _NETWORK_DEFAULT,
        penalty=1500.0,  # Its start has learned from the references already.
        prepare=_networks,
        start=_networks_for_tuning,
        mixes_words=True,
    ),
    "mbr": Method(
        "selects whole sentences by minimum Bayes risk",
        Layout(own=("utility", "skeleton"), shared=("words",)),
        default_weights={"utility": 1.0},
        penalty=100.0,
        prepare=_selection,
    ),
}
