"""Writing a translation model in Moses's text formats.

Further phrase features become columns of the phrase table, and n-gram models over classes or
bilingual units become models over further target factors. So Moses scores as the engine does.
"""

import logging
import re
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import chain, takewhile
from pathlib import Path
from typing import Any

from xopen import xopen

from segkit.errors import SegkitError
from segkit.lm.arpa import write_arpa
from segkit.segmentation.registry import PluginFiles
from segkit.storage import formats
from segkit.storage.folders import check_replaceable, new_folder
from segkit.text.paths import FilePath
from segkit.translation.api import open_system
from segkit.translation.model import TranslationModel
from segkit.translation.moses.ini import (
    DROPPING,
    ESCAPES,
    ESCAPES_NOTE,
    LANGUAGE_MODEL,
    PLAIN_FEATURES,
    REORDERING,
    TABLE,
)
from segkit.translation.moses.tables import write_table
from segkit_decoder.engine import Engine, Stream
from segkit_decoder.lm.tables import model_ngrams, order_starts
from segkit_decoder.parallel import map_threads
from segkit_decoder.sentences import Ints

_PHRASES, _ORIENTATIONS = "phrase-table.gz", "reordering-table.gz"
_BEYOND_MOSES = ("Null0", "Copy0", "Scatter0", "WordLM0", "NonWord0", "JoinedPenalty0")


def moses_export(
    model: FilePath | TranslationModel,
    output: FilePath,
    *,
    plugins: PluginFiles = None,
    options: Mapping[str, Any] | None = None,
    threads: int | None = None,
) -> None:
    """Write moses.ini, the phrase and reordering tables and the ARPA files into `output`."""
    check_replaceable(output, formats.MOSES_EXPORT)
    opened = open_system(model, plugins, options)
    _check_exportable(opened)
    factors = _factors(opened.engine)
    with new_folder(output, formats.MOSES_EXPORT) as draft:
        orders = _write_files(draft, opened, factors, threads)
        lines = _ini(opened, Path(output).resolve(), list(factors), orders)
        (draft / "moses.ini").write_text("\n".join(lines) + "\n", "utf-8")
    _tell_input(opened, model)
    if left_out := [name for name in opened.weights if name in _BEYOND_MOSES]:
        logging.getLogger("segkit").warning(
            "Moses knows no pieces of words, so %s are left out. Tune the model again there, or "
            "export one trained with --preset standard.",
            ", ".join(left_out),
        )
    if len(factors) > 1:
        logging.getLogger("segkit").warning(
            "Moses2 will drop unknown words: it cannot pass them through models over classes or "
            "bilingual units. To keep them, export a model trained with --preset standard."
        )


def _check_exportable(model: TranslationModel) -> None:
    if model.kind != "phrase":
        raise SegkitError(f"Moses has no {model.kind} model. Export one with --model phrase.")
    if len(model.source.preprocessors) > 1:
        raise SegkitError(
            "Moses2 reads no lattices, so a model with the feature Lattice0 cannot be exported. "
            "Train one with a single segmenter."
        )
    if model.source.masks_digits:
        raise SegkitError("Moses cannot put masked digits back. Train without mask_digits.")


def _escaped(tokens: Sequence[str]) -> list[str]:
    escapes = str.maketrans(ESCAPES)
    return [token.translate(escapes) for token in tokens]


def _factors(engine: Engine) -> dict[Stream, Ints]:
    """Each stream's token for every target word of the table."""
    words = engine.table.targets.tokens
    factors: dict[Stream, Ints] = {"words": words}
    if "classes" in engine.streams:
        factors["classes"] = engine.classes[words]
    if "units" in engine.streams:
        factors["units"] = engine.table.units.tokens
    return factors


def _arpa_name(number: int) -> str:
    return f"lm{number or ''}.arpa.gz"


