"""Plus marks: a token carries one on the side where it attaches, as in `و+ ب+ بيت +هم`."""

from collections.abc import Callable, Iterable, Sequence

Join = Callable[[Sequence[str]], list[str]]
"""From the tokens of a sentence to its words."""

MARK = "+"


def split_marks(token: str) -> tuple[str, str, str]:
    """The token's leading mark, its text and its trailing mark. A bare plus is text."""
    before = MARK if token[1:] and token[0] == MARK else ""
    text = token[len(before) :]
    after = MARK if text[1:] and text[-1] == MARK else ""
    return before, text.removesuffix(after), after


def join_marked(tokens: Iterable[str]) -> list[str]:
    """Join tokens where either has a mark. A mark with nothing to attach to is dropped."""
    words: list[str] = []
    attaches = False
    for token in tokens:
        before, text, after = split_marks(token) if MARK in token else ("", token, "")
        if words and (attaches or before):
            words[-1] += text
        else:
            words.append(text)
        attaches = bool(after)
    return words


def mark_affixes(morphs: Sequence[str]) -> list[str]:
    """A word's tokens. Its longest morph counts as the stem, and the others attach to that."""
    stem = morphs.index(max(morphs, key=len))
    prefixes = [prefix + MARK for prefix in morphs[:stem]]
    suffixes = [MARK + suffix for suffix in morphs[stem + 1 :]]
    return [*prefixes, morphs[stem], *suffixes]
