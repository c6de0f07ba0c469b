"""Stages that fit a segmenter, apply it, and measure what it does.

Only these, and translating into a segmented language, call a plugin. The stages that train and
tune read the tokens that `Segment` stored. So they are computed again just when a token changes.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

from segkit.experiment.context import Context
from segkit.experiment.stage import PLUGIN_CODE, TEXT_CODE, Stage, stage
from segkit.experiment.stages.texts import TextStage, write_text
from segkit.segmentation.pipeline import Preprocessor
from segkit.segmentation.segmented_text import (
    SegmentedText,
    StoredText,
    count_tokens,
    load_batches,
    save_batches,
)
from segkit.storage.files import read_json, write_json

SEGMENTER = "segmenter"
_DESCRIPTION, _ACCURACY = "description.json", "accuracy.json"
_SEGMENTER_CODE = (*TEXT_CODE, *PLUGIN_CODE, "segkit_decoder")


@dataclass(frozen=True)
class PreprocessorArguments:
    """How to build a segmenter or a chain."""

    links: list[dict[str, Any]]
    options: Mapping[str, Any]
    lang: str
    tokenized: bool = False

    def build(self, context: Context) -> Preprocessor:
        return Preprocessor(
            self.links,
            self.lang,
            options=self.options,
            tokenized=self.tokenized,
            plugins=context.plugins,
            threads=context.threads,
            root=context.root,
        )


@stage
class Fit(Stage):
    code = _SEGMENTER_CODE
    arguments: PreprocessorArguments = field(compare=False)
    fingerprint: str
    """It stands for the arguments, which may name a file by any path."""
    is_built_in: bool
    programs: dict[str, Any]
    """The options that a saved folder is not trusted with."""
    word_aligned: bool
    options: list[dict[str, Any]] = field(compare=False)
    """For each segmenter of the chain, its name and the value of every option."""
    text: TextStage
    """To learn from, if only which signs are letters."""
    translation: TextStage | None
    gold: Path | None
    must_join: bool
    """Whether it serves a target side, with a model that would respell."""
    encoding: str | None
    seed: int

    @property
    def always_runs(self) -> bool:
        return not self.is_built_in

    def run(self, folder: Path, context: Context) -> None:
        from segkit.segmentation.gold import read_gold

        preprocessor, gold = self.arguments.build(context), []
        if self.gold:
            gold = read_gold(self.gold, self.encoding or "utf-8", preprocessor.runners[0].join)
        translation = self.translation.lines(context) if self.translation else ()
        preprocessor.fit(self.text.lines(context), gold, translation=translation, seed=self.seed)
        preprocessor.check(target=self.must_join)
        preprocessor.save(folder / SEGMENTER)

    def open(self, context: Context) -> Preprocessor:
        return Preprocessor.load(
            context.folder(self) / SEGMENTER,
            context.plugins,
            options=self.programs,
            threads=context.threads,
            root=context.root,
        )

    def desegment(self, lines: list[str], context: Context) -> list[str]:
        from segkit.segmentation.api import desegment

        folder = context.folder(self) / SEGMENTER
        return desegment(lines, segmenter=folder, options=self.programs, plugins=context.plugins)

    def segment(self, text: TextStage) -> "Segment":
        title = f"segment {Path(text.name).name} by {self.options[0]['name']}"
        return Segment(title=title, segmenter=self, text=text)


@stage
class _UsingSegmenter(Stage):
    code = _SEGMENTER_CODE
    segmenter: Fit

    @property
    def always_runs(self) -> bool:
        return self.segmenter.always_runs


@stage
class Segment(_UsingSegmenter):
    text: TextStage

    def run(self, folder: Path, context: Context) -> None:
        from segkit.segmentation.batches import map_batches
        from segkit_decoder.resources import Resources

        preprocessor = self.segmenter.open(context)
        resources = Resources(context.threads, folder=folder, cluster=context.cluster)
        save_batches(
            folder, map_batches(_segmented, preprocessor, self.text.lines(context), resources)
        )
        write_json(folder / "traits.json", preprocessor.traits())

    def load(self, context: Context) -> SegmentedText:
        return SegmentedText.load(context.folder(self))

    def batches(self, context: Context) -> Iterator[SegmentedText]:
        return load_batches(context.folder(self))

    def token_count(self, context: Context) -> int:
        return count_tokens(context.folder(self))


def _segmented(preprocessor: Preprocessor, lines: Sequence[str], first_line: int) -> StoredText:
    return preprocessor.apply_reversibly(lines, first_line).stored()


@stage
class PrintTokens(TextStage):
    """The text as `segkit segment` prints it."""

    code = _SEGMENTER_CODE
    segmented: Segment

    def run(self, folder: Path, context: Context) -> None:
        preprocessor = self.segmented.segmenter.open(context)
        write_text(
            folder, chain.from_iterable(map(preprocessor.printed, self.segmented.batches(context)))
        )


@stage
class Join(_UsingSegmenter, TextStage):
    text: TextStage

    def run(self, folder: Path, context: Context) -> None:
        write_text(folder, self.segmenter.desegment(self.text.lines(context), context))


@stage
class Measure(_UsingSegmenter):
    gold: Path
    encoding: str

    def run(self, folder: Path, context: Context) -> None:
        from segkit.segmentation.accuracy import accuracy

        found = accuracy(
            context.folder(self.segmenter) / SEGMENTER,
            self.gold,
            plugins=context.plugins,
            encoding=self.encoding,
            threads=context.threads,
        )
        write_json(folder / _ACCURACY, asdict(found))

    def accuracy(self, context: Context) -> dict[str, Any]:
        return dict(read_json(context.folder(self) / _ACCURACY))


@stage
class Describe(Stage):
    """The vocabulary as the engine sees it, and what fitting reported."""

    code = TEXT_CODE
    segmenter: Fit
    train: Segment
    tests: dict[str, Segment]
    masked: bool

    def run(self, folder: Path, context: Context) -> None:
        from segkit.corpus.statistics import TextCounts
        from segkit.text.masking import mask_digits

        preprocessor = self.segmenter.open(context)

        def counted(segmented: Segment) -> TextCounts:
            counts = TextCounts()
            for text in segmented.batches(context):
                sentences = preprocessor.engine_tokens(text)
                tokens = list(map(mask_digits, sentences)) if self.masked else sentences
                counts.add(tokens, preprocessor.usual_words(text))
            return counts

        train = counted(self.train)
        tests = {
            name: counted(text).statistics(train).model_dump() for name, text in self.tests.items()
        }
        description = {
            "train": train.statistics().model_dump(),
            "figures": preprocessor.figures,
            "tests": tests,
        }
        write_json(folder / _DESCRIPTION, description)

    def description(self, context: Context) -> dict[str, Any]:
        return dict(read_json(context.folder(self) / _DESCRIPTION))
