"""One record for each built-in metric. Options, help texts and tables all follow from these."""

from segkit.metrics.record import LOWER_IS_BETTER, UNRANKED, BuiltInMetric, MetricStyle
from segkit_decoder import metrics as kernels

METRICS = {
    "bleu": BuiltInMetric(
        MetricStyle("BLEU"),
        kernel=lambda wanted: kernels.Bleu(wanted.texts, wanted.threads),
        tokens=lambda texts: texts.bleu_tokens,
        signature=lambda texts: texts.signature(texts.bleu),
        peer=lambda texts: texts.bleu,
        is_main=True,
        is_tunable=True,
    ),
    "chrf": BuiltInMetric(
        MetricStyle("chrF"),
        kernel=lambda wanted: kernels.Chrf(
            wanted.texts, wanted.vocabulary.spellings(), wanted.threads
        ),
        tokens=lambda texts: texts.words,
        signature=lambda texts: texts.signature(texts.chrf),
        peer=lambda texts: texts.chrf,
        is_main=True,
        is_tunable=True,
    ),
    "chrf++": BuiltInMetric(
        MetricStyle("chrF++"),
        kernel=lambda wanted: kernels.Chrf(
            wanted.texts, wanted.vocabulary.spellings(), wanted.threads, word_order=2
        ),
        tokens=lambda texts: texts.chrf_plus_tokens(),
        signature=lambda texts: texts.signature(texts.chrf_plus),
        peer=lambda texts: texts.chrf_plus,
        is_default=False,
        is_main=True,
        is_tunable=True,
    ),
    "ter": BuiltInMetric(
        MetricStyle("TER", LOWER_IS_BETTER),
        kernel=lambda wanted: kernels.Ter(wanted.texts, wanted.threads),
        tokens=lambda texts: texts.ter_tokens,
        signature=lambda texts: texts.signature(texts.ter),
        peer=lambda texts: texts.ter,
        is_main=True,
        is_tunable=True,
    ),
    "nist": BuiltInMetric(
        MetricStyle("NIST", digits=3),
        kernel=lambda wanted: kernels.Nist(wanted.texts, wanted.threads),
        tokens=lambda texts: texts.bleu_tokens,
        signature=lambda texts: texts.tokenization_of(texts.bleu),
    ),
    "meteor": BuiltInMetric(
        MetricStyle("METEOR"),
        kernel=lambda wanted: kernels.Meteor(wanted.texts, wanted.stem_numbers()),
        tokens=lambda texts: texts.meteor_tokens(),
        signature=lambda texts: texts.meteor_signature(),
    ),
    "wer": BuiltInMetric(
        MetricStyle("WER", LOWER_IS_BETTER),
        kernel=lambda wanted: kernels.Wer(wanted.texts, wanted.threads),
        tokens=lambda texts: texts.ter_tokens,
        signature=lambda texts: texts.tokenization_of(texts.ter),
    ),
    "per": BuiltInMetric(
        MetricStyle("PER", LOWER_IS_BETTER),
        kernel=lambda wanted: kernels.Per(wanted.texts, wanted.threads),
        tokens=lambda texts: texts.ter_tokens,
        signature=lambda texts: texts.tokenization_of(texts.ter),
    ),
    "length_ratio": BuiltInMetric(
        MetricStyle("Length", UNRANKED, digits=3),
        kernel=lambda wanted: kernels.LengthRatio(wanted.texts),
        tokens=lambda texts: texts.bleu_tokens,
        signature=lambda texts: texts.tokenization_of(texts.bleu),
    ),
}

TUNABLE = [name for name, metric in METRICS.items() if metric.is_tunable]
DEFAULT_METRICS = [name for name, metric in METRICS.items() if metric.is_default]
