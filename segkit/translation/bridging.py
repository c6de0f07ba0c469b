"""One model for a language pair without parallel text, from two that share a bridge language."""

from segkit.errors import SegkitError
from segkit.translation.kinds import Weights
from segkit.translation.model import TranslationModel
from segkit.translation.settings import TARGET_FOLDER
from segkit.translation.training_record import TrainingRecord
from segkit.translation.weights import initial_weights
from segkit_decoder.phrases.bridge import PROBABILITIES, join_tables

_JOINED: Weights = {
    "TranslationModel0": [0.24, 0.05, 0.15, 0.03],
    "WordPenalty0": [-0.45],
    "PhrasePenalty0": [0.0],
    "Distortion0": [0.08],
    "LexicalReordering0": [0.15, 0.12, 0.4, 0.16, 0.05, 0.28],
    "LM0": [0.33],
}
_FURTHER_MODELS = {"BilingualLM0": 0.07, "ClassLM0": 0.08}
_LM_BESIDE_THEM = 0.23


def join_through_bridge(first: TranslationModel, second: TranslationModel) -> TranslationModel:
    """A model with the source side of `first`, and the target side and n-gram models of `second`.

    Their phrases are matched by their spelling in the bridge language. The weights are new.
    """
    _check(first, second)
    spellings = second.source.preprocessors[0].folded(first.target.vocabulary.tokens)
    bridge_words = second.source.vocabulary.encode([spellings]).tokens
    table = join_tables(first.engine.table, second.engine.table, bridge_words)
    if not len(table.features):
        raise SegkitError(
            "The two models have no phrase of the bridge language in common. The first must "
            "translate into the language that the second translates from."
        )
    weights = initial_weights(
        _joined_weights(second.weights, table.features.shape[1]),
        first.source.features,
        further_text="LM1" in second.weights,
        joined_words="WordLM0" in second.weights,
    )
    engine = second.engine._replace(table=table)
    samples = first.record.samples | {TARGET_FOLDER: second.record.samples.get(TARGET_FOLDER, [])}
    record = TrainingRecord(samples, (first.record + second.record).sentences)
    return TranslationModel(
        first.source, second.target, engine, weights, first.distortion_limit, record=record
    )


def _joined_weights(onward: Weights, table_features: int) -> Weights:
    """The joined model has the n-gram models of the onward one."""
    further = {name: [weight] for name, weight in _FURTHER_MODELS.items() if name in onward}
    if further:
        further["LM0"] = [_LM_BESIDE_THEM]
    return _JOINED | further | {"Bridge0": [0.08] + [0.0] * (table_features - PROBABILITIES - 1)}


def _check(first: TranslationModel, second: TranslationModel) -> None:
    for model in (first, second):
        if model.kind != "phrase" or len(model.weights["TranslationModel0"]) != PROBABILITIES:
            raise SegkitError(
                f"Only phrase models with {PROBABILITIES} translation scores can be joined "
                "through a bridge. Train both as phrase models, or use the cascade."
            )
    written, read = (
        first.target.preprocessor.name,
        [own.name for own in second.source.preprocessors],
    )
    if written not in read:
        raise SegkitError(
            f"The first model splits the bridge language by {written}, and the second by "
            f"{read[0]}, so their phrases cannot be matched. Use one segmenter for both."
        )
    if first.source.masks_digits != second.source.masks_digits:
        raise SegkitError(
            "Only one of the two models masks digits. Set mask_digits alike for both."
        )
