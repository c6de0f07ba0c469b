"""Inflection lexicons: a JSON object from form to lemma, or rows of form, tab, lemma."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import segkit
from segkit_lemma.tags import Analysis

_NOMINAL = ("ADJ", "NOUN")

Lexicon = dict[str, tuple[str, ...]]
"""The lemmas of each lower-case form."""


def read_lexicon(path: Path) -> Lexicon:
    """Further columns are ignored, and so are entries of several words."""
    lines = segkit.read_lines(path, raw=True)
    is_json = next(filter(str.strip, lines), "").lstrip().startswith("{")
    pairs = _json_pairs(path, lines) if is_json else _row_pairs(path, lines)
    lexicon: Lexicon = {}
    forms, lemmas = (segkit.read_lines(pair[side] for pair in pairs) for side in (0, 1))
    for form, lemma in zip(forms, lemmas, strict=True):
        known = lexicon.get(form.lower(), ())
        if form and lemma and " " not in form + lemma and lemma not in known:
            lexicon[form.lower()] = (*known, lemma)
    if not lexicon:
        raise segkit.SegkitError(f"The lexicon {path} has no entries.")
    if len(set(lemmas)) > 2 * len(lexicon) + 10:
        raise segkit.SegkitError(
            f"The lexicon {path} has {len(lexicon):,} forms and {len(set(lemmas)):,} lemmas, so it "
            "seems to give the lemma first, as UniMorph does. Swap its first two columns."
        )
    return lexicon


def _json_pairs(path: Path, lines: list[str]) -> list[tuple[str, ...]]:
    try:
        return list(json.loads("\n".join(lines)).items())
    except ValueError as error:
        raise segkit.SegkitError(f"The lexicon {path} is not valid JSON: {error}.") from error


def _row_pairs(path: Path, lines: list[str]) -> list[tuple[str, ...]]:
    for number, line in enumerate(lines, 1):
        if "\t" not in line and line.strip() and not line.startswith("#"):
            raise segkit.SegkitError(
                f"{path}, line {number}: a lexicon's row is a form, a tab and its lemma."
            )
    return [tuple(map(_unquoted, line.split("\t", 2)[:2])) for line in lines if "\t" in line]


def _unquoted(cell: str) -> str:
    """Spreadsheets may quote cells. A CSV reader would misread the entry for a quotation mark."""
    return cell[1:-1].replace('""', '"') if len(cell) > 2 and cell[0] == cell[-1] == '"' else cell


def harmonized(sentences: Sequence[Sequence[Analysis]], lexicon: Lexicon) -> list[list[Analysis]]:
    """Where the two cite a word differently, take the lexicon's lemma, so that both agree.

    That is a noun or adjective that it lacks, while it gives most of its forms one other lemma.
    """
    listed = {lemma.lower() for lemmas in lexicon.values() for lemma in lemmas}
    votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for form, lemma, tag in (word for words in sentences for word in words):
        if tag.startswith(_NOMINAL) and lemma.islower() and lemma not in listed:
            votes[lemma].update(lexicon.get(form.lower(), [lemma]))
    cited = {
        lemma: other
        for lemma, seen in votes.items()
        for other, count in seen.items()
        if 2 * count > seen.total()
    }

    def recited(form: str, lemma: str, tag: str) -> Analysis:
        return form, cited.get(lemma, lemma) if tag.startswith(_NOMINAL) else lemma, tag

    return [[recited(*word) for word in words] for words in sentences]
