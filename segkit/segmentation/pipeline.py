"""The way from lines to the engine's tokens and back, through one segmenter or a chain."""

import math
import os
import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import Any, Self

from segkit.errors import SegkitError
from segkit.segmentation.contract import GoldWord, TrainingData
from segkit.segmentation.firm_cuts import CutGuard, close_firm_cuts, firm, soft
from segkit.segmentation.marks import MARK, Join, join_marked
from segkit.segmentation.registry import PluginFiles, by_name, load_registry
from segkit.segmentation.runner import CommonFields, Runner, Segmented, Words
from segkit.segmentation.segmented_text import SegmentedText
from segkit.segmentation.spacing_marks import with_spacing_marks
from segkit.segmentation.spec import Spec, build_runners
from segkit.storage import formats
from segkit.storage.checksums import json_checksum
from segkit.storage.folders import new_folder, read_manifest
from segkit.text.garbage import collecting_seldom
from segkit.text.language import language_of
from segkit.text.letters import find_letters
from segkit.text.memo import Memo
from segkit.text.normalize import source_folding, target_folding
from segkit.text.protected import OWN_PLUS, SPACING_MARKS
from segkit.text.reader import byte_size
from segkit.text.tokenize import plain_tokens, tokenizer

_MOST_TRAINING_BYTES = 16_000_000
"""Segmenters learn from a sample of a longer text."""


