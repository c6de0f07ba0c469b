"""Tokens for the commands that take no segmenter."""

from collections.abc import Iterable

from segkit.text.normalize import fold_case
from segkit.text.tokenize import tokenize


def plain_tokens(lines: Iterable[str], lang: str | None, tokenized: bool) -> list[list[str]]:
    """What the `tok` segmenter gives a target side, without the cost of loading plugins."""
    if tokenized:
        return [line.split() for line in lines]
    return [list(map(fold_case, tokenize(line, lang))) for line in lines]
