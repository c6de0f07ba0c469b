"""Morfessor Baseline's training (Creutz and Lagus, 2002; Virpioja and others, 2013), compiled.

Each known string is either a morph, or cut in two at one place. Training takes each word in turn,
and chooses anew where to cut it and then its parts, so that text and lexicon cost the fewest bits.
Annotated words add the cost of their morphs (Kohonen, Virpioja and Lagus, 2010).
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from segkit.toolkit import Longs, cut_rows, inline, kernel, offsets_of, step, widen
from segkit_tagging.text import code_points

_LEAST_GAIN = 0.005
"""For each word: training stops after a pass that lowers its cost by less."""
_MISSING_MORPH = -9999.9
"""Stands for the log count of an annotated morph that the lexicon lacks."""
_MULTIPLIER = 0x2545F4914F6CDD1D

_STRING = np.dtype([("key", np.int64), ("count", np.int32), ("cut", np.int16)])
_TOTALS = np.dtype(
    [
        (name, np.float64)
        for name in (
            *("words", "tokens", "token_logs", "morphs", "letters", "letter_logs", "alphabet"),
            *("corpus_weight", "annotated_words", "annotated_tokens", "annotated_logs"),
        )
    ]
)


class _Model(NamedTuple):
    letters: Longs
    prefix_keys: Longs
    powers: Longs
    strings: Any
    annotated: Any
    """Hash tables of _STRING records, with 0 as the key of a free slot."""
    letter_counts: Longs
    """In the lexicon."""
    totals: Any
    stack: Longs
    """Scratch space for the spans that a count is passed down to."""


def learn_splits(
    words: Sequence[str],
    annotated: Mapping[str, Sequence[str]],
    corpus_weight: float,
    epochs: int,
    seed: int,
) -> tuple[list[list[str]], float]:
    """The morphs of each of the distinct words, and their cost in nats."""
    morphs = Counter(chain.from_iterable(annotated.values()))
    texts = [*words, *morphs]
    offsets = offsets_of(list(map(len, texts)))
    model = _empty_model("".join(texts), max(map(len, texts), default=0), len(morphs))
    totals = model.totals[0]
    totals["words"], totals["corpus_weight"] = len(words), corpus_weight
    totals["annotated_words"], totals["annotated_tokens"] = len(annotated), morphs.total()
    totals["annotated_logs"] = morphs.total() * _MISSING_MORPH
    cost = _enter(model, offsets, len(words), np.array(list(morphs.values()), np.int64))
    generator = np.random.default_rng(seed)
    for epoch in range(epochs):
        order = generator.permutation(len(words))
        cost, earlier = _optimize(model, offsets, order, np.empty_like(model.stack)), cost
        if epoch and cost >= earlier - _LEAST_GAIN * len(words):
            break
    starts_morph = np.zeros(offsets[len(words)], bool)
    _mark_morphs(model, offsets[: len(words) + 1], starts_morph)
    edges = np.append(np.flatnonzero(starts_morph), len(starts_morph))
    text = "".join(words)
    found = list(map(text.__getitem__, map(slice, edges[:-1].tolist(), edges[1:].tolist())))
    return cut_rows(found, np.searchsorted(edges, offsets[: len(words) + 1])), cost


def _empty_model(text: str, longest: int, annotated_morphs: int) -> _Model:
    alphabet, letters = np.unique(code_points(text), return_inverse=True)
    factors = np.array([1, *[_MULTIPLIER] * longest], np.uint64)
    # A word has fewer than twice as many strings as letters, and most of those are shared.
    return _Model(
        letters,
        np.zeros(len(text) + 1, np.int64),
        np.cumprod(factors).view(np.int64),
        np.zeros(2 << (len(text) + longest).bit_length(), _STRING),
        np.zeros(2 << annotated_morphs.bit_length(), _STRING),
        np.zeros(len(alphabet), np.int64),
        np.zeros(1, _TOTALS),
        np.zeros((longest + 2, 2), np.int64),
    )


@inline
def _key(model: _Model, start: int, end: int) -> int:
    polynomial: int = model.prefix_keys[end] - model.prefix_keys[start] * model.powers[end - start]
    return polynomial * _MULTIPLIER | 1


@inline
def _slot(table: Any, key: int) -> int:
    mask = len(table) - 1
    slot = key >> 32 & mask
    while table[slot].key and table[slot].key != key:
        slot = slot + 1 & mask
    return slot


@inline
def _free(table: Any, slot: int) -> None:
    """Later records move up into the gap, unless that would put one before its own slot."""
    mask = len(table) - 1
    later = slot + 1 & mask
    while table[later].key:
        if later - (table[later].key >> 32) & mask >= later - slot & mask:
            gap, moved = table[slot], table[later]
            gap.key, gap.count, gap.cut = moved.key, moved.count, moved.cut
            slot = later
        later = later + 1 & mask
    table[slot].key = table[slot].count = table[slot].cut = 0


@inline
def _x_log_x(count: float) -> float:
    return count * math.log(count) if count > 1 else 0.0


@inline
def _log_count(count: int) -> float:
    return math.log(count) if count else _MISSING_MORPH


@inline
def _log_choose(total: float, part: float) -> float:
    return math.lgamma(total + 1) - math.lgamma(part + 1) - math.lgamma(total - part + 1)


@step
def _cost(model: _Model) -> float:
    own = model.totals[0]
    symbols, spelled = own.tokens + own.words, own.letters + own.morphs
    cost: float = own.corpus_weight * (_x_log_x(symbols) - _x_log_x(own.words) - own.token_logs)
    if own.morphs:
        cost += _x_log_x(spelled) - _x_log_x(own.morphs) - own.letter_logs
        cost += _log_choose(own.tokens - 1, own.morphs - 1) - math.lgamma(own.morphs + 1)
        cost += _log_choose(spelled - 1, own.alphabet)
    if own.annotated_words:
        annotated = (own.annotated_tokens + own.annotated_words) * math.log(symbols)
        annotated -= own.annotated_words * math.log(own.words) + own.annotated_logs
        cost += own.corpus_weight * own.words / own.annotated_words * annotated
    return cost


@step
def _add(model: _Model, start: int, end: int, times: int) -> None:
    """Change a string's count, and those of its parts."""
    model.stack[0, 0], model.stack[0, 1], size = start, end, 1
    while size:
        size -= 1
        start, end = model.stack[size, 0], model.stack[size, 1]
        key = _key(model, start, end)
        slot = _slot(model.strings, key)
        string = model.strings[slot]
        count, cut = widen(string.count), string.cut
        string.key, string.count = key, count + times
        if not string.count:
            _free(model.strings, slot)
        if cut:
            size = _push_parts(model.stack, size, start, start + cut, end)
        else:
            _recount_morph(model, start, end, count, count + times)


