"""How close a segmenter comes to gold annotation."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain, filterfalse, pairwise
from typing import Any, NamedTuple

import regex

from segkit.errors import SegkitError
from segkit.segmentation.contract import GoldWord
from segkit.segmentation.gold import parse_gold, read_gold, treebank_sentences
from segkit.segmentation.gold_tables import AmbiguousWord
from segkit.segmentation.marks import MARK, split_marks
from segkit.segmentation.pipeline import Preprocessor
from segkit.segmentation.registry import PluginFiles, load_registry, plugin_list
from segkit.segmentation.runner import Segmented
from segkit.segmentation.spec import Spec
from segkit.segmentation.ud_scores import ud_scores
from segkit.text.garbage import collecting_seldom
from segkit.text.memo import Memo
from segkit.text.normalize import fold, normalize
from segkit.text.paths import source_name
from segkit.text.protected import OWN_PLUS
from segkit.text.reader import Source, read_lines
from segkit.text.scripts import UNSPACED_LANGUAGES, language_by_script

Gold = Sequence[Sequence[GoldWord]]

_LETTER = regex.compile(r"\p{L}")
_UNWRITTEN_SPACE = regex.compile(r"(?<!\p{Latin}) | (?!\p{Latin})")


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
    morph_f1: float | None
    """SIGMORPHON's, which needs each morph spelled right. None for lemmas and unspaced text."""
    unseen_words: int | None
    unseen_accuracy: float | None
    """None where the training words are not known, or where there is no other word."""
    errors: list[Mistake]
    """The commonest first."""
    ud_words: float | None = None
    ud_lemmas: float | None = None
    """UD's F1 scores from raw text. None unless the gold is CoNLL-U, or without lemmas."""


class _Verdict(NamedTuple):
    word: str
    gold: tuple[str, ...]
    found: tuple[str, ...]
    matches: int
    """How many segments the two share."""
    proposed: int

    def is_right(self) -> bool:
        return self.matches == len(self.gold) == self.proposed

    def is_spelled_right(self) -> bool:
        return self.is_right() and _folded(self.gold) == _folded(self.found)


@collecting_seldom()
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
    """Score a segmenter against CoNLL-U, a list of words with their morphs, or marked text.

    Unseen words are those missing from the gold file `train`, or else from the segmenter's own
    record. Without `lang`, gold in Arabic, Chinese or Japanese script counts as such.
    """
    plugins = plugin_list(plugins)

    def prepared(lang: str | None) -> Preprocessor:
        return Preprocessor(segmenter, lang, options=options, plugins=plugins, threads=threads)

    preprocessor = prepared(lang)
    annotation = read_lines(gold, encoding, raw=True)
    if preprocessor.lang is None:
        # A form stands in the second column of a CoNLL-U row.
        forms = [line.split("\t")[:2][-1] for line in annotation[:500] if not line.startswith("#")]
        preprocessor = prepared(language_by_script([" ".join(forms)]))
    preprocessor.check(aligned_for="accuracy")
    join = load_registry(plugins).join_for(preprocessor.lang)
    sentences = parse_gold(annotation, source_name(gold), join)
    seen = None if train is None else read_gold(train, encoding, join)
    found = measure(preprocessor, sentences, seen, errors)
    if treebank := treebank_sentences(annotation, source_name(gold)):
        scores = ud_scores(preprocessor, treebank, tokens_are_lemmas=found.compared == "lemmas")
        return replace(found, ud_words=scores.words, ud_lemmas=scores.lemmas)
    return found


def measure(
    preprocessor: Preprocessor, gold: Gold, train: Gold | None = None, errors: int = 10
) -> Accuracy:
    lemmas = not all(runner.segmenter.reversible for runner in preprocessor.runners) and any(
        part.lemma for sentence in gold for word in sentence for part in word.parts
    )
    morph_f1 = None
    if preprocessor.lang in UNSPACED_LANGUAGES:
        verdicts = Counter(_unspaced_verdicts(preprocessor, gold))
    else:
        segmented = preprocessor.segment([[word.form for word in words] for words in gold])
        gold = [list(map(_nearest, *line)) for line in zip(gold, segmented, strict=True)]
        verdicts = _word_verdicts(gold, segmented, lemmas)
        morph_f1 = None if lemmas else _morph_f1(gold, segmented)
    if not verdicts:
        raise SegkitError("The gold has no word with a letter. Give CoNLL-U or marked text.")

    def total(figure: Callable[[_Verdict], int], among: Iterable[_Verdict] = verdicts) -> int:
        return sum(figure(verdict) * verdicts[verdict] for verdict in among)

    words, matches = verdicts.total(), total(lambda one: one.matches)
    expected, proposed = total(lambda one: len(one.gold)), total(lambda one: one.proposed)
    known = _known(preprocessor, [verdict.word for verdict in verdicts], train)
    unseen = [verdict for verdict, seen in zip(verdicts, known or (), strict=False) if not seen]
    unseen_words = total(lambda _: 1, unseen)
    return Accuracy(
        compared="lemmas" if lemmas else "boundaries",
        words=words,
        word_accuracy=100 * total(_Verdict.is_right) / words,
        with_spelling=100 * total(_Verdict.is_spelled_right) / words,
        precision=100 * matches / proposed,
        recall=100 * matches / expected,
        f1=200 * matches / (expected + proposed),
        morph_f1=morph_f1,
        unseen_words=None if known is None else unseen_words,
        unseen_accuracy=100 * total(_Verdict.is_right, unseen) / unseen_words if unseen else None,
        errors=_commonest_mistakes(verdicts, errors),
    )


