"""A trained translation model, and its folder."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Self

import pydantic

from segkit.errors import SegkitError
from segkit.segmentation.pipeline import Preprocessor
from segkit.segmentation.registry import PluginFiles, plugin_list
from segkit.segmentation.sample import check_sample
from segkit.segmentation.segmented_text import SegmentedText
from segkit.settings import one_of, validated
from segkit.storage import formats
from segkit.storage.files import write_json
from segkit.storage.folders import MANIFEST, Manifest, new_folder, open_folder, read_manifest
from segkit.text.paths import source_name
from segkit.text.reader import Source, read_batches
from segkit.text.structured.fields import Role, in_role
from segkit.text.vocabulary import Vocabulary
from segkit.translation.base import Model
from segkit.translation.decoding import Job, Translation
from segkit.translation.engine_files import load_engine, save_engine
from segkit.translation.kinds import MODEL_KINDS, Weights
from segkit.translation.settings import (
    TARGET_FOLDER,
    WEIGHTS_FILE,
    SearchSettings,
    check_token_counts,
    source_folders,
)
from segkit.translation.source import SourceSide
from segkit.translation.source_words import SourceWords
from segkit.translation.speller import Speller
from segkit.translation.training_record import TrainingRecord
from segkit.translation.weights import arranged, read_weights, sizes_of
from segkit_decoder.checks import first_fault
from segkit_decoder.engine import Engine, Stream
from segkit_decoder.phrases.table import translatable_tokens
from segkit_decoder.search.decode import Search

_TARGET = "target."
"""Stands before the options of the target's segmenter."""
_BATCH_LINES = 4096
_BEAM = 100
_MONOTONE_BEAM = 25
"""All of a monotone search's stack covers the same words, so it needs less room."""


class _Details(pydantic.BaseModel):
    """What the manifest says of a model."""

    format: int
    model: Annotated[str, one_of(MODEL_KINDS)]
    features: dict[str, int]
    streams: tuple[Stream, ...]
    segmenters: list[str] = pydantic.Field(min_length=1)
    mask_digits: bool
    latin_names: bool = False
    distortion_limit: int = pydantic.Field(ge=0, le=1000)
    options_per_span: int = pydantic.Field(ge=1, le=1_000_000)