def _write_files(
    folder: Path, model: TranslationModel, factors: dict[Stream, Ints], threads: int | None
) -> list[int]:
    """The tables and the n-gram models, side by side. Returns the orders of those."""
    table, models, streams, *_ = model.engine
    sources, words = (_escaped(side.vocabulary.tokens) for side in (model.source, model.target))
    orders = [0] * len(streams)

    def spellings(stream: Stream, tokens: Ints) -> list[str]:
        return words if stream == "words" else list(map(str, range(tokens.max(initial=0) + 1)))

    def write_model(number: int) -> None:
        ngrams = model_ngrams(models.automata[number])
        orders[number] = len(order_starts(ngrams)) - 1
        with xopen(folder / _arpa_name(number), "wb", threads=0) as file:
            write_arpa(file, ngrams, spellings(streams[number], ngrams.word))

    targets = [(tokens, spellings(stream, tokens)) for stream, tokens in factors.items()]
    jobs = [
        partial(write_table, folder / _PHRASES, table, table.features, sources, targets),
        partial(write_table, folder / _ORIENTATIONS, table, table.reordering, sources, targets),
        *(partial(write_model, number) for number in range(len(streams))),
    ]
    map_threads(lambda job: job(), jobs, threads)
    if not all(2 <= order <= 6 for order in orders):
        logging.getLogger("segkit").warning(
            "Moses, as usually built, reads only n-gram models of order 2 to 6. These have: %s.",
            ", ".join(map(str, orders)),
        )
    return orders


def _ini(
    model: TranslationModel, folder: Path, factors: list[Stream], orders: list[int]
) -> list[str]:
    if re.search(r"[\s#]", str(folder)):
        logging.getLogger("segkit").warning(
            "moses.ini cannot hold a path with a space or #. Start Moses from inside %s.", folder
        )
        folder = Path()
    names = [name for name in model.weights if name not in _BEYOND_MOSES]
    streams = model.engine.streams
    in_table = list(takewhile(lambda name: name != "WordPenalty0", names))
    weights = {names[0]: list(chain.from_iterable(model.weights[name] for name in in_table))}
    weights |= {name: model.weights[name] for name in names[len(in_table) :]}
    sides = f"input-factor=0 output-factor={','.join(map(str, range(len(factors))))}"
    ngram_models = enumerate(zip(names[-len(streams) :], streams, orders, strict=True))
    return [
        ESCAPES_NOTE,
        f"# The phrase table's columns: {', '.join(in_table)}. Its target factors: "
        f"{', '.join(factors)}.",
        "\n[input-factors]\n0\n\n[mapping]\n0 T 0",
        f"\n[distortion-limit]\n{model.distortion_limit}",
        "\n[feature]",
        DROPPING if len(factors) > 1 else "UnknownWordPenalty",
        *PLAIN_FEATURES,
        f"{TABLE} name={names[0]} num-features={len(weights[names[0]])} "
        f"path={folder / _PHRASES} {sides} table-limit={model.options_per_span}",
        f"{REORDERING} name={REORDERING}0 num-features=6 type=wbe-msd-bidirectional-fe-allff "
        f"{sides} path={folder / _ORIENTATIONS}",
        *(
            f"{LANGUAGE_MODEL} name={name} factor={factors.index(stream)} "
            f"path={folder / _arpa_name(number)} order={order}"
            for number, (name, stream, order) in ngram_models
        ),
        "\n[weight]\nUnknownWordPenalty0= 1",
        *(f"{name}= {' '.join(map(repr, values))}" for name, values in weights.items()),
    ]


def _tell_input(model: TranslationModel, folder: object) -> None:
    [preprocessor] = model.source.preprocessors
    name = "MODEL" if isinstance(folder, TranslationModel) else folder
    tokens = "tokenized text"
    if preprocessor.name != "tok" or not preprocessor.tokenized:
        option = "--tokenized" if preprocessor.tokenized else "--fold"
        tokens = f"the output of `segkit segment {name}/source-1 {option}`"
    logging.getLogger("segkit").info("Give Moses %s, with & | < > [ ] escaped.", tokens)