@inline
def _push_parts(stack: Longs, size: int, start: int, cut: int, end: int) -> int:
    stack[size, 0], stack[size, 1], stack[size + 1, 0], stack[size + 1, 1] = cut, end, start, cut
    return size + 2


@inline
def _recount_morph(model: _Model, start: int, end: int, old: int, new: int) -> None:
    own = model.totals[0]
    own.tokens += new - old
    own.token_logs += _x_log_x(new) - _x_log_x(old)
    annotated = model.annotated[_slot(model.annotated, _key(model, start, end))]
    if annotated.count:
        own.annotated_logs += annotated.count * (_log_count(new) - _log_count(old))
    if old and new:
        return
    change = 1 if new else -1
    own.morphs += change
    own.letters += change * (end - start)
    for position in range(start, end):
        before = model.letter_counts[model.letters[position]]
        model.letter_counts[model.letters[position]] += change
        own.letter_logs += _x_log_x(before + change) - _x_log_x(before)
        if not (before and before + change):
            own.alphabet += change


@kernel
def _enter(model: _Model, offsets: Longs, words: int, annotated_counts: Longs) -> float:
    for position in range(len(model.letters)):
        before = model.prefix_keys[position]
        model.prefix_keys[position + 1] = before * _MULTIPLIER + model.letters[position] + 1
    for morph in range(len(annotated_counts)):
        key = _key(model, offsets[words + morph], offsets[words + morph + 1])
        record = model.annotated[_slot(model.annotated, key)]
        record.key, record.count = key, annotated_counts[morph]
    for word in range(words):
        _add(model, offsets[word], offsets[word + 1], widen(1))
    return _cost(model)


@kernel
def _optimize(model: _Model, offsets: Longs, order: Longs, waiting: Longs) -> float:
    for word in order:
        waiting[0, 0], waiting[0, 1], size = offsets[word], offsets[word + 1], 1
        while size:
            size -= 1
            start, end = waiting[size, 0], waiting[size, 1]
            cut = _cut_anew(model, start, end) if end - start > 1 else 0
            if cut:
                size = _push_parts(waiting, size, start, start + cut, end)
    return _cost(model)


@step
def _cut_anew(model: _Model, start: int, end: int) -> int:
    key = _key(model, start, end)
    count = widen(model.strings[_slot(model.strings, key)].count)
    _add(model, start, end, -count)
    _add(model, start, end, count)
    best, lowest = 0, _cost(model)
    _add(model, start, end, -count)
    for cut in range(start + 1, end):
        _add(model, start, cut, count)
        _add(model, cut, end, count)
        cost = _cost(model)
        if cost <= lowest:
            best, lowest = cut - start, cost
        _add(model, start, cut, -count)
        _add(model, cut, end, -count)
    string = model.strings[_slot(model.strings, key)]
    string.key, string.cut = key, best
    _add(model, start, end, count)
    return best


@kernel
def _mark_morphs(model: _Model, offsets: Longs, starts_morph: Any) -> None:
    for word in range(len(offsets) - 1):
        model.stack[0, 0], model.stack[0, 1], size = offsets[word], offsets[word + 1], 1
        while size:
            size -= 1
            start, end = model.stack[size, 0], model.stack[size, 1]
            starts_morph[start] = True
            cut = model.strings[_slot(model.strings, _key(model, start, end))].cut
            if cut:
                size = _push_parts(model.stack, size, start, start + cut, end)
