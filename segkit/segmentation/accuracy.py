"""How close a segmenter comes to gold annotation."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, pairwise
from typing import Any, NamedTuple

import regex

from segkit.errors import SegkitError
from segkit.segmentation.contract import GoldWord
from segkit.segmentation.gold import parse_gold, read_gold
from segkit.segmentation.marks import MARK, OWN_PLUS, split_marks
from segkit.segmentation.pipeline import Preprocessor
from segkit.segmentation.registry import PluginFiles, load_registry
from segkit.segmentation.spec import Spec
from segkit.text.normalize import fold, normalize
from segkit.text.reader import Source, read_lines, source_name
from segkit.text.tokenize import UNSPACED_LANGUAGES

Gold = Sequence[Sequence[GoldWord]]

_LETTER = regex.compile(r"\p{L}")
_SCRIPTS = {"ar": regex.compile(r"\p{Arabic}"), "zh": regex.compile(r"\p{Han}")}


class Mistake(NamedTuple):
    gold: str
    found: str
    times: int


@dataclass(frozen=True)
class Accuracy:
    """Shares are percentages."""

    compared: str
    """`boundaries`, or `lemmas` for a segmenter that returns other strings."""
    words: int
    word_accuracy: float
    with_spelling: float
    """The words whose segments are also spelled as in the gold, alef, ya and case aside."""
    precision: float
    recall: float
    f1: float
    unseen_words: int | None
    unseen_accuracy: float | None
    """None where the training words are not known, or where there is no other word."""
    errors: list[Mistake]
    """The commonest first."""


class _Verdict(NamedTuple):
    word: str
    gold: Sequence[str]
    found: Sequence[str]
    matches: int
    """How many segments the two share."""
    proposed: int

    @property
    def right(self) -> bool:
        return self.matches == len(self.gold) == self.proposed


def accuracy(
    segmenter: Spec,
    gold: Source,
    *,
    lang: str | None = None,
    train: Source | None = None,
    errors: int = 10,
    options: Mapping[str, Any] | None = None,
    plugins: PluginFiles = None,
    encoding: str = "utf-8",
    threads: int | None = None,
) -> Accuracy:
    """Score a segmenter against CoNLL-U or marked text.

    Unseen words are those missing from the gold file `train`, or else from the segmenter's own
    record. Without `lang`, gold in Arabic or Han script counts as Arabic or Chinese.
    """

    def prepared(lang: str | None) -> Preprocessor:
        return Preprocessor(segmenter, lang, options=options, plugins=plugins, threads=threads)

    preprocessor = prepared(lang)
    annotation = read_lines(gold, encoding, raw=True)
    if preprocessor.lang is None:
        preprocessor = prepared(_script_language(annotation))
    preprocessor.check(aligned_for="accuracy")
    join = load_registry(plugins).manager.hook.segkit_join(lang=preprocessor.lang)
    sentences = parse_gold(annotation, source_name(gold), join)
    seen = None if train is None else read_gold(train, encoding, join)
    return measure(preprocessor, sentences, seen, errors)


def measure(
    preprocessor: Preprocessor, gold: Gold, train: Gold | None = None, errors: int = 10
) -> Accuracy:
    lemmas = not preprocessor.reversible and any(
        part.lemma for sentence in gold for word in sentence for part in word.parts
    )
    if preprocessor.lang in UNSPACED_LANGUAGES:
        verdicts = list(_unspaced_verdicts(preprocessor, gold))
    else:
        verdicts = list(_word_verdicts(preprocessor, gold, lemmas))
    if not verdicts:
        raise SegkitError("The gold has no word with a letter. Give CoNLL-U or marked text.")
    matches = sum(verdict.matches for verdict in verdicts)
    expected, proposed = sum(len(v.gold) for v in verdicts), sum(v.proposed for v in verdicts)
    known = _known(preprocessor, [verdict.word for verdict in verdicts], train)
    unseen = [
        verdict.right for verdict, seen in zip(verdicts, known or (), strict=False) if not seen
    ]
    spelled = [v.right and _folded(v.gold) == _folded(v.found) for v in verdicts]
    mistakes = Counter((" ".join(v.gold), " ".join(v.found)) for v in verdicts if not v.right)
    return Accuracy(
        compared="lemmas" if lemmas else "boundaries",
        words=len(verdicts),
        word_accuracy=100 * sum(verdict.right for verdict in verdicts) / len(verdicts),
        with_spelling=100 * sum(spelled) / len(verdicts),
        precision=100 * matches / proposed,
        recall=100 * matches / expected,
        f1=200 * matches / (expected + proposed),
        unseen_words=None if known is None else len(unseen),
        unseen_accuracy=100 * sum(unseen) / len(unseen) if unseen else None,
        errors=[Mistake(*pair, times) for pair, times in mistakes.most_common(errors)],
    )


def _script_language(lines: Sequence[str]) -> str | None:
    """By the forms, which are a CoNLL-U row's second column."""
    forms = (line.split("\t")[:2][-1] for line in lines[:500] if not line.startswith("#"))
    letters = "".join(_LETTER.findall("".join(forms)))
    counts = {lang: len(script.findall(letters)) for lang, script in _SCRIPTS.items()}
    return next((lang for lang, count in counts.items() if 2 * count > len(letters)), None)


