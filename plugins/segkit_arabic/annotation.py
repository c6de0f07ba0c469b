"""A lemma and a part of speech for each segment of a chosen reading, in any scheme."""

from collections import Counter, defaultdict

import numpy as np

import segkit
from segkit.toolkit import Longs
from segkit_arabic.attributes import UPOS_OF_POS
from segkit_arabic.emissions import UPOS
from segkit_arabic.grammar import ARTICLE, PARTICLES, clitic_upos
from segkit_arabic.tables import Pos, stem_lemmas
from segkit_arabic.words import Words
from segkit_tagging.language import Settings

_PRONOUN_LEMMA = "هو"
_VERBS = {Pos.IMPERFECT: Pos.PERFECT, Pos.IMPERATIVE: Pos.PERFECT}


def annotate(words: Words, chosen: Longs, upos: Longs, settings: Settings) -> list[segkit.GoldWord]:
    """For each token, from its candidate and its stem's part of speech."""
    readings, of_token = np.unique(chosen * len(UPOS) + upos, return_inverse=True)
    candidates, stem_tags = np.divmod(readings, len(UPOS))
    lemmas = _lemmas(words, stem_lemmas(settings.lexicon))
    annotated = []
    for candidate, tag, tokens, finest in zip(
        candidates.tolist(),
        map(UPOS.__getitem__, stem_tags.tolist()),
        words.tokens(candidates, settings.scheme, settings.normalize),
        words.tokens(candidates, "d3", normalize=False),
        strict=True,
    ):
        stem = next((token for token in finest if "+" not in token), finest[0])
        lemma = _best_lemma(lemmas[candidate], tag, stem)
        parts = (_part(token, lemma, tag) for token in tokens)
        word = words.text.words[words.candidates.word[candidate]]
        annotated.append(segkit.GoldWord(word, tuple(parts)))
    return list(map(annotated.__getitem__, of_token.tolist()))


def _lemmas(words: Words, by_entry: list[str]) -> defaultdict[int, list[tuple[str, Pos]]]:
    analyses = words.analyses
    found = defaultdict(list)
    columns = analyses.candidate, analyses.stem, analyses.trait("pos")
    for candidate, entry, pos in zip(*(column.tolist() for column in columns), strict=True):
        found[candidate].append((by_entry[entry], _VERBS.get(pos, pos)))
    return found


def _best_lemma(options: list[tuple[str, Pos]], tag: str, stem: str) -> str:
    """Of the analyses with that part of speech, the lemma that most have."""
    fitting = [lemma for lemma, pos in options if tag in UPOS_OF_POS.get(pos, "").split()]
    votes = Counter(filter(None, fitting or [lemma for lemma, _ in options]))
    return max(votes, key=lambda lemma: (lemma == stem, votes[lemma]), default=stem)


def _part(token: str, stem_lemma: str, stem_tag: str) -> segkit.GoldPart:
    before, text, after = segkit.split_marks(token)
    if not (before or after):
        return segkit.GoldPart(text, stem_lemma, stem_tag)
    is_pronoun = before and text not in PARTICLES
    tag = "DET" if text == ARTICLE else clitic_upos(token)
    return segkit.GoldPart(text, _PRONOUN_LEMMA if is_pronoun else text, tag)