@dataclass(repr=False, eq=False)
class TranslationModel(Model):
    """Translates text, with the preprocessing that it was trained with."""

    source: SourceSide
    target: Speller
    engine: Engine
    weights: Weights
    distortion_limit: int = 6
    options_per_span: int = 20
    kind: str = "phrase"
    record: TrainingRecord = field(default_factory=TrainingRecord)

    def __repr__(self) -> str:
        segmenters = ", ".join(preprocessor.name for preprocessor in self.source.preprocessors)
        return f"<{self.kind} model on {segmenters}, {len(self.engine.table.features):,} options>"

    def stream(  # type: ignore[override]
        self,
        text: Source,
        n_best: int = 1,
        *,
        beam: int | None = None,
        unknown: str | None = None,
        weights: Weights | None = None,
        explain: bool = False,
        encoding: str = "utf-8",
        threads: int | None = None,
    ) -> Iterator[list[list[Translation]]]:
        """Translate batch by batch as lines arrive. `explain` adds features and phrases."""
        settings = validated(SearchSettings, {"beam": beam, "unknown": unknown, "n_best": n_best})
        weights = arranged(weights or self.weights, sizes_of(self.weights), "`weights`")
        search, first_line = self.search(settings.beam, settings.n_best), 1
        wanted = in_role(text, Role.SOURCE, self.source.preprocessors[0].lang)
        for lines in read_batches(wanted, encoding):
            texts = self.source.segment(lines, first_line)
            check_token_counts(texts[0].tokens, source_name(text), first_line)
            job = self.job(texts, drop_unknown=settings.unknown == "drop")
            yield job.translate(weights, search, explain=explain, threads=threads)
            first_line += len(lines)

    def n_best_of_segmented(
        self,
        texts: Sequence[SegmentedText],
        name: str,
        n: int,
        threads: int | None,
        beam: int | None = None,
    ) -> list[list[Translation]]:
        """As `n_best`, for a text that the model's segmenters have split already."""
        check_token_counts(texts[0].tokens, name)
        rows, lists = range(len(texts[0].words)), []
        for first in rows[::_BATCH_LINES]:
            job = self.job([text.select(rows[first : first + _BATCH_LINES]) for text in texts])
            lists += job.translate(
                self.weights, self.search(beam, n), explain=False, threads=threads
            )
        return lists

    def job(self, texts: Sequence[SegmentedText], *, drop_unknown: bool = False) -> Job:
        given = self.source.read(texts, self._translatable)
        wall = 0 if self.source.preprocessors[0].tokenized else self.distortion_limit
        return Job(given, self.engine, self.target, self.source.masks_digits, drop_unknown, wall)

    @cached_property
    def _translatable(self) -> set[str]:
        numbers = translatable_tokens(self.engine.table).tolist() if self.source.words else []
        return set(map(self.source.vocabulary.tokens.__getitem__, numbers))

    def search(self, beam: int | None, n_best: int) -> Search:
        beam = beam or (_BEAM if self.distortion_limit else _MONOTONE_BEAM)
        return Search(beam, self.distortion_limit, self.options_per_span, n_best)

    def _preprocessors_by_folder(self) -> dict[str, Preprocessor]:
        sources = self.source.preprocessors
        by_folder = dict(zip(source_folders(len(sources)), sources, strict=True))
        return by_folder | {TARGET_FOLDER: self.target.preprocessor}

    def save(self, folder: str | os.PathLike[str]) -> None:
        details = {
            "model": self.kind,
            "features": sizes_of(self.weights),
            "streams": self.engine.streams,
            "segmenters": [preprocessor.name for preprocessor in self.source.preprocessors],
            "mask_digits": self.source.masks_digits,
            "latin_names": self.source.latin_names,
            "distortion_limit": self.distortion_limit,
            "options_per_span": self.options_per_span,
        }
        with new_folder(folder, formats.TRANSLATION_MODEL, **details) as draft:
            for name, preprocessor in self._preprocessors_by_folder().items():
                preprocessor.save(draft / name)
            self.record.save(draft)
            self.source.vocabulary.save(draft / "source-words.json")
            if self.source.words:
                self.source.words.save(draft)
            self.target.save(draft)
            write_json(draft / WEIGHTS_FILE, self.weights)
            save_engine(self.engine, draft)

    @classmethod
    def load(
        cls,
        folder: str | os.PathLike[str],
        plugins: PluginFiles = None,
        options: Mapping[str, Any] | None = None,
    ) -> Self:
        """Open a model's folder. Plugin files and outside programs must be named again."""
        path, plugins = Path(folder), plugin_list(plugins)
        details = _details(path, open_folder(folder, formats.TRANSLATION_MODEL))
        given = (options or {}).items()
        for_target = {
            key.removeprefix(_TARGET): own for key, own in given if key.startswith(_TARGET)
        }
        for_source = {key: own for key, own in given if not key.startswith(_TARGET)}
        target = Preprocessor.load(path / TARGET_FOLDER, plugins, options=for_target)
        sources = [
            Preprocessor.load(path / name, plugins, options=for_source)
            for name in source_folders(len(details.segmenters))
        ]
        model = cls.with_segmenters(path, sources, target)
        for name, preprocessor in model._preprocessors_by_folder().items():
            if sample := model.record.samples.get(name):
                check_sample(sample, preprocessor, path)
        return model

    @classmethod
    def with_segmenters(
        cls, path: Path, preprocessors: Sequence[Preprocessor], target_preprocessor: Preprocessor
    ) -> Self:
        """The model in a folder whose checksums are known to be right, with these segmenters."""
        details = _details(path, read_manifest(path, formats.TRANSLATION_MODEL))
        vocabulary = Vocabulary.load(path / "source-words.json")
        target = Speller.load(path, target_preprocessor)
        engine = load_engine(
            path, details.format, details.streams, has_joined_words="WordLM0" in details.features
        )
        if fault := first_fault(engine, len(target.vocabulary)):
            raise _damaged(path, fault)
        words = SourceWords.load(path, len(vocabulary)) if "Null0" in details.features else None
        source = SourceSide(
            preprocessors, vocabulary, details.mask_digits, details.latin_names, words
        )
        if sum(details.features.values()) != engine.feature_count + sum(source.features.values()):
            raise _damaged(path, f"the features in {MANIFEST}")
        return cls(
            source,
            target,
            engine,
            read_weights(path, details.features),
            details.distortion_limit,
            details.options_per_span,
            details.model,
            TrainingRecord.load(path),
        )


def _details(folder: Path, manifest: Manifest) -> _Details:
    try:
        return _Details.model_validate(manifest)
    except pydantic.ValidationError as error:
        raise _damaged(folder, f"{error.errors()[0]['loc'][0]} in {MANIFEST}") from error


def _damaged(folder: Path, part: str) -> SegkitError:
    return SegkitError(f"{folder} is damaged: {part} cannot be right. Copy or train it again.")
