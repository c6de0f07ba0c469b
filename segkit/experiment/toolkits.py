"""The stages of a system whose translator is another toolkit."""

from segkit.errors import SegkitError
from segkit.experiment.context import Context
from segkit.experiment.corpus import Split
from segkit.experiment.stages.outside import JoinOutside, RunOutside, TrainOutside, build_translator
from segkit.experiment.stages.segmenting import Fit, PrintTokens
from segkit.experiment.stages.texts import TextStage
from segkit.segmentation.runner import source_hash
from segkit.segmentation.spec import Link


class Toolkit:
    """Each run trains it anew, with another seed."""

    def __init__(
        self, name: str, link: Link, sources: list[Fit], target: Fit, context: Context
    ) -> None:
        if len(sources) != 1:
            raise SegkitError("a translator cannot read a lattice. Give it one segmenter or chain.")
        self._name, self._link, self._source, self._target = name, link, sources[0], target
        translator = build_translator(link, context, 0)
        self._hash, self._inputs = source_hash(type(translator)), translator.inputs()

    def training(self, title: str, train: Split, dev: Split | None, seed: int) -> TrainOutside:
        return TrainOutside(
            title=f"train {title}",
            translator=self._link,
            source_hash=self._hash,
            inputs=self._inputs,
            train=self._both_sides(train),
            dev=self._both_sides(dev) if dev else [],
            seed=seed,
        )

    def translation(
        self, title: str, model: TrainOutside, text: TextStage, n_best: int
    ) -> TextStage:
        output = RunOutside(
            title=f"translate {title}",
            model=model,
            translator=self._link,
            source_hash=self._hash,
            inputs=self._inputs,
            text=_tokens(self._source, text),
            n_best=n_best,
        )
        name = f"the output of {self._name}"
        return JoinOutside(title=f"join {title}", name=name, output=output, joiner=self._target)

    def _both_sides(self, split: Split) -> list[TextStage]:
        return [_tokens(self._source, split.source), _tokens(self._target, split.references[0])]


def _tokens(segmenter: Fit, text: TextStage) -> TextStage:
    segmented = segmenter.segment(text)
    return PrintTokens(title=f"print {segmented.title}", name=text.name, segmented=segmented)
