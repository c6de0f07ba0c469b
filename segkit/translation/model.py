"""A trained translation model, and its folder."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

import pydantic

from segkit.errors import SegkitError
from segkit.segmentation.pipeline import Preprocessor
from segkit.segmentation.registry import PluginFiles
from segkit.storage import MANIFEST, load_arrays, new_folder, read_manifest, save_arrays, write_json
from segkit.text.reader import Source, read_batches
from segkit.text.vocabulary import Vocabulary
from segkit.translation.decoding import Job, Translation
from segkit.translation.settings import SearchSettings, validated
from segkit.translation.source import SourceSide
from segkit.translation.speller import Speller
from segkit.translation.weights import (
    WEIGHTS_FILE,
    Weights,
    arranged,
    read_weights,
    sizes_of,
)
from segkit_decoder.checks import first_fault
from segkit_decoder.engine import Engine, Stream
from segkit_decoder.phrases.table import Table
from segkit_decoder.search.decode import Search
from segkit_decoder.search.problem import NgramModels
from segkit_decoder.sentences import Slices

KIND, FORMAT = "translation model", 1

_BEAM = 100
_MONOTONE_BEAM = 25
"""All of a monotone search's stack covers the same words, so it needs less room."""

_ARRAYS = (
    "trie",
    "groups",
    "features",
    "reordering",
    "target-tokens",
    "target-starts",
    "target-lengths",
    "unit-tokens",
    "unit-starts",
    "unit-lengths",
    "ngram-cells",
    "ngram-offsets",
    "classes",
)


class _Details(pydantic.BaseModel):
    """What the manifest says of a model."""

    model: Literal["phrase", "tuple", "word"]
    features: dict[str, int]
    streams: tuple[Stream, ...]
    segmenters: list[str] = pydantic.Field(min_length=1)
    mask_digits: bool
    latin_names: bool = False
    distortion_limit: int = pydantic.Field(ge=0, le=1000)
    options_per_span: int = pydantic.Field(ge=1, le=1_000_000)


@dataclass(repr=False, eq=False)
class TranslationModel:
    """Translates text, with the preprocessing that it was trained with."""

    source: SourceSide
    target: Speller
    engine: Engine
    weights: Weights
    distortion_limit: int = 6
    options_per_span: int = 20
    kind: str = "phrase"

    def __repr__(self) -> str:
        segmenters = ", ".join(preprocessor.name for preprocessor in self.source.preprocessors)
        return f"<{self.kind} model on {segmenters}, {len(self.engine.table.features):,} options>"

    def translate(
        self,
        text: Source,
        *,
        beam: int | None = None,
        unknown: str | None = None,
        weights: Weights | None = None,
        encoding: str = "utf-8",
        threads: int | None = None,
    ) -> list[str]:
        """A line of translation for each line of `text`."""
        lists = self.n_best(
            text, 1, beam=beam, unknown=unknown, weights=weights, encoding=encoding, threads=threads
        )
        return [best.text for [best] in lists]

    def n_best(self, text: Source, n: int, **options: Any) -> list[list[Translation]]:
        """Up to `n` distinct translations of each line, best first. Options as for `translate`."""
        return [found for batch in self.stream(text, n, **options) for found in batch]

    def stream(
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
        for lines in read_batches(text, encoding):
            job = self.job(lines, drop_unknown=settings.unknown == "drop", first_line=first_line)
            yield job.translate(weights, search, explain=explain, threads=threads)
            first_line += len(lines)

    def job(self, lines: Sequence[str], *, drop_unknown: bool = False, first_line: int = 1) -> Job:
        given = self.source.read(lines, first_line)
        return Job(given, self.engine, self.target, self.source.masks_digits, drop_unknown)

    def search(self, beam: int | None, n_best: int) -> Search:
        beam = beam or (_BEAM if self.distortion_limit else _MONOTONE_BEAM)
        return Search(beam, self.distortion_limit, self.options_per_span, n_best)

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
        table, models, _, classes = self.engine
        arrays = (*table[:4], *table.targets, *table.units, *models, classes)
        with new_folder(folder, KIND, FORMAT, **details) as draft:
            for number, preprocessor in enumerate(self.source.preprocessors, 1):
                preprocessor.save(draft / f"source-{number}")
            self.source.vocabulary.save(draft / "source-words.json")
            self.target.save(draft)
            write_json(draft / WEIGHTS_FILE, self.weights)
            save_arrays(draft, dict(zip(_ARRAYS, arrays, strict=True)))

    @classmethod
    def load(
        cls,
        folder: str | os.PathLike[str],
        plugins: PluginFiles = None,
        options: Mapping[str, Any] | None = None,
    ) -> Self:
        """Open a model's folder. Plugin files and outside programs must be named again."""
        path = Path(folder)
        try:
            details = _Details.model_validate(read_manifest(folder, KIND, FORMAT))
        except pydantic.ValidationError as error:
            raise _damaged(path, f"{error.errors()[0]['loc'][0]} in {MANIFEST}") from error
        preprocessors = [
            Preprocessor.load(path / f"source-{number}", plugins, options=options)
            for number in range(1, len(details.segmenters) + 1)
        ]
        vocabulary, target = (
            Vocabulary.load(path / "source-words.json"),
            Speller.load(path, plugins),
        )
        trie, groups, features, reordering, *rest = load_arrays(path, *_ARRAYS)
        table = Table(trie, groups, features, reordering, Slices(*rest[:3]), Slices(*rest[3:6]))
        engine = Engine(table, NgramModels(*rest[6:8]), details.streams, rest[8])
        if fault := first_fault(engine, len(target.vocabulary)):
            raise _damaged(path, fault)
        lattice_features = len(preprocessors) if len(preprocessors) > 1 else 0
        if sum(details.features.values()) != engine.feature_count + lattice_features:
            raise _damaged(path, f"the features in {MANIFEST}")
        return cls(
            SourceSide(preprocessors, vocabulary, details.mask_digits, details.latin_names),
            target,
            engine,
            read_weights(path, details.features),
            details.distortion_limit,
            details.options_per_span,
            details.model,
        )


def _damaged(folder: Path, part: str) -> SegkitError:
    return SegkitError(f"{folder} is damaged: {part} cannot be right. Copy or train it again.")
