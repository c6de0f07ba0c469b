"""Between the combiner's model and the weights that are stored."""

import numpy as np

from segkit.combining.settings import CombinationSettings
from segkit.combining.text import (
    Outputs,
)
from segkit.combining.weights import CombinationWeights, SystemWeights
from segkit_combination.hypotheses import CombinerModel
from segkit_combination.posteriors import NGRAM_FEATURES
from segkit_decoder.sentences import Doubles


def to_stored(
    model: CombinerModel,
    style: Doubles,
    settings: CombinationSettings,
    names: list[str],
    outputs: Outputs,
) -> CombinationWeights:
    own, shared = settings.method_record.layout.named(model.weights.tolist())
    by_feature = [] if model.coefficients is None else model.coefficients.T.tolist()
    systems = {
        name: SystemWeights(
            trust=model.trust[system],
            style=tuple(style[system]),
            features=dict(own[system]),
            chances=by_feature[len(NGRAM_FEATURES) + system] if by_feature else None,
        )
        for system, name in enumerate(names)
    }
    return CombinationWeights(
        settings=CombinationSettings(
            **settings.model_dump(include=set(CombinationSettings.model_fields))
        ),
        systems=systems,
        ignored=sorted(set(outputs) - set(names)),
        features=dict(shared),
        keeps_phrases=model.keeps_phrases,
        chances=dict(zip(NGRAM_FEATURES, by_feature, strict=False)),
    )


def from_stored(weights: CombinationWeights) -> CombinerModel:
    systems, nothing = weights.systems.values(), [0.0] * 4
    layout = weights.settings.method_record.layout
    vector = layout.vector([system.features for system in systems], weights.features)
    by_feature = [weights.chances.get(name, nothing) for name in NGRAM_FEATURES]
    by_feature += [system.chances or nothing for system in systems]
    trust = np.array([system.trust for system in systems])
    coefficients = np.array(by_feature).T if weights.chances else None
    return CombinerModel(trust / trust.sum(), coefficients, np.array(vector), weights.keeps_phrases)
