"""Stages that fit a segmenter, apply it, and measure what it does."""

from dataclasses import asdict
from itertools import chain
from pathlib import Path

from segkit.corpus import statistics
from segkit.experiment.context import SEGMENTER, Context, Recipe
from segkit.experiment.stages import ACCURACY, DESCRIPTION
from segkit.experiment.stages.texts import text_of, write_text
from segkit.segmentation.accuracy import accuracy
from segkit.segmentation.api import desegment, segment_batches
from segkit.segmentation.gold import read_gold
from segkit.storage import write_json
from segkit.text.masking import mask_digits


def fit(
    folder: Path,
    context: Context,
    recipe: Recipe,
    text: Path | None = None,
    gold: Path | None = None,
    encoding: str = "utf-8",
    seed: int = 0,
) -> None:
    preprocessor = context.build(recipe)
    sentences = read_gold(gold, encoding, preprocessor.steps[0].segmenter.join) if gold else ()
    preprocessor.fit(text_of(text) if text else (), sentences, seed=seed).save(folder / SEGMENTER)


def segment(folder: Path, context: Context, segmenter: Path, text: Path) -> None:
    """The text as `segkit segment` prints it."""
    batches = segment_batches(context.open(segmenter), text_of(text), "utf-8", False, False)
    write_text(folder, chain.from_iterable(batches))


def join(folder: Path, context: Context, segmenter: Path, text: Path) -> None:
    lines = desegment(text_of(text), segmenter=segmenter / SEGMENTER, plugins=context.plugins)
    write_text(folder, lines)


def describe(
    folder: Path,
    context: Context,
    segmenter: Path,
    train: Path,
    tests: dict[str, Path],
    masked: bool,
) -> None:
    """The vocabulary as the engine sees it, and each test word's tokens."""
    preprocessor = context.open(segmenter)

    def seen(sentences: list[list[str]]) -> list[list[str]]:
        return list(map(mask_digits, sentences)) if masked else sentences

    known = seen(preprocessor.tokens(text_of(train)))
    described = {}
    for name, text in tests.items():
        segmented = preprocessor.segment(preprocessor.words(text_of(text)))
        tokens = seen([preprocessor.folded(chain.from_iterable(line)) for line in segmented])
        figures = statistics.describe(tokens, known).model_dump()
        described[name] = {"statistics": figures, "segmentation": segmented}
    own = {"train": statistics.describe(known).model_dump(), "figures": preprocessor.figures}
    write_json(folder / DESCRIPTION, own | {"tests": described})


def measure(folder: Path, context: Context, segmenter: Path, gold: Path, encoding: str) -> None:
    found = accuracy(
        segmenter / SEGMENTER,
        gold,
        plugins=context.plugins,
        encoding=encoding,
        threads=context.threads,
    )
    write_json(folder / ACCURACY, asdict(found))
