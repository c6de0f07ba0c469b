"""The target side of training, which all systems of one experiment can share."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from segkit.lm.files import read_language_model
from segkit.segmentation.pipeline import Preprocessor
from segkit.storage.files import load_arrays, read_json, save_arrays, write_json
from segkit.text.casing import Truecaser
from segkit.text.casing_training import learn_casing
from segkit.translation.encoded_text import EncodedText
from segkit.translation.joined_words import attachments_of
from segkit.translation.pruning import pruning_of
from segkit.translation.settings import TARGET_FOLDER, TargetSettings
from segkit.translation.speller import Speller
from segkit.translation.training_record import TrainingRecord
from segkit_decoder.lm.automaton import compile_model
from segkit_decoder.lm.classes import cluster
from segkit_decoder.lm.estimate import learn_model
from segkit_decoder.parallel import map_threads
from segkit_decoder.resources import Resources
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
    text: EncodedText,
    preprocessor: Preprocessor,
    settings: TargetSettings,
    resources: Resources,
    *,
    lm_text: EncodedText | None = None,
    further: EncodedText | None = None,
) -> TargetSide:
    """The n-gram models and casing are learned from `lm_text`, by default from `text`.

    `further` text gets an n-gram model of its own. The texts' vocabularies grow.
    """
    sentences, vocabulary = text.tokens
    extra = further.tokens.added_to(vocabulary) if further else None
    own = lm_text.tokens.added_to(vocabulary) if lm_text else sentences
    both = concatenate([own, extra]) if extra else own
    ready = read_language_model(settings.lm.file, vocabulary).ngrams if settings.lm.file else None

    def word_model(text: Sentences) -> Ints:
        pruned = pruning_of(len(text.tokens), settings.prune).words
        return learn_model(text, settings.lm.order, pruned, resources)

    def word_classes() -> Ints:
        return (
            cluster(both, len(vocabulary), _CLASSES) if settings.class_lm else np.zeros(0, np.int32)
        )

    def casing() -> Truecaser | None:
        if preprocessor.tokenized:
            return None
        cased, words = (lm_text or text).words
        if further:
            cased = concatenate([cased, further.words.added_to(words)])
        return learn_casing(cased, words, preprocessor.lang)

    jobs: list[Callable[[], Any]] = [word_classes, casing]
    classes, truecaser = map_threads(lambda job: job(), jobs, resources.threads)
    models = {"LM0": compile_model(ready) if ready else word_model(own)}
    pruning = pruning_of(len(both.tokens), settings.prune)
    if settings.class_lm:
        in_classes = both._replace(tokens=classes[both.tokens])
        models["ClassLM0"] = learn_model(in_classes, _CLASS_ORDER, pruning.classes, resources)
    if extra and extra.size:
        models["LM1"] = word_model(extra)
    attachments, joined = attachments_of(vocabulary.tokens, preprocessor), JoinedWords.none()
    if settings.joined_words and attachments.any():
        joined = learn_joined_words(both, attachments, _JOINED_ORDER, pruning.words, resources)
    record = TrainingRecord({TARGET_FOLDER: text.sample}, np.unique(text.hashes))
    if further:
        record += TrainingRecord({}, further.hashes)
    speller = Speller(preprocessor, vocabulary, truecaser)
    return TargetSide(speller, sentences, classes, models, record, joined)
