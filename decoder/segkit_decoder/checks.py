"""Whether arrays from a file are an engine that no kernel can be led astray by."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from segkit_decoder.engine import Engine
from segkit_decoder.forms import have_forms
from segkit_decoder.lm.checks import is_automaton
from segkit_decoder.search.joined import FIRST_NODE, JoinedWords
from segkit_decoder.search.problem import REORDERING_FEATURES
from segkit_decoder.sentences import Slices

_LARGEST_SCORE = 60_000


def first_fault(engine: Engine, target_words: int) -> str | None:
    """The part of `engine` that is damaged, if any is."""
    table, models, streams, classes, joined = engine
    bounds = "int32 bound" if table.groups.dtype == np.int32 else "int64 bound"
    if not have_forms([table.trie, table.groups], "int64 node", bounds):
        return "the index of phrases"
    options = len(table.features) if table.features.ndim else -1
    parents = table.trie >> 32
    in_order = (parents >= -1).all() and (parents < np.arange(len(parents))).all()
    if not in_order or not _are_offsets(table.groups, len(table.trie), options):
        return "the index of phrases"
    if table.reordering.shape != (options, REORDERING_FEATURES):
        return "the reordering scores"
    if not (_are_scores(table.features) and _are_scores(table.reordering)):
        return "the phrase scores"
    if not _are_slices(table.targets, options, target_words):
        return "the target phrases"
    if "units" in streams and not _are_slices(table.units, options, 2**31):
        return "the bilingual units"
    if not _are_classes(classes, needed="classes" in streams):
        return "the word classes"
    if streams[:1] != ("words",) or not all(map(is_automaton, models.automata)):
        return "the n-gram models"
    if any(array.size for array in joined) and not _are_joined_words(joined):
        return "the model of joined words"
    return None


def _are_joined_words(joined: JoinedWords) -> bool:
    forms = "uint8 token", "int32 node", "int32 bound", "int32 node", "float32 node", "int32 cell"
    if not have_forms(joined, *forms):
        return False
    bounds, nodes = joined.first_children, len(joined.words)
    return bool(
        len(bounds) == nodes + 1 > FIRST_NODE
        and ((bounds >= 0) & (bounds <= nodes)).all()
        and (joined.words >= 0).all()
        and _are_scores(joined.shares[None])
        and is_automaton(joined.automaton)
    )


def _are_offsets(offsets: NDArray[np.integer], rows: int, total: int) -> bool:
    whole = len(offsets) == rows + 1 and offsets[0] == 0 and offsets[-1] == total
    return bool(whole and (offsets[1:] >= offsets[:-1]).all())


def _are_scores(scores: NDArray[Any]) -> bool:
    """Compares bit patterns, which order as magnitudes do: half floats are slow in numpy."""
    if scores.ndim == 2 and scores.dtype == np.uint8:
        return True
    if scores.ndim != 2 or scores.dtype not in (np.float16, np.float32):
        return False
    signed, unsigned = (np.dtype(f"{kind}{scores.itemsize}") for kind in "iu")
    high, low = np.array([_LARGEST_SCORE, -_LARGEST_SCORE], scores.dtype).view(unsigned)
    return bool(
        scores.view(signed).max(initial=0) <= high and scores.view(unsigned).max(initial=0) <= low
    )


def _are_slices(rows: Slices, count: int, words: int) -> bool:
    tokens, starts, lengths = rows
    return have_forms(rows, "int32 token", "int32 row", "int16 row", row=count) and bool(
        min(array.min(initial=0) for array in (tokens, starts, lengths)) >= 0
        and tokens.max(initial=0) < words
        and (starts <= np.int32(len(tokens)) - lengths).all()
    )


def _are_classes(classes: NDArray[Any], needed: bool) -> bool:
    is_missing = needed and not classes.size
    return have_forms([classes], "int32 word") and not is_missing and bool((classes >= 0).all())
