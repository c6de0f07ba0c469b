"""One model for a language pair without parallel text, from two that share a bridge language."""

from segkit.errors import SegkitError
from segkit.translation.model import TranslationModel
from segkit.translation.settings import TARGET_FOLDER
from segkit.translation.training_record import TrainingRecord
from segkit.translation.weights import joined_weights
from segkit_decoder.phrases.bridge import PROBABILITIES, join_tables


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
    weights = joined_weights(
        second.weights,
        table_features=table.features.shape[1],
        segmenters=len(first.source.preprocessors),
    )
    engine = second.engine._replace(table=table)
    samples = first.record.samples | {TARGET_FOLDER: second.record.samples.get(TARGET_FOLDER, [])}
    record = TrainingRecord(samples, (first.record + second.record).sentences)
    return TranslationModel(
        first.source, second.target, engine, weights, first.distortion_limit, record=record
    )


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
