"""Models that are made of other models, and `segkit translate` for a model of any kind."""

import json
from collections.abc import Callable, Iterator, Mapping
from itertools import chain, count
from pathlib import Path
from typing import Any

import pydantic

from segkit.combining.recipe import FIRST_LEG, SECOND_LEG, Recipe, member_folder
from segkit.errors import SegkitError
from segkit.segmentation.registry import PluginFiles, plugin_list
from segkit.storage import formats
from segkit.storage.files import damaged, read_json
from segkit.storage.folders import MANIFEST, open_folder, read_manifest
from segkit.text.bursts import read_bursts
from segkit.text.paths import FilePath, source_name
from segkit.text.pieces import JOINED_PIECE, check_line_lengths
from segkit.text.reader import Source
from segkit.translation.base import Model
from segkit.translation.decoding import Translation
from segkit.translation.model import TranslationModel
from segkit.translation.settings import TARGET_FOLDER, WEIGHTS_FILE

_BURST_LINES = 50_000


class Cascade(Model):
    """Translates with one model, and its best output with another."""

    def __init__(self, first: Model, second: Model) -> None:
        self.first, self.second = first, second

    def stream(
        self, text: Source, n_best: int = 1, **options: Any
    ) -> Iterator[list[list[Translation]]]:
        for batch in self.first.stream(text, 1, **options):
            yield self.second.n_best([best.text for [best] in batch], n_best, **options)


class CombinedModel(Model):
    """Translates with each member, and combines their outputs.

    The combiner learns from all lines that it gets at once, so a file is best given whole.
    """

    def __init__(self, folder: Path, load: Callable[[Path], Model]) -> None:
        from segkit.combining.text_model import TextModel
        from segkit.combining.weights import CombinationWeights

        try:
            self._recipe = recipe = Recipe.model_validate(
                open_folder(folder, formats.COMBINED_MODEL)
            )
        except pydantic.ValidationError as error:
            raise damaged(folder / MANIFEST, "its list of members cannot be right") from error
        self._text_model = TextModel.load(folder) if recipe.has_text_model else None
        self._weights = CombinationWeights.load(folder / WEIGHTS_FILE) if recipe.is_tuned else None
        needed = set(dict(recipe.members))
        if self._weights:
            if not self._weights.systems.keys() <= needed:
                raise damaged(folder / WEIGHTS_FILE, "it names a system that is no member")
            needed = set(self._weights.systems)
        self.members = {
            name: load(folder / member_folder(number))
            for number, (name, _) in enumerate(recipe.members)
            if name in needed
        }

    def __repr__(self) -> str:
        return f"<combination of {', '.join(self.members)}>"

    def stream(
        self,
        text: Source,
        n_best: int = 1,
        *,
        explain: bool = False,
        encoding: str = "utf-8",
        **options: Any,
    ) -> Iterator[list[list[Translation]]]:
        from segkit.combining.settings import MAX_WORDS

        if n_best != 1 or explain:
            raise SegkitError(
                "A combination gives one translation of each line. For --n-best or --trace, name "
                f"one of its members, such as the folder {member_folder(0)} inside it."
            )
        first_line = 1
        for lines in read_bursts(text, encoding, _BURST_LINES):
            check_line_lengths(source_name(text), lines, MAX_WORDS, JOINED_PIECE, first_line)
            yield [[Translation(line, 0.0)] for line in self._combine(lines, options)]
            first_line += len(lines)

    def _combine(self, lines: list[str], options: Mapping[str, Any]) -> list[str]:
        from segkit.combining.consensus import apply_combination

        searched, voting = dict(self._recipe.members), self._recipe.n_best
        lists = {
            name: member.n_best(lines, searched[name], **options)
            for name, member in self.members.items()
        }
        scored = {
            name: [[(one.text, one.score) for one in found[:voting]] for found in own]
            for name, own in lists.items()
        }
        return apply_combination(
            {name: [found[0].text for found in own] for name, own in lists.items()},
            self._weights or self._recipe.settings,
            n_best=scored if voting > 1 else None,
            text_model=self._text_model,
            threads=options.get("threads"),
        ).lines