def _commonest_mistakes(verdicts: Counter[_Verdict], count: int) -> list[Mistake]:
    mistakes: Counter[tuple[str, str]] = Counter()
    for verdict in filterfalse(_Verdict.is_right, verdicts):
        mistakes[" ".join(verdict.gold), " ".join(verdict.found)] += verdicts[verdict]
    return [Mistake(*pair, times) for pair, times in mistakes.most_common(count)]


def _known(preprocessor: Preprocessor, words: list[str], train: Gold | None) -> list[bool] | None:
    if train is None:
        return preprocessor.runners[0].ready().knows(words)
    seen = {normalize(word.form) for sentence in train for word in sentence}
    return [normalize(word) in seen for word in words]


def _nearest(word: GoldWord, tokens: Sequence[str]) -> GoldWord:
    """Of several right analyses, the one that shares most morphs with the tokens."""
    if not isinstance(word, AmbiguousWord):
        return word
    found = set(_bare(tokens))
    return GoldWord(
        word.form, min(word.analyses, key=lambda parts: len(found ^ {one.form for one in parts}))
    )


def _morph_f1(gold: Gold, segmented: Segmented) -> float:
    """By the longest common subsequence of each sentence's morphs (Batsuren and others, 2022)."""
    bare = Memo(lambda token: _bare([token])[0]).__getitem__
    shared = total = 0
    for words, tokens in zip(gold, segmented, strict=True):
        wanted = [part.form for word in words for part in word.parts]
        found = list(map(bare, chain.from_iterable(tokens)))
        shared += len(wanted) if wanted == found else _common_length(wanted, found)
        total += len(wanted) + len(found)
    return 200 * shared / total


def _common_length(first: Sequence[str], second: Sequence[str]) -> int:
    """Of the longest common subsequence, by the bit vectors of Crochemore and others (2001)."""
    places: Counter[str] = Counter()
    for place, item in enumerate(first):
        places[item] |= 1 << place
    unmatched = everywhere = (1 << len(first)) - 1
    for item in second:
        matches = unmatched & places[item]
        unmatched = ((unmatched + matches) | (unmatched - matches)) & everywhere
    return len(first) - unmatched.bit_count()


def _word_verdicts(gold: Gold, segmented: Segmented, lemmas: bool) -> Counter[_Verdict]:
    """Boundaries are judged on the words that have a letter, and lemmas on all."""
    cases = Counter(zip(chain(*gold), map(tuple, chain(*segmented)), strict=True))
    verdicts: Counter[_Verdict] = Counter()
    for (word, tokens), times in cases.items():
        found = _bare(tokens)
        if lemmas:
            wanted = tuple(normalize(part.lemma or part.form) for part in word.parts)
            matches = (Counter(wanted) & Counter(map(normalize, found))).total()
        elif _LETTER.search(word.form):
            wanted = tuple(part.form for part in word.parts)
            matches = len(_spans(word.form, wanted) & _spans(word.form, found))
        else:
            continue
        verdicts[_Verdict(word.form, wanted, found, matches, len(found))] += times
    return verdicts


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
    """Each sentence is given without spaces, but for those between Latin words. Every gold word
    is judged."""
    sentences = [[part.form for word in words for part in word.parts] for words in gold if words]
    runs = [
        _UNWRITTEN_SPACE.sub("", " ".join(word.form for word in words)).split()
        for words in gold
        if words
    ]
    for sentence, tokens in zip(sentences, preprocessor.segment(runs), strict=True):
        found = _bare(list(chain.from_iterable(tokens)))
        cuts = list(accumulate(map(len, found), initial=0))
        edges = accumulate(map(len, sentence), initial=0)
        for word, (start, end) in zip(sentence, pairwise(edges), strict=True):
            first, last = bisect_right(cuts, start) - 1, bisect_left(cuts, end)
            right = cuts[first : last + 1] == [start, end]
            begun = last - bisect_left(cuts, start)
            yield _Verdict(word, (word,), found[first:last], right, begun)


def _bare(tokens: Sequence[str]) -> tuple[str, ...]:
    return tuple(split_marks(token)[1].replace(OWN_PLUS, MARK) for token in tokens)


def _folded(segments: Sequence[str]) -> list[str]:
    return [fold(normalize(segment)) for segment in segments]
