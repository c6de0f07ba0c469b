"""The names and the order of a weight vector's features."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

ByFeature = Mapping[str, float]


class Layout(NamedTuple):
    """The order of a weight vector: each own feature for all systems, then the shared features."""

    own: tuple[str, ...]
    shared: tuple[str, ...]

    def vector(self, systems: Sequence[ByFeature], shared: ByFeature) -> list[float]:
        """A feature that is not named has the weight 0."""
        of_systems = [system.get(name, 0.0) for name in self.own for system in systems]
        return of_systems + [shared.get(name, 0.0) for name in self.shared]

    def named(self, vector: Sequence[float]) -> tuple[list[ByFeature], ByFeature]:
        """The reverse of `vector`."""
        own_weights = len(vector) - len(self.shared)
        systems = own_weights // len(self.own)
        columns = (vector[system:own_weights:systems] for system in range(systems))
        shared = dict(zip(self.shared, vector[own_weights:], strict=True))
        return [dict(zip(self.own, column, strict=True)) for column in columns], shared

    def spread(self, weights: ByFeature, trust: Iterable[float]) -> list[float]:
        """A vector in which the systems share each own feature's weight by their trust."""
        systems = [{name: weight * share for name, weight in weights.items()} for share in trust]
        return self.vector(systems, weights)


ITEM_FEATURES = (
    *(f"chance{order}" for order in (1, 2, 3, 4)),  # The stored name of an n-gram's posterior.
    *("words", "usual_agreement", "usual_chance", "letters", "surplus", "known_pairs"),
)
ARC_FEATURES = ("empty_arcs", "omission")
NETWORK_LAYOUT = Layout(
    own=("vote", "skeleton", "agreement"),
    shared=(*ITEM_FEATURES, *ARC_FEATURES, "own_lm", "text_lm"),
)
