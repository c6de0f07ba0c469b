"""Gold annotation as choices among candidate splits."""

import random
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

import segkit
from segkit.toolkit import Flags, Longs
from segkit_arabic import grammar
from segkit_arabic.grammar import BEGINNINGS, ENDINGS, NORMALIZED, CliticSplit, Spelling
from segkit_arabic.words import Words
from segkit_tagging.text import NumberedWords, batch_of

_COMMON = 5
_MOST_FOREIGN_SPLITS = 0.1
_PRONOUN_SHARE, _FA_SHARE = 0.3, 0.2
_AFTER_VERB, _AFTER_OTHERS = ("ني", "ني", "ك", "ك", "كم", "نا"), ("ي", "ي", "ك", "ك", "كم", "نا")


class Treebank(NamedTuple):
    batch: NumberedWords
    words: Words
    """Of the batch's types."""
    chosen: Longs
    """For each token its candidate, or -1 where the annotation fits none or is in doubt."""
    stems: list[segkit.GoldPart]
    """For each token, the annotation of its stem."""

    def commonest(self) -> tuple[Longs, Longs]:
        """For each type, its most frequent candidate, and how often that was chosen."""
        candidates = self.words.candidates
        counts = np.bincount(self.chosen[self.chosen >= 0], minlength=len(candidates.word))
        best = candidates.best(counts)
        return best, counts[best]


class _Token(NamedTuple):
    word: str
    split: CliticSplit | None
    stem: segkit.GoldPart


def read_treebank(
    gold: Sequence[Sequence[segkit.GoldWord]], seed: int, tables: Path | None = None
) -> Treebank:
    sentences = [list(map(_token, sentence)) for sentence in gold if sentence]
    _vary_clitics(sentences, random.Random(seed))
    batch = batch_of([[token.word for token in sentence] for sentence in sentences])
    tokens = [token for sentence in sentences for token in sentence]
    words = Words.of(batch.types, tables)
    codes = np.array([token.split.code if token.split else -1 for token in tokens])
    chosen = np.where(codes < 0, -1, words.candidates.find(batch.tokens, codes))
    if not words.candidates.code[chosen[chosen >= 0]].any():
        raise segkit.SegkitError(
            "The gold splits no Arabic word. Give CoNLL-U with multi-word tokens, or text marked "
            "as in: و+ ب+ بيت +هم"
        )
    chosen[_overlooked(words, chosen[chosen >= 0])[chosen]] = -1
    return Treebank(batch, words, chosen, [token.stem for token in tokens])


def follows_grammar(gold: Sequence[Sequence[segkit.GoldWord]]) -> bool:
    """Whether nearly all words that the gold splits have just the standard clitics."""
    tokens = [_token(word) for sentence in gold for word in sentence if len(word.parts) > 1]
    return sum(token.split is None for token in tokens) <= _MOST_FOREIGN_SPLITS * len(tokens)


def _overlooked(words: Words, chosen: Longs) -> Flags:
    """For each candidate, whether it is a whole word whose clitics the annotation overlooked.

    PADT leaves words whole that nobody analysed. Such a word is rare and has no analysis as it
    stands, while a split leaves a stem that is well known, or that is long and known at all,
    or that is long and follows وال or لل.
    """
    candidates, analyzed = words.candidates, words.pos_sets > 0
    _, stem = np.unique(candidates.stem, return_inverse=True)
    seen = np.bincount(stem[chosen], minlength=len(stem))[stem]
    long = (candidates.end - candidates.start >= 5) & (candidates.enclitic == 0)
    telltale = np.isin(candidates.proclitics, list(map(grammar.PROCLITICS.index, "ول")))
    convincing = analyzed & (seen >= _COMMON)
    convincing |= long & (analyzed | (seen > 0) | (telltale & candidates.definite))
    splittable = np.isin(candidates.word, candidates.word[convincing & (candidates.code > 0)])
    overlooked: Flags = (candidates.code == 0) & ~analyzed & (seen < _COMMON) & splittable
    return overlooked


@lru_cache(maxsize=1 << 16)
def _token(gold: segkit.GoldWord) -> _Token:
    word = segkit.normalize(gold.form)
    parts = [part._replace(form=segkit.normalize(part.form)) for part in gold.parts]
    enclitic = ""
    if len(parts) > 1 and parts[-1].form in grammar.ENCLITICS:
        host = parts[-2].form
        if len(host) > 1 or (host, parts[-1].form) in grammar.CLOSED:
            enclitic = parts.pop().form
    *proclitics, stem = parts
    if proclitics and proclitics[-1].form == grammar.ARTICLE:
        stem = stem._replace(form=proclitics.pop().form + stem.form)
    prefix = "".join(part.form for part in proclitics)
    if prefix not in grammar.PROCLITICS or not (
        word.startswith(prefix) and word.endswith(enclitic)
    ):
        return _Token(word, None, stem)
    written = word[len(prefix) : len(word) - len(enclitic)]
    spelling = _spelling(written, stem.form, bool(prefix), bool(enclitic))
    return _Token(word, CliticSplit(len(prefix), len(enclitic), spelling), stem)


def _spelling(written: str, restored: str, prefixed: bool, suffixed: bool) -> Spelling:
    for spelling, (last, ending) in ENDINGS.items():
        if suffixed and written.endswith(last) and restored.endswith(ending):
            return spelling
    for spelling, beginning in BEGINNINGS.items():
        longer = len(restored) == len(beginning + written)
        if prefixed and longer and restored.translate(NORMALIZED).startswith(beginning):
            return spelling
    return Spelling.AS_WRITTEN


def _vary_clitics(sentences: list[list[_Token]], chance: random.Random) -> None:
    """Swap some clitics for those that newswire lacks: ف, and the first and second person.

    A word that the treebank has already is not made, so that no real evidence is outvoted. The
    exception is a preposition with a pronoun, whose rivals (بك, بي) are rare outside newswire.
    """
    real = {token.word for sentence in sentences for token in sentence}
    for sentence in sentences:
        for position, token in enumerate(sentence):
            varied = _with_other_pronoun(token, chance) or _with_fa(token, chance)
            if varied and (varied.word not in real or token.stem.upos == "ADP"):
                sentence[position] = varied


def _with_other_pronoun(token: _Token, chance: random.Random) -> _Token | None:
    word, split, stem = token
    if (
        not (split and split.suffix and word[-split.suffix] == "ه")
        or chance.random() > _PRONOUN_SHARE
    ):
        return None
    pronoun = chance.choice(_AFTER_VERB if stem.upos == "VERB" else _AFTER_OTHERS)
    host = word[: -split.suffix]
    if pronoun == "ي" and host.endswith("ي"):  # The two would merge into one letter.
        return None
    return _Token(host + pronoun, split._replace(suffix=len(pronoun)), stem)


def _with_fa(token: _Token, chance: random.Random) -> _Token | None:
    word, split, stem = token
    if (
        split
        and split.prefix
        and word[0] == "و"
        and stem.upos == "VERB"
        and chance.random() < _FA_SHARE
    ):
        return token._replace(word="ف" + word[1:])
    return None