class Preprocessor:
    """Tokenizes, segments and folds. Each segmenter of a chain splits the tokens of the last.

    `options` go to every segmenter that has them. Paths are relative to `root`.
    """

    def __init__(
        self,
        segmenter: Spec = "tok",
        lang: str | None = None,
        *,
        options: Mapping[str, Any] | None = None,
        plugins: PluginFiles = None,
        tokenized: bool = False,
        threads: int | None = None,
        root: str | os.PathLike[str] = ".",
    ) -> None:
        self.tokenized = tokenized
        self.figures: dict[str, dict[str, Any]] = {}
        """What each segmenter's `fit` reported, by its name."""
        common = CommonFields(language_of(None, lang), threads, Path(root))
        spec, plugins = by_name(segmenter, plugins)
        self._registry = load_registry(plugins)
        self.runners, self.letters = build_runners(self._registry, spec, options or {}, common)
        """`letters` are the signs that the tokenizer keeps in words; None until they are known."""
        self.lang = self.runners[0].segmenter.lang
        self._source_token = Memo(lambda token: self._engine_token(token, False)).__getitem__
        self._target_token = Memo(lambda token: self._engine_token(token, True)).__getitem__
        self.name = " > ".join(runner.name for runner in self.runners)
        self.word_aligned = all(runner.segmenter.word_aligned for runner in self.runners)
        self.reads_raw_lines = self.runners[0].segmenter.reads_raw_lines
        self.is_built_in = all(runner.is_built_in for runner in self.runners)

    @property
    def _speller(self) -> Runner | None:
        return next((one for one in self.runners if one.described().has_spelling_rules), None)

    @property
    def reversible(self) -> bool:
        return all(runner.can_join() for runner in self.runners)

    @property
    def ignores_context(self) -> bool:
        return self.word_aligned and all(
            runner.described().ignores_context for runner in self.runners
        )

    def check(
        self,
        *,
        target: bool = False,
        aligned_for: str = "",
        in_lattice: bool = False,
        gold_follows: bool = False,
    ) -> None:
        """Refuse, before any work, what has no data to learn from or cannot serve this use."""
        for runner in self.runners:
            if not (gold_follows and "gold" in runner.learns_from):
                runner.check_ready(text_follows=True)
            if target:
                runner.keep_spelling()
        if target and not self.reversible:
            raise SegkitError(
                f"Segmenter {self.name!r} loses information, so its tokens cannot be joined into "
                "words again. Use it on the source side only."
            )
        if in_lattice and self.reads_raw_lines:
            raise SegkitError(
                f"{self.name!r} finds its own words, so it cannot share a lattice with others. "
                "Make it a system of its own, and combine the systems."
            )
        if in_lattice:
            aligned_for = "a lattice"
        if aligned_for and not self.word_aligned:
            raise SegkitError(
                f"The output of {self.name!r} cannot be matched to words, which {aligned_for} "
                "needs. Choose another segmenter."
            )

    def fit(
        self,
        lines: Sequence[str],
        gold: Sequence[Sequence[GoldWord]] = (),
        *,
        translation: Sequence[str] = (),
        seed: int = 0,
    ) -> Self:
        """Find the text's letters, and train each segmenter that can learn from what is given and
        is not a fitted folder."""
        if self.letters is None and not self.tokenized:
            self.letters = find_letters(lines)
        if (size := byte_size(lines)) > _MOST_TRAINING_BYTES:
            lines, translation = _sampled(lines, translation, _MOST_TRAINING_BYTES / size, seed)
        text: Words | None = None
        gold = _escaped_gold(gold)
        given = {"text", "gold"} if gold else {"text"}
        for position, runner in enumerate(self.runners):
            if runner.folder or given.isdisjoint(runner.learns_from):
                continue
            text = _escaped(self.words(lines)) if text is None else text
            seen = _bare(_through(self.runners[:position], text)) if position else text
            other_side = []
            if "translation" in runner.learns_from:
                other_side = plain_tokens(translation, None, self.tokenized, "")
            if figures := runner.fit(TrainingData(seen, gold, seed, other_side)):
                self.figures[runner.name] = figures
        return self

    @collecting_seldom()
    def words(self, lines: Iterable[str]) -> list[list[str]]:
        """The lines tokenized and normalized, in their own case."""
        if self.tokenized or self.reads_raw_lines:
            return [line.split() for line in lines]
        return list(map(tokenizer(self.lang, self.letters or "").words, lines))

    def usual_words(self, text: SegmentedText) -> Words:
        """Those of segkit's tokenizer, so that all segmenters are measured by the same words."""
        if self.tokenized or not self.reads_raw_lines:
            return text.words
        return list(map(tokenizer(self.lang).words, map(" ".join, text.words)))

    @collecting_seldom()
    def segment(self, sentences: Words, first_line: int = 1) -> Segmented:
        """Each word's tokens, in lists that are shared and must not be changed."""
        return _through(self.runners, _escaped(sentences), first_line)

    def folded(self, tokens: Iterable[str], *, target: bool = False) -> list[str]:
        """Tokens or words as the engine sees them. Only its target side has the further marks."""
        return list(map(self._target_token if target else self._source_token, tokens))

    def _engine_token(self, token: str, target: bool) -> str:
        if not (target or self.tokenized):
            token = token.strip(SPACING_MARKS)
        if self.name == "tok":  # It sets no marks, so a plus needs no stand-in.
            token = token.replace(OWN_PLUS, MARK)
        elif not target:
            token = soft(token)
        if self.tokenized:
            return token
        return (target_folding if target else source_folding)(self.lang)(token)

    def apply(self, lines: Iterable[str], first_line: int = 1) -> SegmentedText:
        words = self.words(lines)
        return SegmentedText(words, self.segment(words, first_line))

    @collecting_seldom()
    def apply_reversibly(self, lines: Iterable[str], first_line: int = 1) -> SegmentedText:
        """With the spacing marks and firm cuts that are needed to give the lines back."""
        if not (self.reversible and self.word_aligned):
            return self.apply(lines, first_line)
        split: list[tuple[list[str], list[bool] | None]]
        if self.tokenized or self.reads_raw_lines:
            split = [(line.split(), None) for line in lines]
        else:
            split = list(map(tokenizer(self.lang, self.letters or "").words_and_spaces, lines))
        words = [own for own, _ in split]
        segmented = _through(
            self.runners, _escaped(words), first_line, firm_cuts=bool(self._speller)
        )
        for line, (own, spaces) in enumerate(split):
            if spaces:
                segmented[line] = with_spacing_marks(
                    own, segmented[line], spaces, self.lang, self.join
                )
        return SegmentedText(words, segmented)

    def printed(self, text: SegmentedText) -> list[str]:
        """Each line's tokens, with a firm cut just where spelling rules would harm a plain one."""
        lines = [" ".join(chain.from_iterable(line)) for line in text.tokens]
        if not self._guard or not any(MARK in line for line in lines):
            return lines
        return list(map(self._guard.line, lines, text.words, text.tokens))

    @cached_property
    def _guard(self) -> CutGuard | None:
        """Against a chain's own spelling rules, or those that `desegment` has for the language."""
        if not (self.reversible and self.word_aligned):
            return None
        if self.reads_raw_lines:
            return None
        if self._speller:
            return CutGuard(self._spelled, is_chain=True) if len(self.runners) > 1 else None
        rules = self._registry.join_for(self.lang)
        return CutGuard(rules, is_chain=False) if rules else None

    @collecting_seldom()
    def engine_tokens(self, text: SegmentedText, *, target: bool = False) -> list[list[str]]:
        return [self.folded(chain.from_iterable(line), target=target) for line in text.tokens]

    def tokens(self, lines: Iterable[str], *, target: bool = False) -> list[list[str]]:
        """The engine's tokens for each line."""
        return self.engine_tokens(self.apply(lines), target=target)

    def join(self, tokens: Sequence[str]) -> list[str]:
        """The words of tokens without spacing marks, by the first segmenter with its own rules."""
        if self.name == "tok":
            return _unescaped(tokens)
        return join_tokens(tokens, self._spelled)

    def join_all(self, sentences: Words) -> list[list[str]] | None:
        """Each sentence's words, if the segmenter wants to join many sentences at once."""
        joined = self.runners[-1].join_all(sentences)
        return None if joined is None else list(map(_unescaped, joined))

    def _spelled(self, tokens: Sequence[str]) -> list[str]:
        words = (self._speller or self.runners[0]).join(tokens)
        return join_marked(words) if len(self.runners) > 1 else words

    def tags(self, sentences: Words) -> list[list[str]] | None:
        """The first segmenter's tag for each word, if it offers any."""
        with self.runners[0].blamed("to tag words"):
            return self.runners[0].ready().tags(_escaped(sentences))

    def analyze(self, sentences: Words) -> list[list[GoldWord]] | None:
        """With lemmas and tags, if it is a single segmenter that offers them."""
        if len(self.runners) > 1:
            return None
        with self.runners[0].blamed("to analyze words"):
            return self.runners[0].ready().analyze(_escaped(sentences))

    def fingerprint(self) -> str:
        """A hash of the segmenters' names, options, models and the files that options name."""
        runners = [
            [runner.name, runner.options() | runner.input_checksums()] for runner in self.runners
        ]
        return json_checksum([self.lang, self.tokenized, self.letters, runners], sort_keys=True)

    def traits(self) -> dict[str, object]:
        """What a translation model depends on, beside the tokens."""
        names = (
            "name",
            "lang",
            "tokenized",
            "letters",
            "word_aligned",
            "ignores_context",
            "is_built_in",
        )
        return {name: getattr(self, name) for name in names}

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write a folder that holds the models too, so that a new release cannot change them."""
        runners = [
            {"name": runner.name, "options": runner.options(), "source": runner.source_hash()}
            for runner in self.runners
        ]
        details = {"lang": self.lang, "tokenized": self.tokenized, "figures": self.figures}
        if self.letters:
            details["letters"] = self.letters
        with new_folder(folder, formats.SEGMENTER, **details, steps=runners) as draft:
            for number, runner in enumerate(self.runners, 1):
                (draft / str(number)).mkdir()
                with runner.blamed("to save its model"):
                    runner.ready().save(draft / str(number))

    @classmethod
    def load(
        cls,
        folder: str | os.PathLike[str],
        plugins: PluginFiles = None,
        *,
        options: Mapping[str, Any] | None = None,
        threads: int | None = None,
        root: str | os.PathLike[str] = ".",
    ) -> Self:
        """Open what `save` wrote. Plugin files and outside programs must be named again."""
        manifest = read_manifest(folder, formats.SEGMENTER)
        tokenized = bool(manifest.get("tokenized"))
        loaded = cls(
            Path(folder).absolute(),
            options=options,
            plugins=plugins,
            tokenized=tokenized,
            threads=threads,
            root=root,
        )
        loaded.figures = manifest.get("figures", {})
        return loaded


def join_tokens(tokens: Sequence[str], rules: Join) -> list[str]:
    return _unescaped(rules(close_firm_cuts(tokens)))


def _sampled(
    lines: Sequence[str], translation: Sequence[str], share: float, seed: int
) -> tuple[list[str], list[str]]:
    rows = sorted(random.Random(seed).sample(range(len(lines)), math.ceil(share * len(lines))))
    return [lines[row] for row in rows], [translation[row] for row in rows] if translation else []


def _escaped(sentences: Words) -> Words:
    return [
        [word.replace(MARK, OWN_PLUS) for word in words] if MARK in "".join(words) else words
        for words in sentences
    ]


def _escaped_gold(gold: Sequence[Sequence[GoldWord]]) -> list[list[GoldWord]]:
    def escaped(word: GoldWord) -> GoldWord:
        parts = (part._replace(form=part.form.replace(MARK, OWN_PLUS)) for part in word.parts)
        return GoldWord(word.form.replace(MARK, OWN_PLUS), tuple(parts))

    return [[escaped(word) if MARK in word.form else word for word in words] for words in gold]


def _unescaped(tokens: Iterable[str]) -> list[str]:
    listed = list(tokens)
    if OWN_PLUS not in "".join(listed):
        return listed
    return [token.replace(OWN_PLUS, MARK) for token in listed]


def _bare(segmented: Segmented) -> list[list[str]]:
    """Each sentence's tokens without their marks."""
    text_of = Memo(lambda token: token.strip(MARK) or token).__getitem__
    return [list(map(text_of, chain.from_iterable(sentence))) for sentence in segmented]


def _through(
    runners: Sequence[Runner], sentences: Words, first_line: int = 1, *, firm_cuts: bool = False
) -> Segmented:
    """With `firm_cuts`, a chain marks the cuts of segmenters without spelling rules as firm."""
    firmly = Memo(firm).__getitem__
    segmented: Segmented = []
    for position, runner in enumerate(runners):
        finer = runner.segment(_bare(segmented) if position else sentences, first_line)
        if firm_cuts and not runner.described().has_spelling_rules:
            finer = [[list(map(firmly, word)) for word in sentence] for sentence in finer]
        if position and runner.segmenter.word_aligned:
            finer = list(map(_refined, segmented, map(iter, finer)))
        segmented = finer
    return segmented


def _refined(sentence: list[list[str]], pieces: Iterator[list[str]]) -> list[list[str]]:
    """Each token replaced by its pieces, with its own marks around them."""
    refined = []
    for tokens in sentence:
        word: list[str] = []
        for token, own in zip(tokens, islice(pieces, len(tokens)), strict=True):
            before, _, after = token.partition(token.strip(MARK) or token)
            word += [before + own[0], *own[1:]]
            word[-1] += after
        refined.append(word)
    return refined
