"""Verifies a segmenter against the contract: `segkit plugins check`."""

import logging
import tempfile
import time
from collections.abc import Callable, Mapping
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from segkit.errors import SegkitError
from segkit.segmentation.contract import Segmenter
from segkit.segmentation.gold import read_gold
from segkit.segmentation.pipeline import Preprocessor
from segkit.segmentation.registry import PluginFiles, by_name, load_registry
from segkit.text.language import language_of
from segkit.text.normalize import fold, normalize
from segkit.text.reader import Source, read_lines
from segkit.text.spacing import detokenize

# Model-written. Without --lang, a segmenter is checked in the first language that it accepts.
_SAMPLES = {
    "en": [
        "The children were walking slowly to their grandmother's house.",
        "She walked 12 miles, and they talked about well-known books.",
        "Reading and writing are taught in the smallest schools.",
    ],
    "ar": [
        "وصل المسافرون إلى الفندق بسيارتهم في المساء.",
        "سيكتبون رسالة للمدير، وسأقرؤها غدا.",
        "هل يمكنك مساعدتي في حمل حقيبتها؟",
    ],
    "hr": [
        "Djeca su polako hodala prema bakinoj kući.",
        "Predložio je širu raspravu o novim knjigama.",
        "Učiteljica čita djeci 12 kratkih priča.",
    ],
    "zh": ["孩子们慢慢地走向奶奶的家。", "她在2019年写了三本书。", "请问，火车站怎么走？"],
}
_HARD_LINES = [
    "",
    "C++ +1 + و+ a+b",
    "a | b ||| [x] <b> &amp; <s> </s> <unk> \\ \" ' ▁ =1+1",
    "كَتَبَ كتـــاب ﻻ \u200fبيت \u064e ـ",
    "क्या İstanbul Straße 😀 中文abc123 \u0301",
    "x qzxqzx ضظغضظغ 1,234.5 ... ?!",
    "a" * 300,
    " ".join(["word", "وبيتهم", "kućama", "中文"] * 275),
]
_TIMED_WORDS = 50_000
_GOLD_LINES = 200


class CheckReport(NamedTuple):
    """For each check that applies, what went wrong, or None if it passed."""

    lang: str | None
    faults: dict[str, str | None]
    words_per_second: float | None

    @property
    def passed(self) -> bool:
        return not any(self.faults.values())

    def __str__(self) -> str:
        verdicts = self.faults.items()
        return "\n".join(
            f"FAILED  {name}: {why}" if why else f"ok      {name}" for name, why in verdicts
        )

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        printer.text(str(self))


def plugins_check(
    segmenter: str | type[Segmenter],
    *,
    lang: str | None = None,
    options: Mapping[str, Any] | None = None,
    plugins: PluginFiles = None,
    text: Source | None = None,
    gold: Source | None = None,
    encoding: str = "utf-8",
) -> CheckReport:
    """Verify that a segmenter keeps the contract, on `text`, the gold's words or a small sample.

    A segmenter that learns is first trained on that text, and on `gold`.
    """
    name, plugins = by_name(segmenter, plugins)
    entries = load_registry(plugins).entries.get(name)
    options = {**(entries[0].segmenter.example_options if entries else {}), **(options or {})}
    annotated = [] if gold is None else read_gold(gold, encoding)
    given = None if text is None else read_lines(text, encoding)

    def build(lang: str | None) -> Preprocessor:
        built = Preprocessor(name, lang, options=options, plugins=plugins)
        built.check(gold_follows=bool(annotated))
        return built

    def trained(lang: str | None) -> Preprocessor:
        """For a segmenter that asks for a translation, the text stands for its own."""
        return build(lang).fit(lines, annotated, translation=lines)

    lang = language_of(text, lang) or _first_accepted(build)
    given = given or [" ".join(word.form for word in words) for words in annotated[:_GOLD_LINES]]
    lines = given or _SAMPLES.get(lang or "") or list(chain.from_iterable(_SAMPLES.values()))
    if not given and lang and lang not in _SAMPLES:
        logging.getLogger("segkit").warning(
            f"The sample has no {lang!r} text, so these checks hardly touch the segmenter's own "
            "rules. Check it again with --text FILE."
        )
    checks = _Checks(lambda: trained(lang), lines, plugins, options)
    return checks.run(lang)


def _first_accepted(build: Callable[[str | None], Preprocessor]) -> str | None:
    refusals = []
    for lang in (None, *_SAMPLES):
        try:
            return build(lang).lang
        except SegkitError as refusal:
            refusals.append(refusal)
    raise refusals[0]


class _Checks:
    """Each check raises SegkitError at its first fault."""

    def __init__(
        self,
        trained: Callable[[], Preprocessor],
        lines: list[str],
        plugins: PluginFiles,
        options: Mapping[str, Any],
    ) -> None:
        self.trained, self.plugins, self.options = trained, plugins, options
        self.subject = trained()
        self.sentences = self.subject.words(lines)
        self.hard = [*self.subject.words(_HARD_LINES), *map(str.split, _HARD_LINES)]

    def run(self, lang: str | None) -> CheckReport:
        checks: dict[str, Callable[[], object]] = {
            "tokens for each word": self.shape,
            "hard inputs": lambda: self.subject.segment(self.hard),
            "same result each time": lambda: self.same(self.trained(), "A second run"),
            "save and load": self.saved,
        }
        if self.subject.reversible:
            checks["join gives the words back"] = self.joined
        faults: dict[str, str | None] = dict.fromkeys(checks)
        for name, check in checks.items():
            try:
                check()
            except SegkitError as fault:
                faults[name] = str(fault)
        return CheckReport(lang, faults, None if any(faults.values()) else self.speed())

    def shape(self) -> None:
        self.subject.segment(self.sentences)
        tags = self.subject.tags(self.sentences)
        if tags is not None and list(map(len, tags)) != list(map(len, self.sentences)):
            raise SegkitError("tags() must return one tag for each word.")

    def same(self, other: Preprocessor, what: str) -> None:
        """`other` gets the sentences backwards, which shows a result that depends on its batch."""
        sentences = self.sentences + self.hard
        results = zip(
            self.subject.segment(sentences), other.segment(sentences[::-1])[::-1], strict=True
        )
        for first, second in results:
            if first != second:
                raise SegkitError(f"{what} gave {second!r:.200} in place of {first!r:.200}.")

    def saved(self) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            self.subject.save(folder := Path(scratch, "saved"))
            loaded = Preprocessor.load(folder, self.plugins, options=self.options)
            self.same(loaded, "The loaded model")

    def joined(self) -> None:
        sentences = self.sentences + self.subject.words(_HARD_LINES)
        for words, segmented in zip(sentences, self.subject.segment(sentences), strict=True):
            back = self.subject.join(list(chain.from_iterable(segmented)))
            if self.spelled(back) != self.spelled(words):
                raise SegkitError(
                    f"{' '.join(words)!r:.200} came back as {' '.join(back)!r:.200}. Mark tokens "
                    "with +, define join(), or set reversible = False."
                )

    def spelled(self, words: list[str]) -> str:
        """As far as a translation keeps the spelling."""
        return detokenize(
            [fold(normalize(word), self.subject.lang) for word in words], self.subject.lang
        )

    def speed(self) -> float:
        words = max(1, sum(map(len, self.sentences)))
        copies, fresh = max(1, _TIMED_WORDS // words), self.trained()
        fresh.segment(self.hard[:2])
        start = time.perf_counter()
        fresh.segment(self.sentences * copies)
        return words * copies / (time.perf_counter() - start)