def load_model(
    model: FilePath | Model,
    *,
    plugins: PluginFiles = None,
    options: Mapping[str, Any] | None = None,
) -> Any:
    """Open a system, a combination or a cascade once, to translate many times."""
    if isinstance(model, Model):
        return model
    folder, plugins = Path(model), plugin_list(plugins)
    manifest = read_json(folder / MANIFEST) if (folder / MANIFEST).is_file() else None
    kind = manifest.get("kind") if isinstance(manifest, dict) else None
    if kind == formats.COMBINED_MODEL.kind:
        return CombinedModel(folder, lambda member: _load_member(member, plugins, options))
    if kind == formats.CASCADE.kind:
        open_folder(folder, formats.CASCADE)
        first = TranslationModel.load(folder / FIRST_LEG, plugins, options)
        return Cascade(first, TranslationModel.load(folder / SECOND_LEG, plugins))
    if manifest is None and (folder / WEIGHTS_FILE).is_file() and len([*folder.iterdir()]) == 1:
        raise SegkitError(
            f"{folder} holds only a combination's weights. Run its experiment again. If a member "
            "was made outside segkit, translate with each and use segkit combine."
        )
    return TranslationModel.load(model, plugins, options)


def _load_member(folder: Path, plugins: PluginFiles, options: Mapping[str, Any] | None) -> Any:
    """An option, such as the name of a program, goes to the members that were saved with it."""
    saved = {
        start + key
        for start, pattern in (("", "source-*"), ("target.", TARGET_FOLDER))
        for manifest in folder.glob(f"**/{pattern}/{MANIFEST}")
        for step in read_manifest(manifest.parent, formats.SEGMENTER)["steps"]
        for key in step["options"]
    }
    own = {key: value for key, value in (options or {}).items() if key in saved}
    return load_model(folder, plugins=plugins, options=own)


def translate(
    model: FilePath | Model,
    text: Source,
    *,
    beam: int | None = None,
    n_best: int | None = None,
    trace: bool = False,
    unknown: str | None = None,
    plugins: PluginFiles = None,
    options: Mapping[str, Any] | None = None,
    encoding: str = "utf-8",
    threads: int | None = None,
) -> list[str]:
    """The lines that `segkit translate` prints: plain, n-best lines, or with `trace` JSON."""
    opened = load_model(model, plugins=plugins, options=options)
    batches = translate_batches(opened, text, beam, n_best, trace, unknown, encoding, threads)
    return list(chain.from_iterable(batches))


def translate_batches(
    model: Model,
    text: Source,
    beam: int | None,
    n_best: int | None,
    trace: bool,
    unknown: str | None,
    encoding: str,
    threads: int | None,
) -> Iterator[list[str]]:
    """The output lines of `segkit translate`, as the input arrives."""
    if trace and n_best is not None:
        raise SegkitError("--trace and --n-best are two output formats. Choose one.")
    batches = model.stream(
        text,
        1 if n_best is None else n_best,
        beam=beam,
        unknown=unknown,
        explain=trace or n_best is not None,
        encoding=encoding,
        threads=threads,
    )
    numbers = count()
    for batch in batches:
        if n_best is None:
            yield [_traced(best) if trace else best.text for [best] in batch]
        else:
            numbered = zip(batch, numbers, strict=False)
            yield [_n_best_line(number, one) for found, number in numbered for one in found]


def _traced(translation: Translation) -> str:
    phrases = [phrase._asdict() for phrase in translation.phrases or ()]
    return json.dumps({"translation": translation.text, "phrases": phrases}, ensure_ascii=False)


def _n_best_line(number: int, translation: Translation) -> str:
    features = " ".join(
        f"{name}= {' '.join(f'{value + 0:.6g}' for value in values)}"
        for name, values in (translation.features or {}).items()
    )
    text = translation.text.replace("|", "&#124;")
    return f"{number} ||| {text} ||| {features} ||| {translation.score:.6g}"
