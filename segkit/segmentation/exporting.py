"""`segkit export`: a segmenter as a tokenizer.json, which needs no segkit."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from itertools import accumulate
from typing import Any, NamedTuple

from segkit.errors import SegkitError
from segkit.segmentation.piece_vocabulary import (
    AFTER_SPACE,
    BYTE_PIECES,
    TOUCHING,
    exact_model,
    learned_model,
)
from segkit.segmentation.pipeline import Preprocessor
from segkit.segmentation.registry import PluginFiles
from segkit.segmentation.spec import Spec
from segkit.segmentation.subword_marks import SpacedPieces, spaced_pieces
from segkit.storage.drafts import new_file
from segkit.text.language import language_of
from segkit.text.paths import FilePath, check_own_file
from segkit.text.reader import Source, read_lines
from segkit.text.tokenize import seam_pattern
from segkit.toolkit.hugging_face import pieces_function

_HELD_OUT = 10
"""One line in so many is not learned from, and measures the agreement."""
_MOST_MEASURED = 5000


class Exported(NamedTuple):
    """The shares are percentages, of lines that were not learned from. They need a text."""

    vocabulary: int
    same_lines: float | None = None
    """Lines that get the segmenter's very pieces."""
    kept_boundaries: float | None = None
    """The segmenter's cuts inside words that the tokenizer has too."""
    pieces_per_segment: float | None = None


def export(
    segmenter: Spec,
    output: FilePath,
    *,
    text: Source | None = None,
    size: int = 16_000,
    lang: str | None = None,
    options: Mapping[str, Any] | None = None,
    plugins: PluginFiles = None,
    encoding: str = "utf-8",
    threads: int | None = None,
) -> Exported:
    """Write a tokenizer for the `tokenizers` library. A fitted `bpe` or `unigram` is written
    exactly. For any other, a vocabulary of `size` pieces is learned from its cuts of `text`."""
    if not find_spec("tokenizers"):
        raise SegkitError("Exporting needs a further package: pip install tokenizers")
    check_own_file(output, f'"String": "{AFTER_SPACE}"'.encode(), "tokenizer")
    lang = language_of(text, lang)
    own = Preprocessor(segmenter, lang, options=options, plugins=plugins, threads=threads)
    _check_exportable(own, size)
    lines = [] if text is None else list(filter(None, read_lines(text, encoding)))
    if lines:
        own.fit(lines)
    pieces = own.runners[0].ready().scored_pieces() if len(own.runners) == 1 else None
    if pieces:
        model, measured = exact_model(pieces, own.lang), lines
    elif len(lines) >= _HELD_OUT:
        learned = [line for number, line in enumerate(lines) if number % _HELD_OUT]
        model = learned_model(_marked_words(spaced_pieces(own, learned)), size)
        measured = lines[::_HELD_OUT]
    else:
        raise SegkitError(
            f"A vocabulary for {own.name} is learned from how it cuts a text. Give --text FILE, "
            "with the text that you will train on."
        )
    description = json.dumps(_description(model, own), ensure_ascii=False, indent=1)
    with new_file(output) as draft:
        draft.write_text(description, "utf-8")
    agreement = _agreement(description, spaced_pieces(own, measured[:_MOST_MEASURED]))
    return Exported(len(model["vocab"]), *agreement)


def _check_exportable(own: Preprocessor, size: int) -> None:
    if own.reads_raw_lines:
        raise SegkitError(f"{own.name} has its own way to read lines. Use it as it is.")
    if not all(runner.segmenter.reversible for runner in own.runners):
        raise SegkitError(f"{own.name} changes words, which a tokenizer.json cannot. It only cuts.")
    if size < 1:
        raise SegkitError(f"--size is {size}. Give the number of pieces to learn.")


def _marked_words(lines: Sequence[SpacedPieces]) -> Counter[tuple[str, ...]]:
    return Counter(
        ((AFTER_SPACE if has_space or not place else TOUCHING) + first, *others)
        for _, pieces, spaces in lines
        for place, ((first, *others), has_space) in enumerate(zip(pieces, spaces, strict=True))
    )


def _description(model: dict[str, Any], own: Preprocessor) -> dict[str, Any]:
    def replaced(kind: str, pattern: str, content: str) -> dict[str, Any]:
        return {"type": "Replace", "pattern": {kind: pattern}, "content": content}

    normalizers = [
        {"type": "Prepend", "prepend": " "},
        replaced("Regex", seam_pattern(own.lang, own.letters or ""), TOUCHING),
        replaced("String", " ", AFTER_SPACE),
    ]
    decoders = [
        replaced("String", AFTER_SPACE, " "),
        replaced("String", TOUCHING, ""),
        {"type": "ByteFallback"},
        {"type": "Fuse"},
        {"type": "Strip", "content": " ", "start": 1, "stop": 0},
    ]
    starts = {"pattern": {"Regex": f"{TOUCHING}+"}, "behavior": "MergedWithNext", "invert": False}
    return {
        "version": "1.0",
        "decoder": {"type": "Sequence", "decoders": decoders},
        "added_tokens": [],
        "normalizer": {"type": "Sequence", "normalizers": normalizers},
        "pre_tokenizer": {"type": "Split", **starts},
        "model": model,
    }


def _agreement(description: str, lines: Sequence[SpacedPieces]) -> list[float | None]:
    """The shares of `Exported`. Places are counted in bytes, as a piece may be a single one."""
    if not lines:
        return []
    texts = [
        "".join(" " * has_space + "".join(own) for own, has_space in zip(*line[1:], strict=True))
        for line in lines
    ]
    same = kept = inner = segments = pieces = 0
    encoded = pieces_function(description)([text.lstrip() for text in texts])
    for (_, words, _), its in zip(lines, encoded, strict=True):
        found = set(accumulate(map(_size, its))) - {0}
        wanted = set(accumulate(len(segment.encode()) for own in words for segment in own))
        inside = wanted - set(accumulate(len("".join(own).encode()) for own in words))
        same += found == wanted
        kept, inner = kept + len(inside & found), inner + len(inside)
        segments, pieces = segments + len(wanted), pieces + len(its)
    return [100 * same / len(lines), 100 * kept / inner if inner else None, pieces / segments]


def _size(piece: str) -> int:
    return 1 if piece in BYTE_PIECES else len(piece.lstrip(TOUCHING).encode())
