"""The way from lines to the engine's tokens and back, through one segmenter or a chain."""

import hashlib
import json
import os
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any, Self

from segkit.errors import SegkitError
from segkit.segmentation.contract import GoldWord, Segmenter, TrainingData
from segkit.segmentation.marks import MARK, OWN_PLUS, split_marks
from segkit.segmentation.registry import PluginFiles, by_name, load_registry
from segkit.segmentation.spec import FORMAT, KIND, Spec, build_steps
from segkit.segmentation.step import Segmented, Setting, Step, Words
from segkit.storage import new_folder, read_manifest
from segkit.text.garbage import uncollected
from segkit.text.language import language_of
from segkit.text.memo import Memo
from segkit.text.normalize import fold, fold_case
from segkit.text.tokenize import tokenize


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
        setting = Setting(language_of(None, lang), threads, Path(root))
        spec, plugins = by_name(segmenter, plugins)
        self.steps = build_steps(load_registry(plugins), spec, options or {}, setting)
        self.lang = self.steps[0].segmenter.lang
        self.name = " > ".join(step.name for step in self.steps)
        self.reversible = all(step.segmenter.reversible for step in self.steps)
        self.word_aligned = all(step.segmenter.word_aligned for step in self.steps)

    def check(
        self, *, target: bool = False, aligned_for: str = "", gold_follows: bool = False
    ) -> None:
        """Refuse, before any work, what has no data to learn from or cannot serve this use."""
        for step in self.steps:
            if not (gold_follows and "gold" in step.learns_from):
                step.check_ready(text_follows=True)
        if target and not self.reversible:
            raise SegkitError(
                f"Segmenter {self.name!r} loses information, so its tokens cannot be joined into "
                "words again. Use it on the source side only."
            )
        if aligned_for and not self.word_aligned:
            raise SegkitError(
                f"The output of {self.name!r} cannot be matched to words, which {aligned_for} "
                "needs. Choose another segmenter."
            )

    def fit(
        self, lines: Iterable[str], gold: Sequence[Sequence[GoldWord]] = (), *, seed: int = 0
    ) -> Self:
        """Train each segmenter that can learn from what is given and is not a fitted folder."""
        text: Words | None = None
        for position, step in enumerate(self.steps):
            if step.folder or not {"text", *["gold"] * bool(gold)} & set(step.learns_from):
                continue
            text = _escaped(self.words(lines)) if text is None else text
            seen = _bare(_through(self.steps[:position], text)) if position else text
            if figures := step.fit(TrainingData(seen, gold, seed)):
                self.figures[step.name] = figures
        return self

    @uncollected()
    def words(self, lines: Iterable[str]) -> list[list[str]]:
        """The lines tokenized and normalized, in their own case."""
        if self.tokenized:
            return [line.split() for line in lines]
        return [tokenize(line, self.lang) for line in lines]

    @uncollected()
    def segment(self, sentences: Words, first_line: int = 1) -> Segmented:
        """Each word's tokens, in lists that are shared and must not be changed."""
        return _through(self.steps, _escaped(sentences), first_line)

    def folded(self, tokens: Iterable[str], *, target: bool = False) -> list[str]:
        """Tokens from `segment`, or words, as the engine sees them on its source or target side."""
        if self.name == "tok":  # It sets no marks, so a plus needs no stand-in.
            tokens = _unescaped(tokens)
        return list(tokens if self.tokenized else map(fold_case if target else fold, tokens))

    @uncollected()
    def tokens(
        self, lines: Iterable[str], first_line: int = 1, *, target: bool = False
    ) -> list[list[str]]:
        """The engine's tokens for each line."""
        segmented = self.segment(self.words(lines), first_line)
        return [self.folded(chain.from_iterable(sentence), target=target) for sentence in segmented]

    def join(self, tokens: Sequence[str]) -> list[str]:
        """The words of one sentence's tokens, by the first segmenter with rules of its own."""
        own_rules = (step for step in self.steps if type(step.segmenter).join is not Segmenter.join)
        step = next(own_rules, self.steps[0])
        with step.blamed("to join tokens"):
            return _unescaped(step.segmenter.join(tokens))

    def tags(self, sentences: Words) -> list[list[str]] | None:
        """The first segmenter's tag for each word, if it offers any."""
        with self.steps[0].blamed("to tag words"):
            return self.steps[0].ready().tags(_escaped(sentences))

    def fingerprint(self) -> str:
        """A hash of all that decides the tokens, except the text given to `fit`.

        Edits to a class in a notebook cannot be seen, so its fingerprint is new each time.
        """
        if not all(step.has_source_file() for step in self.steps):
            return uuid.uuid4().hex
        parts: list[object] = [self.lang, self.tokenized]
        for step in self.steps:
            parts.append([step.name, step.options() | step.input_hashes(), step.source_hash()])
        return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:20]

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write a folder that holds the models too, so that a new release cannot change them."""
        steps = [
            {"name": step.name, "options": step.options(), "source": step.source_hash()}
            for step in self.steps
        ]
        details = {"lang": self.lang, "tokenized": self.tokenized, "figures": self.figures}
        with new_folder(folder, KIND, FORMAT, **details, steps=steps) as draft:
            for number, step in enumerate(self.steps, 1):
                (draft / str(number)).mkdir()
                with step.blamed("to save its model"):
                    step.ready().save(draft / str(number))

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
        manifest = read_manifest(folder, KIND, FORMAT)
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


def _escaped(sentences: Words) -> Words:
    return [
        [word.replace(MARK, OWN_PLUS) for word in words] if MARK in "".join(words) else words
        for words in sentences
    ]


def _unescaped(tokens: Iterable[str]) -> list[str]:
    listed = list(tokens)
    if OWN_PLUS not in "".join(listed):
        return listed
    return [token.replace(OWN_PLUS, MARK) for token in listed]


def _bare(segmented: Segmented) -> list[list[str]]:
    """Each sentence's tokens without their marks."""
    text_of = Memo(lambda token: split_marks(token)[1]).__getitem__
    return [list(map(text_of, chain.from_iterable(sentence))) for sentence in segmented]


def _through(steps: Sequence[Step], sentences: Words, first_line: int = 1) -> Segmented:
    segmented = steps[0].segment(sentences, first_line)
    for step in steps[1:]:
        finer = step.segment(_bare(segmented), first_line)
        if step.segmenter.word_aligned:
            finer = list(map(_refined, segmented, map(iter, finer)))
        segmented = finer
    return segmented


def _refined(sentence: list[list[str]], pieces: Iterator[list[str]]) -> list[list[str]]:
    """Each token replaced by its pieces, with its own marks around them."""
    refined = []
    for tokens in sentence:
        word: list[str] = []
        for token, own in zip(tokens, islice(pieces, len(tokens)), strict=True):
            before, _, after = split_marks(token)
            word += [before + own[0], *own[1:]]
            word[-1] += after
        refined.append(word)
    return refined
