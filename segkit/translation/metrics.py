"""The metrics that translation models and combinations are tuned for."""

from collections.abc import Sequence

from segkit.text.vocabulary import Vocabulary
from segkit_decoder.metrics.bleu import Bleu
from segkit_decoder.metrics.chrf import Chrf
from segkit_decoder.metrics.error_rates import Ter
from segkit_decoder.metrics.metric import Metric
from segkit_decoder.sentences import Sentences


def tuning_metric(
    name: str, references: Sequence[Sentences], vocabulary: Vocabulary, threads: int | None
) -> Metric:
    if name == "chrf":
        return Chrf(references, vocabulary.spellings(), threads)
    return Ter(references, threads) if name == "ter" else Bleu(references, threads)
