"""The target side of training, which all systems of one experiment can share."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, Self

import numpy as np

from segkit.segmentation.pipeline import Preprocessor
from segkit.segmentation.registry import PluginFiles
from segkit.storage import load_arrays, new_folder, read_manifest, save_arrays
from segkit.text.casing import Truecaser
from segkit.text.masking import mask_digits
from segkit.text.reader import read_lines
from segkit.text.vocabulary import Vocabulary
from segkit.translation.lm_file import read_language_model
from segkit.translation.settings import TrainingSettings
from segkit.translation.speller import Speller
from segkit_decoder.lm.automaton import compile_model
from segkit_decoder.lm.classes import cluster
from segkit_decoder.lm.estimate import estimate
from segkit_decoder.parallel import map_threads
from segkit_decoder.sentences import Ints, Sentences, concatenate

_KIND, _FORMAT = "target side", 1
_CLASSES = 100
_CLASS_ORDER = 6


@dataclass(frozen=True)
class TargetSide:
    speller: Speller
    sentences: Sentences
    """Every training line, also those that cleaning will leave out."""
    classes: Ints
    models: dict[str, Ints]
    """N-gram automata by feature name."""

    def save(self, folder: str | os.PathLike[str]) -> None:
        with new_folder(folder, _KIND, _FORMAT, models=list(self.models)) as draft:
            self.speller.save(draft)
            arrays = {**self.sentences._asdict(), "classes": self.classes, **self.models}
            save_arrays(draft, arrays)

    @classmethod
    def load(
        cls,
        folder: str | os.PathLike[str],
        plugins: PluginFiles = None,
        options: Mapping[str, Any] | None = None,
    ) -> Self:
        names, path = read_manifest(folder, _KIND, _FORMAT)["models"], Path(folder)
        tokens, offsets, classes, *models = load_arrays(
            path, "tokens", "offsets", "classes", *names
        )
        speller = Speller.load(path, plugins, options)
        return cls(
            speller, Sentences(tokens, offsets), classes, dict(zip(names, models, strict=True))
        )


def prepare_target(
    lines: Sequence[str],
    preprocessor: Preprocessor,
    settings: TrainingSettings,
    threads: int | None = None,
    encoding: str = "utf-8",
    lm_lines: Sequence[str] | None = None,
) -> TargetSide:
    """Reads the settings `lm`, `preset` and `mask_digits`. `preprocessor` must be fitted.

    The n-gram models and casing are learned from `lm_lines`, by default from `lines`.
    """
    vocabulary = Vocabulary()
    further = list(chain.from_iterable(read_lines(path, encoding) for path in settings.lm.text))

    def encode(text: Sequence[str]) -> Sentences:
        tokens = preprocessor.tokens(text, target=True)
        masked = list(map(mask_digits, tokens)) if settings.mask_digits else tokens
        return vocabulary.encode(masked, grow=True)

    sentences, extra = encode(lines), encode(further)
    own = sentences if lm_lines is None else encode(lm_lines)
    ready = read_language_model(settings.lm.file, vocabulary).ngrams if settings.lm.file else None
    classes = np.zeros(0, np.int32)

    def class_model() -> Ints:
        nonlocal classes
        text = concatenate([own, extra])
        classes = cluster(text, len(vocabulary), _CLASSES)
        return compile_model(estimate(text._replace(tokens=classes[text.tokens]), _CLASS_ORDER))

    jobs: dict[str, Callable[[], Ints]] = {
        "LM0": lambda: compile_model(ready or estimate(own, settings.lm.order))
    }
    if settings.preset != "standard":
        jobs["ClassLM0"] = class_model
    if further:
        jobs["LM1"] = lambda: compile_model(estimate(extra, settings.lm.order))
    models = dict(zip(jobs, map_threads(lambda job: job(), jobs.values(), threads), strict=True))
    truecaser = None
    if not preprocessor.tokenized:
        truecaser = Truecaser.fit(preprocessor.words(chain(lm_lines or lines, further)))
    return TargetSide(Speller(preprocessor, vocabulary, truecaser), sentences, classes, models)
