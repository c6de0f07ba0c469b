"""`segkit fit` as a function."""

import os
from collections.abc import Mapping
from typing import Any

from segkit.errors import SegkitError
from segkit.segmentation.gold import read_gold
from segkit.segmentation.pipeline import Preprocessor
from segkit.segmentation.registry import PluginFiles
from segkit.segmentation.spec import Spec
from segkit.storage import formats
from segkit.storage.folders import check_replaceable
from segkit.text.language import language_of
from segkit.text.paths import source_name
from segkit.text.reader import Source, check_line_counts, read_lines
from segkit.text.structured.fields import Role, in_role


def fit(
    segmenter: Spec,
    output: str | os.PathLike[str],
    *,
    lang: str | None = None,
    gold: Source | None = None,
    text: Source | None = None,
    translation: Source | None = None,
    options: Mapping[str, Any] | None = None,
    plugins: PluginFiles = None,
    tokenized: bool = False,
    encoding: str = "utf-8",
    seed: int = 0,
    threads: int | None = None,
) -> dict[str, dict[str, Any]]:
    """Train a segmenter into the folder `output`. Returns the training figures by segmenter."""
    lang = language_of(text, lang) or language_of(gold)
    preprocessor = Preprocessor(
        segmenter, lang, options=options, plugins=plugins, tokenized=tokenized, threads=threads
    )
    _check_training_data(preprocessor, {"gold": gold, "text": text, "translation": translation})
    check_replaceable(output, formats.SEGMENTER)
    lines = [] if text is None else read_lines(in_role(text, None, lang), encoding)
    sentences = [] if gold is None else read_gold(gold, encoding, preprocessor.runners[0].join)
    for source, content in ((text, lines), (gold, sentences)):
        if source is not None and not any(content):
            raise SegkitError(f"There is nothing to learn from in {source_name(source)}.")
    other_side = []
    if text is not None and translation is not None:
        other_side = read_lines(in_role(translation, Role.REFERENCE, None), encoding)
        counts = (source_name(text), len(lines)), (source_name(translation), len(other_side))
        check_line_counts(counts)
    preprocessor.fit(lines, sentences, translation=other_side, seed=seed).save(output)
    return preprocessor.figures


def _check_training_data(preprocessor: Preprocessor, sources: Mapping[str, object]) -> None:
    name = preprocessor.name
    learners = [runner for runner in preprocessor.runners if not runner.folder]
    if not learners:
        raise SegkitError(f"That folder is fitted already. To train anew, name {name!r} itself.")
    usable = sorted({kind for runner in learners for kind in runner.learns_from})
    given = {kind for kind, source in sources.items() if source is not None}
    if not usable:
        raise SegkitError(f"Segmenter {name!r} learns nothing. Use it by its name.")
    if "gold" in given:  # Raw text may always come with gold.
        given.discard("text")
    if not given or given - set(usable):
        flags = " or ".join(f"--{kind} FILE" for kind in usable)
        raise SegkitError(f"Segmenter {name!r} learns from {flags}, and from nothing else.")
