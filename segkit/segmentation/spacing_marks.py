"""Spacing marks on tokens, wherever the detokenizer's default would not give the line back."""

from collections.abc import Sequence
from itertools import chain, compress, count, islice, pairwise
from operator import ne

import regex

from segkit.segmentation.firm_cuts import soft
from segkit.segmentation.marks import MARK, Join
from segkit.text.protected import JOINER, SPACER, SPACING_MARKS, is_protected
from segkit.text.scripts import UNSPACED_LANGUAGES, has_unspaced
from segkit.text.spacing import UNSPACED_SIGN, Exceptions, default_spaces

_UNSPACED_RUN = regex.compile(f"{UNSPACED_SIGN.pattern}+")


def plainly_marked(token: str) -> str:
    """The token as its segmenter gave it: without spacing marks, and with single plus marks."""
    return soft(token.strip(SPACING_MARKS))


def with_spacing_marks(
    words: Sequence[str],
    tokens: list[list[str]],
    spaces: Sequence[bool],
    lang: str | None,
    join: Join,
) -> list[list[str]]:
    """A line's tokens by word, marked. `spaces` tells whether a space stands before each word."""
    if sum(map(len, tokens)) == len(words) or not _may_have_open_cuts(words, lang):
        return _marked(words, tokens, spaces, lang)
    parts: list[str] = []
    part_tokens: list[list[str]] = []
    part_spaces, part_counts = [], []
    for word, own, has_space in zip(words, tokens, spaces, strict=True):
        texts, groups = _unjoined_parts(word, own, join)
        parts += texts
        part_tokens += groups
        part_spaces += [has_space] + [False] * (len(texts) - 1)
        part_counts.append(len(texts))
    marked = iter(_marked(parts, part_tokens, part_spaces, lang))
    return [list(chain.from_iterable(islice(marked, size))) for size in part_counts]


def _may_have_open_cuts(words: Sequence[str], lang: str | None) -> bool:
    """A segmenter of Chinese gives its words without plus marks."""
    return lang in UNSPACED_LANGUAGES or has_unspaced("".join(words))


def _marked(
    words: Sequence[str], tokens: list[list[str]], spaces: Sequence[bool], lang: str | None
) -> list[list[str]]:
    marked = list(tokens)  # The lists of tokens are shared, so each is replaced and not changed.
    for position in compress(count(), map(ne, default_spaces(words, lang), spaces)):
        mark = SPACER if spaces[position] else JOINER
        # Punctuation carries the mark if it can, so that a word keeps its one spelling.
        if _is_sign(words[position - 1]) and not _is_sign(words[position]):
            *others, last = marked[position - 1]
            marked[position - 1] = [*others, last + mark]
        else:
            first, *others = marked[position]
            marked[position] = [mark + first, *others]
    return marked


def _unjoined_parts(word: str, tokens: list[str], join: Join) -> tuple[list[str], list[list[str]]]:
    """The parts that `join` leaves of a word, and the tokens of each.

    Inside text of an unspaced script the default is always right, so that counts as one part.
    """
    if len(tokens) > 1 and not _UNSPACED_RUN.fullmatch(word):
        groups = [[tokens[0]]]
        for left, right in pairwise(tokens):
            if MARK in (left[-1], right[0]):
                groups[-1].append(right)
            else:
                groups.append([right])
        if len(groups) > 1 and len(parts := join(tokens)) == len(groups):
            return parts, groups
    return [word], [tokens]


def _is_sign(word: str) -> bool:
    return not any(map(str.isalnum, word)) and not is_protected(word)


def join_spaced(tokens: Sequence[str], join: Join) -> tuple[list[str], Exceptions]:
    """The words of marked tokens. `join` gets the runs between the marks, without the marks."""
    line = "".join(tokens)
    if JOINER not in line and SPACER not in line:
        return join(tokens), {}
    runs: list[list[str]] = [[]]
    marks = [""]
    for token in tokens:
        if token[0] in SPACING_MARKS:
            runs.append([])
            marks.append(token[0])
        runs[-1] += token.strip(SPACING_MARKS).split()
        if token[-1] in SPACING_MARKS:
            runs.append([])
            marks.append(token[-1])
    words: list[str] = []
    exceptions = {}
    for mark, run in zip(marks, runs, strict=True):
        exceptions[len(words)] = mark == SPACER
        words += join(run) if run else []
    return words, {at: has_space for at, has_space in exceptions.items() if 0 < at < len(words)}
