"""The target side of training, which all systems of one experiment can share."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Self

import numpy as np

from segkit.lm.files import read_language_model
from segkit.segmentation.pipeline import Preprocessor
from segkit.segmentation.segmented_text import SegmentedText
from segkit.storage.files import load_arrays, read_json, save_arrays, write_json
from segkit.text.casing import Truecaser
from segkit.text.masking import mask_digits
from segkit.text.vocabulary import Vocabulary
from segkit.translation.joined_words import attachments_of
from segkit.translation.settings import TARGET_FOLDER, TargetSettings
from segkit.translation.speller import Speller
from segkit.translation.training_record import TrainingRecord
from segkit_decoder.lm.automaton import compile_model
from segkit_decoder.lm.classes import cluster
from segkit_decoder.lm.estimate import estimate
from segkit_decoder.parallel import map_threads
from segkit_decoder.search.joined import JoinedWords, learn_joined_words
from segkit_decoder.sentences import Ints, Sentences, concatenate

_MODEL_NAMES, _JOINED = "models.json", "joined"
_JOINED_ORDER = 4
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
    record: TrainingRecord
    joined: JoinedWords

    def save(self, folder: Path) -> None:
        self.speller.save(folder)
        self.record.save(folder)
        write_json(folder / _MODEL_NAMES, list(self.models))
        save_arrays(folder, {**self.sentences._asdict(), "classes": self.classes, **self.models})
        save_arrays(folder / _JOINED, self.joined._asdict())

    @classmethod
    def load(cls, folder: Path, preprocessor: Preprocessor) -> Self:
        names = read_json(folder / _MODEL_NAMES)
        return cls(
            Speller.load(folder, preprocessor),
            Sentences(*load_arrays(folder, *Sentences._fields)),
            load_arrays(folder, "classes")[0],
            dict(zip(names, load_arrays(folder, *names), strict=True)),
            TrainingRecord.load(folder),
            JoinedWords(*load_arrays(folder / _JOINED, *JoinedWords._fields)),
        )


def prepare_target(
    text: SegmentedText,
    preprocessor: Preprocessor,
    settings: TargetSettings,
    *,
    lm_text: SegmentedText | None = None,
    further: SegmentedText | None = None,
    threads: int | None = None,
) -> TargetSide:
    """The n-gram models and casing are learned from `lm_text`, by default from `text`.

    `further` text gets an n-gram model of its own.
    """
    vocabulary, further = Vocabulary(), further or SegmentedText([], [])

    def encode(segmented: SegmentedText) -> Sentences:
        tokens = preprocessor.engine_tokens(segmented, target=True)
        masked = list(map(mask_digits, tokens)) if settings.mask_digits else tokens
        return vocabulary.encode(masked, grow=True)

    sentences, extra = encode(text), encode(further)
    own = sentences if lm_text is None else encode(lm_text)
    ready = read_language_model(settings.lm.file, vocabulary).ngrams if settings.lm.file else None
    classes = np.zeros(0, np.int32)

    def class_model() -> Ints:
        nonlocal classes
        both = concatenate([own, extra])
        classes = cluster(both, len(vocabulary), _CLASSES)
        return compile_model(estimate(both._replace(tokens=classes[both.tokens]), _CLASS_ORDER))

    jobs: dict[str, Callable[[], Ints]] = {
        "LM0": lambda: compile_model(ready or estimate(own, settings.lm.order))
    }
    if settings.class_lm:
        jobs["ClassLM0"] = class_model
    if further.words:
        jobs["LM1"] = lambda: compile_model(estimate(extra, settings.lm.order))
    models = dict(zip(jobs, map_threads(lambda job: job(), jobs.values(), threads), strict=True))
    attachments, joined = attachments_of(vocabulary.tokens, preprocessor), JoinedWords.none()
    if settings.joined_words and attachments.any():
        joined = learn_joined_words(concatenate([own, extra]), attachments, _JOINED_ORDER)
    truecaser = None
    if not preprocessor.tokenized:
        cased = chain.from_iterable(map(preprocessor.usual_words, (lm_text or text, further)))
        truecaser = Truecaser.fit(cased, preprocessor.lang)
    record = TrainingRecord.of(text, preprocessor, TARGET_FOLDER).with_sentences(text, further)
    speller = Speller(preprocessor, vocabulary, truecaser)
    return TargetSide(speller, sentences, classes, models, record, joined)
