"""From an analysis to the tokens of a scheme, and from tokens back to the word."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

import segkit
from segkit_arabic.grammar import (
    ARTICLE,
    BEGINNINGS,
    CONJUNCTIONS,
    ENCLITICS,
    ENDINGS,
    FUSED,
    FUTURE,
    NORMALIZED,
    PREPOSITIONS,
    CliticSplit,
)

SchemeName = Literal["d1", "d2", "d3", "atb", "ud"]


class Scheme(NamedTuple):
    """What a scheme splits off."""

    proclitics: tuple[str, ...]
    article: bool
    enclitics: bool


_ALL_PROCLITICS = (*CONJUNCTIONS, *PREPOSITIONS, FUTURE)
SCHEMES = {
    "atb": Scheme((*CONJUNCTIONS, *PREPOSITIONS), article=False, enclitics=True),
    "d1": Scheme(CONJUNCTIONS, article=False, enclitics=False),
    "d2": Scheme(_ALL_PROCLITICS, article=False, enclitics=False),
    "d3": Scheme(_ALL_PROCLITICS, article=True, enclitics=True),
    "ud": Scheme(_ALL_PROCLITICS, article=False, enclitics=True),
}

_MARKED_ENCLITICS = frozenset(f"+{enclitic}" for enclitic in ENCLITICS if enclitic)
_WRITTEN = {
    (spelled, enclitic): written
    for (written, enclitic), host in FUSED.items()
    for spelled in (host, host.replace("ى", "ي"))
}
_BEYOND_ARABIC = re.compile("[\u0679-\u06d5]")  # Letters of Persian, Urdu and their like.
# After ل these keep their alef, since their ال is no article: لالتزام.
_KEEPS_ALEF = re.compile(
    "ال(تزام|تقا[ءط]|تحاق|تماس|تهاب|تهام|تفا[فت]|تباس|تصاق|غاء|قاء|زام|حاق|ماني|ف)(ا|ات)?"
)


def tokens_of(
    word: str, split: CliticSplit, article: bool, scheme: Scheme, normalize: bool = False
) -> list[str]:
    """The word's tokens, which `join` always turns back into the word.

    Where restored spelling would not come back, it stays as written; where the split would not,
    the word stays whole. `article` says whether the stem begins with the article.
    """
    written = word.translate(NORMALIZED) if normalize else word
    tokens = _cut(word, split, article, scheme)
    if normalize:
        tokens = [token.translate(NORMALIZED) for token in tokens]
    if len(tokens) == 1 or join(tokens) == [written]:
        return tokens
    if split.spelling:
        return tokens_of(word, CliticSplit(split.prefix, split.suffix), False, scheme, normalize)
    return [written]


def _cut(word: str, split: CliticSplit, article: bool, scheme: Scheme) -> list[str]:
    prefix, suffix, spelling = split
    start = prefix - (prefix > 0 and word[prefix - 1] not in scheme.proclitics)
    tokens = [f"{clitic}+" for clitic in word[:start]]
    stem = word[start:]
    if start == prefix:
        stem = BEGINNINGS.get(spelling, "") + stem
        if article and scheme.article:
            tokens.append(f"{ARTICLE}+")
            stem = stem[len(ARTICLE) :]
    if not suffix or not scheme.enclitics:
        return [*tokens, stem]
    stem, enclitic = stem[:-suffix], stem[-suffix:]
    if spelling in ENDINGS:
        stem = stem[:-1] + ENDINGS[spelling][1]
    return [*tokens, FUSED.get((stem, enclitic), stem), f"+{enclitic}"]


def join(tokens: Sequence[str]) -> list[str]:
    """The words of marked tokens of any scheme, spelled as they are written."""
    written = list(tokens)
    for position, token in enumerate(tokens):
        if token in _MARKED_ENCLITICS and position:
            written[position - 1] = _before_enclitic(written[position - 1], token[1:])
        elif position and tokens[position - 1] == "ل+" and token.startswith(ARTICLE):
            written[position] = _after_lam(token, "".join(tokens[position + 1 : position + 2]))
    return segkit.join_marked(filter(None, written))


def join_if_arabic(tokens: Sequence[str]) -> list[str]:
    """For a line of no known language. `join` changes only what is in Arabic script."""
    return (segkit.join_marked if _BEYOND_ARABIC.search("".join(tokens)) else join)(tokens)


def _before_enclitic(stem: str, enclitic: str) -> str:
    if (stem, enclitic) in _WRITTEN:
        return _WRITTEN[stem, enclitic]
    for written, restored in ENDINGS.values():
        if stem.endswith(restored):
            return stem.removesuffix(restored) + written
    return stem


def _after_lam(token: str, following: str) -> str:
    """The article loses its alef after ل, and its lam too before a third lam."""
    if token == f"{ARTICLE}+":
        return "" if following.startswith("ل") else "ل+"
    if token == ARTICLE or following in _MARKED_ENCLITICS or _KEEPS_ALEF.fullmatch(token):
        return token
    return token[2:] if token.startswith("الل") else token[1:]