def _known(preprocessor: Preprocessor, words: list[str], train: Gold | None) -> list[bool] | None:
    if train is None:
        return preprocessor.steps[0].ready().knows(words)
    seen = {normalize(word.form) for sentence in train for word in sentence}
    return [normalize(word) in seen for word in words]


def _word_verdicts(preprocessor: Preprocessor, gold: Gold, lemmas: bool) -> Iterator[_Verdict]:
    """Boundaries are judged on the words that have a letter, and lemmas on all."""
    segmented = preprocessor.segment([[word.form for word in sentence] for sentence in gold])
    for word, tokens in zip(*map(chain.from_iterable, (gold, segmented)), strict=True):
        found = _bare(tokens)
        if lemmas:
            wanted = [normalize(part.lemma or part.form) for part in word.parts]
            matches = (Counter(wanted) & Counter(map(normalize, found))).total()
            yield _Verdict(word.form, wanted, found, matches, len(found))
        elif _LETTER.search(word.form):
            wanted = [part.form for part in word.parts]
            matches = len(_spans(word.form, wanted) & _spans(word.form, found))
            yield _Verdict(word.form, wanted, found, matches, len(found))


def _spans(word: str, segments: Sequence[str]) -> set[tuple[int, int, int]]:
    """Where each segment lies in the word, whatever spelling it restores.

    Segments that are written as they stand are peeled off both ends. Any that remain share the
    middle, and are told apart by their number.
    """
    if len(segments) == 1:
        return {(0, -1, 0)}
    (written,), inner = _folded([word]), _folded(segments)
    start, end, spans = 0, len(written), set()
    while len(inner) > 1 and written.endswith(inner[-1], start + 1, end):
        spans.add((end - len(inner[-1]), end, 0))
        end -= len(inner.pop())
    while len(inner) > 1 and written.startswith(inner[0], start, end - 1):
        spans.add((start, start + len(inner[0]), 0))
        start += len(inner.pop(0))
    return spans | {(start, end, number) for number in range(len(inner))}


def _unspaced_verdicts(preprocessor: Preprocessor, gold: Gold) -> Iterator[_Verdict]:
    """Each sentence is given as one run of characters, and every gold word is judged."""
    sentences = [[part.form for word in words for part in word.parts] for words in gold if words]
    segmented = preprocessor.segment([["".join(sentence)] for sentence in sentences])
    for sentence, (tokens,) in zip(sentences, segmented, strict=True):
        found = _bare(tokens)
        cuts = list(accumulate(map(len, found), initial=0))
        edges = accumulate(map(len, sentence), initial=0)
        for word, (start, end) in zip(sentence, pairwise(edges), strict=True):
            first, last = bisect_right(cuts, start) - 1, bisect_left(cuts, end)
            right = cuts[first : last + 1] == [start, end]
            begun = last - bisect_left(cuts, start)
            yield _Verdict(word, [word], found[first:last], right, begun)


def _bare(tokens: Sequence[str]) -> list[str]:
    return [split_marks(token)[1].replace(OWN_PLUS, MARK) for token in tokens]


def _folded(segments: Sequence[str]) -> list[str]:
    return [fold(normalize(segment)) for segment in segments]
