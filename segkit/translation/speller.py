"""A model's target side: from the engine's tokens to text."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Self

from segkit.segmentation.marks import MARK, Join, split_marks
from segkit.segmentation.pipeline import Preprocessor
from segkit.segmentation.spacing_marks import join_spaced
from segkit.text.casing import Copies, Truecaser
from segkit.text.normalize import fold
from segkit.text.protected import OWN_PLUS
from segkit.text.spacing import detokenize
from segkit.text.tokenize import tokenizer
from segkit.text.vocabulary import Vocabulary
from segkit.translation.names import with_spellings


@dataclass(frozen=True)
class Speller:
    """Turns the engine's target tokens into text."""

    preprocessor: Preprocessor
    vocabulary: Vocabulary
    truecaser: Truecaser | None
    """None where tokens are taken as they are."""

    def finish_all(
        self,
        sentences: Sequence[Sequence[str]],
        sources: Sequence[Copies],
        names: Sequence[Sequence[Sequence[str]]],
    ) -> list[str]:
        join: Join = self.preprocessor.join
        if (joined := self.preprocessor.join_all(sentences)) is not None:
            sentences, join = joined, list
        return list(map(partial(self._finish, join), sentences, sources, names))

    def _finish(
        self, join: Join, tokens: Sequence[str], source: Copies, names: Sequence[Sequence[str]]
    ) -> str:
        if self.truecaser is None:
            return " ".join(join(tokens))
        if MARK in "".join(tokens):
            tokens = self._without_source_marks(tokens, source)
        lang = self.preprocessor.lang
        words, exceptions = join_spaced(tokens, join)
        if self.preprocessor.reads_raw_lines:  # Its words have their punctuation on them.
            words, spaces = tokenizer(lang).words_and_spaces(" ".join(words))
            exceptions = dict(islice(enumerate(spaces or ()), 1, None))
        words = self.truecaser.apply(words, lang, source)
        return detokenize(with_spellings(words, names) if names else words, lang, exceptions)

    def _without_source_marks(self, tokens: Sequence[str], source: Copies) -> list[str]:
        """Untranslated pieces lose their marks, and those of one source word are joined again."""
        words, mended = {fold(word, source.lang) for word in source.words}, list[str]()
        is_open = False
        for token in tokens:
            if token in self.vocabulary.ids or token in words:
                mended.append(
                    token if token in self.vocabulary.ids else token.replace(MARK, OWN_PLUS)
                )
                is_open = False
                continue
            before, bare, after = split_marks(token)
            joined = mended[-1] + bare if mended and (before or is_open) else None
            if joined and any(joined in word for word in words):
                mended[-1] = joined
            else:
                mended.append(bare)
            is_open = bool(after)
        return mended

    def save(self, folder: Path) -> None:
        """All but the preprocessor."""
        self.vocabulary.save(folder / "target-words.json")
        if self.truecaser:
            self.truecaser.save(folder / "casing.json")

    @classmethod
    def load(cls, folder: Path, preprocessor: Preprocessor) -> Self:
        truecaser = None if preprocessor.tokenized else Truecaser.load(folder / "casing.json")
        return cls(preprocessor, Vocabulary.load(folder / "target-words.json"), truecaser)
