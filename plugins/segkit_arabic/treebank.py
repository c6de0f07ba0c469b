"""Gold annotation as choices among candidate splits."""

import random
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

import segkit
from segkit_arabic import grammar
from segkit_arabic.grammar import BEGINNINGS, ENDINGS, NORMALIZED, Spelling, Split
from segkit_arabic.words import Words
from segkit_tagging.text import Batch, Flags, Longs, batch_of

_COMMON = 5
_SWAPPED_SHARE = 0.3
_AFTER_VERB, _AFTER_OTHERS = ("ني", "ني", "ك", "ك", "كم", "نا"), ("ي", "ي", "ك", "ك", "كم", "نا")


class Treebank(NamedTuple):
    batch: Batch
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
    split: Split | None
    stem: segkit.GoldPart


def read_treebank(
    gold: Sequence[Sequence[segkit.GoldWord]], seed: int, tables: Path | None = None
) -> Treebank:
    sentences = [list(map(_token, sentence)) for sentence in gold if sentence]
    _vary_pronouns(sentences, random.Random(seed))
    batch = batch_of([[token.word for token in sentence] for sentence in sentences])
    tokens = [token for sentence in sentences for token in sentence]
    words = Words.of(batch.types, tables)
    codes = np.array([token.split.code if token.split else -1 for token in tokens])
    chosen = np.where(codes < 0, -1, words.candidates.index(batch.tokens, codes))
    if not words.candidates.code[chosen[chosen >= 0]].any():
        raise segkit.SegkitError(
            "The gold splits no Arabic word. Give CoNLL-U with multi-word tokens, or text marked "
            "as in: و+ ب+ بيت +هم"
        )
    chosen[_overlooked(words, chosen[chosen >= 0])[chosen]] = -1
    return Treebank(batch, words, chosen, [token.stem for token in tokens])


def _overlooked(words: Words, chosen: Longs) -> Flags:
    """For each candidate, whether it is a whole word whose clitics the annotation overlooked.

    PADT leaves words whole that nobody analysed. The signs of that: the word is rare, the
    analyzer knows it only with clitics, and its stem then is a common one.
    """
    candidates = words.candidates
    _, stem = np.unique(candidates.stem, return_inverse=True)
    common = np.bincount(stem[chosen], minlength=len(stem))[stem] >= _COMMON
    splittable = candidates.word[common & (words.pos_sets > 0)]
    unknown = (candidates.code == 0) & (words.pos_sets == 0)
    return unknown & ~common & np.isin(candidates.word, splittable)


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
    return _Token(word, Split(len(prefix), len(enclitic), spelling), stem)


def _spelling(written: str, restored: str, prefixed: bool, suffixed: bool) -> Spelling:
    for spelling, (last, ending) in ENDINGS.items():
        if suffixed and written.endswith(last) and restored.endswith(ending):
            return spelling
    for spelling, beginning in BEGINNINGS.items():
        longer = len(restored) == len(beginning + written)
        if prefixed and longer and restored.translate(NORMALIZED).startswith(beginning):
            return spelling
    return Spelling.AS_WRITTEN


def _vary_pronouns(sentences: list[list[_Token]], chance: random.Random) -> None:
    """Turn some pronouns of the third person into the first or second, which newswire lacks.

    A word that the treebank has already is never made, so no real evidence is outvoted.
    """
    real = {token.word for sentence in sentences for token in sentence}
    for sentence in sentences:
        for position, (word, split, stem) in enumerate(sentence):
            if split and split.suffix and word[-split.suffix] == "ه":
                pronoun = chance.choice(_AFTER_VERB if stem.upos == "VERB" else _AFTER_OTHERS)
                host = word[: -split.suffix]
                varied = host.removesuffix("ي" if pronoun == "ي" else "") + pronoun
                merged = len(varied) == len(host)
                fits = not merged or (varied[split.prefix : -1], pronoun) in grammar.FUSED
                if chance.random() < _SWAPPED_SHARE and fits and varied not in real:
                    sentence[position] = _Token(varied, split._replace(suffix=len(pronoun)), stem)
