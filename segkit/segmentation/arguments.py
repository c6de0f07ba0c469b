"""Checks on what a segmenter's methods are given, so that no plugin has to make them."""

import functools
from collections.abc import Callable, Iterable
from itertools import chain
from types import FunctionType
from typing import Any

from segkit.errors import SegkitError


def are_tokens(items: Iterable[Any]) -> bool:
    """Whether all are text, and none is empty or holds a space."""
    listed = list(items)
    try:
        text = "".join(listed)
    except TypeError:
        return False
    return all(listed) and (not text or text.split() == [text])


def _as_list(items: Any, what: str) -> Any:
    if isinstance(items, list | tuple):
        return items
    if isinstance(items, str | bytes) or not isinstance(items, Iterable):
        raise SegkitError(
            f"A segmenter takes a list of {what}, but got {items!r:.60}. "
            "For lines of text, use segkit.segment or segkit.desegment."
        )
    return list(items)


def _sentences(given: Any) -> Any:
    sentences = [
        _as_list(words, "words for each sentence") for words in _as_list(given, "sentences")
    ]
    if not are_tokens(chain.from_iterable(sentences)):
        for number, words in enumerate(sentences, 1):
            for word in words:
                if not are_tokens([word]):
                    raise SegkitError(
                        f"Sentence {number} has the word {word!r:.60}, but a word must be text "
                        "without spaces. Split the line with str.split, or use segkit.segment."
                    )
    return sentences


_CHECKS: dict[str, Callable[[Any], Any]] = {
    "segment": _sentences,
    "tags": _sentences,
    "analyze": _sentences,
    "join": lambda tokens: _as_list(tokens, "tokens"),
    "knows": lambda words: _as_list(words, "words"),
}


def guard_methods(segmenter: type) -> None:
    """Make the methods that this class defines check their first argument."""
    for name, check in _CHECKS.items():
        if isinstance(method := vars(segmenter).get(name), FunctionType):
            setattr(segmenter, name, _guarded(method, check))


def _guarded(method: Callable[..., Any], check: Callable[[Any], Any]) -> Callable[..., Any]:
    @functools.wraps(method)
    def guarded(self: object, *arguments: Any, **keywords: Any) -> Any:
        if arguments:
            arguments = (check(arguments[0]), *arguments[1:])
        elif len(keywords) == 1:
            keywords = {name: check(value) for name, value in keywords.items()}
        return method(self, *arguments, **keywords)

    return guarded
