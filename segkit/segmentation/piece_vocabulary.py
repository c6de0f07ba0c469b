"""Vocabularies for the `tokenizers` library, in which no capital and no space is lost.

A word after a space starts with ▁▁, and a word that touches the one before it with ▁.
"""

import functools
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from itertools import chain, islice, product
from typing import Any

from segkit.segmentation.contract import ScoredPieces
from segkit.text.normalize import fold

TOUCHING, AFTER_SPACE = "▁", "▁▁"
_UNKNOWN = "<unk>"
BYTE_PIECES = [f"<0x{byte:02X}>" for byte in range(256)]
_CASED_CHARACTERS = range(0x21, 0x2000)
_MOST_SPELLINGS = 48
_ANY_CASE = 2
"""Pieces of up to so many letters get every mixture of capitals."""
_LONGEST_PART, _PART_WEIGHT = 3, 0.05
_NEVER = -100.0


def exact_model(pieces: ScoredPieces, lang: str | None) -> dict[str, Any]:
    """Each piece stands in every spelling that folds to it, so a word splits as its folded form."""
    spell = _speller(lang)
    scores = {
        start + spelled: score
        for piece, score in pieces.scores.items()
        for start in ((TOUCHING, AFTER_SPACE) if piece.startswith(TOUCHING) else ("",))
        for spelled in spell(piece.removeprefix(TOUCHING))
    }
    inner = [piece for piece in scores if not piece.startswith(TOUCHING)]
    # segkit has no piece for the start of a word alone, so that joins the piece after it.
    if pieces.algorithm == "unigram":
        for start, piece in product((TOUCHING, AFTER_SPACE), inner):
            joined = scores.get(start, _NEVER) + scores[piece] + 1e-6
            scores[start + piece] = max(scores.get(start + piece, joined), joined)
        return unigram_model(scores)
    merges = [(TOUCHING, TOUCHING)]
    for piece in sorted(scores, key=scores.__getitem__, reverse=True):
        first = max(len(piece) - len(piece.lstrip(TOUCHING)), 1)
        parts = ((piece[:cut], piece[cut:]) for cut in range(first, len(piece)))
        merges += [pair for pair in parts if pair[0] in scores and pair[1] in scores]
    merges += [
        pair for pair in product((TOUCHING, AFTER_SPACE), inner) if "".join(pair) not in scores
    ]
    tokens = dict.fromkeys([_UNKNOWN, *BYTE_PIECES, TOUCHING, *scores, *map("".join, merges)])
    vocabulary = {token: number for number, token in enumerate(tokens)}
    model = {"type": "BPE", "unk_token": _UNKNOWN, "byte_fallback": True}
    return model | {"vocab": vocabulary, "merges": merges}


def unigram_model(scores: Mapping[str, float]) -> dict[str, Any]:
    special = dict.fromkeys(
        [_UNKNOWN, *BYTE_PIECES, TOUCHING, AFTER_SPACE], min(scores.values()) - 20
    )
    vocabulary = list((special | dict(scores)).items())
    return {"type": "Unigram", "unk_id": 0, "byte_fallback": True, "vocab": vocabulary}


def _speller(lang: str | None) -> Callable[[str], list[str]]:
    small, capital = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
    for character in map(chr, chain(_CASED_CHARACTERS, [ord("’")])):
        if (folded := fold(character, lang)) != character and not character.isdigit():
            (capital if character.isupper() else small)[folded].append(character)

    @functools.cache
    def spellings(piece: str) -> list[str]:
        lower = [[letter, *small[letter]] for letter in piece]
        upper = [capital[letter][:2] or own for letter, own in zip(piece, lower, strict=True)]
        forms = [lower, upper[:1] + lower[1:], upper]
        if len(piece) <= _ANY_CASE:
            forms.append([one + other for one, other in zip(lower, upper, strict=True)])
        found = (islice(product(*letters), _MOST_SPELLINGS) for letters in forms)
        return list(dict.fromkeys(map("".join, chain(*found))))

    return spellings


def learned_model(words: Counter[tuple[str, ...]], size: int) -> dict[str, Any]:
    """The most frequent segments of `words`, and parts from which new ones can be built.

    A word counts by the log of its frequency, since the cuts of new words matter most.
    """
    segments: Counter[str] = Counter()
    for own, times in words.items():
        for segment in own:
            segments[segment] += times.bit_length()
    parts: Counter[str] = Counter()
    for segment in segments:
        parts.update(_parts(segment))
    letters = sorted(part for part in parts if len(part.lstrip(TOUCHING)) == 1)
    common = {one: segments[one] + _PART_WEIGHT * parts[one] for one in parts | segments}
    kept = [*letters, *sorted(common, key=lambda piece: (-common[piece], piece))[:size]]
    counts = {piece: common[piece] for piece in kept}
    total = sum(counts.values())
    return unigram_model({piece: math.log(count / total) for piece, count in counts.items()})


def _parts(segment: str) -> set[str]:
    """Its short runs of letters. One at its start keeps the mark."""
    marks = len(segment) - len(segment.lstrip(TOUCHING))
    return {
        segment[start if start > marks else 0 : end]
        for start in range(marks, len(segment))
        for end in range(start + 1, min(start + _LONGEST_PART, len(segment)) + 1)
    }
