"""Whether a reference belongs to the outputs that are to be tuned on it."""

from collections.abc import Sequence

from segkit.translation.combination.text import Outputs, Text

_LINES = range(30, 301)
"""Fewer lines prove nothing, and more add nothing."""
_SURELY_RELATED = 0.3
_LEAST_LEAD = 0.05
_SAME_LANGUAGE = 0.3


def is_unrelated(reference: Sequence[str], outputs: Outputs) -> bool:
    rows = [row for row, line in enumerate(reference) if line][: _LINES[-1]]
    if len(rows) not in _LINES:
        return False
    wanted = _word_sets(reference, rows)
    return not any(_is_related(_word_sets(lines, rows), wanted) for lines in outputs.values())


def _is_related(said: list[set[str]], wanted: list[set[str]]) -> bool:
    """Lines far apart share their language's commonest words, and lines of one place share more."""
    half = len(said) // 2
    in_place = _shared(said, wanted)
    far, far_own = (_shared(said, text[half:] + text[:half]) for text in (wanted, said))
    return in_place >= _SURELY_RELATED or (
        in_place >= far + _LEAST_LEAD and far >= _SAME_LANGUAGE * far_own
    )


def _word_sets(lines: Sequence[str], rows: list[int]) -> list[set[str]]:
    return [set(filter(str.isalpha, Text.of(lines[row]).words)) for row in rows]


def _shared(first: list[set[str]], second: list[set[str]]) -> float:
    """Dice's coefficient."""
    common = sum(map(len, map(set.intersection, first, second)))
    return 2 * common / max(sum(map(len, first + second)), 1)
