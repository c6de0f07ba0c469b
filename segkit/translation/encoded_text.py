"""A training text as integer arrays, which take a tenth of the memory of its strings."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from segkit.corpus.overlap import sentence_hashes
from segkit.segmentation.batches import map_batches
from segkit.segmentation.pipeline import Preprocessor
from segkit.segmentation.sample import Sample, draw_sample
from segkit.segmentation.segmented_text import SegmentedText
from segkit.text.garbage import collecting_seldom
from segkit.text.masking import mask_digits
from segkit.text.scripts import has_unspaced
from segkit.text.vocabulary import Vocabulary
from segkit_decoder.resources import Resources
from segkit_decoder.sentences import Sentences, concatenate, offsets_of

_LONGEST_UNSPACED_WORD = 6


class Numbered(NamedTuple):
    """Sentences with the vocabulary that spells them."""

    sentences: Sentences
    vocabulary: Vocabulary

    def added_to(self, vocabulary: Vocabulary) -> Sentences:
        """The sentences in the ids of another vocabulary, which gets their tokens."""
        ids = vocabulary.merge(self.vocabulary)
        return self.sentences._replace(tokens=ids[self.sentences.tokens])


class EncodedText(NamedTuple):
    tokens: Numbered
    """As the engine sees them."""
    words: Numbered
    """In their own case. A clause of an unspaced script is no word, and stands as UNKNOWN."""
    has_cuts: bool
    """Whether any word is in several tokens."""
    hashes: NDArray[np.uint64]
    """Of its sentences."""
    sample: Sample

    @property
    def size(self) -> int:
        """In tokens."""
        return len(self.tokens.sentences.tokens)


@dataclass(frozen=True)
class Encoder:
    """How the text of one side becomes arrays."""

    is_target: bool
    masks_digits: bool

    def of_lines(
        self, lines: Sequence[str], preprocessor: Preprocessor, resources: Resources
    ) -> EncodedText:
        return _joined(map_batches(self._of_batch, preprocessor, lines, resources))

    def of_segmented(
        self, batches: Iterable[SegmentedText], preprocessor: Preprocessor
    ) -> EncodedText:
        return _joined(map(partial(self._encoded, preprocessor), batches))

    def _of_batch(
        self, preprocessor: Preprocessor, lines: Sequence[str], first_line: int
    ) -> EncodedText:
        segment = preprocessor.apply_reversibly if self.is_target else preprocessor.apply
        return self._encoded(preprocessor, segment(lines, first_line))

    @collecting_seldom()
    def _encoded(self, preprocessor: Preprocessor, text: SegmentedText) -> EncodedText:
        written, token_types = _by_type([list(chain.from_iterable(line)) for line in text.tokens])
        folded = preprocessor.folded(token_types, target=self.is_target)
        tokens = Vocabulary()
        ids = tokens.encode(
            [mask_digits(folded) if self.masks_digits else folded], grow=True
        ).tokens
        usual, word_types = _by_type(
            preprocessor.usual_words(text) if self.is_target else text.words
        )
        words = Vocabulary(word for word in word_types if not _is_clause(word))
        word_ids = words.encode([word_types]).tokens
        return EncodedText(
            Numbered(written._replace(tokens=ids[written.tokens]), tokens),
            Numbered(usual._replace(tokens=word_ids[usual.tokens]), words),
            len(written.tokens) > sum(map(len, text.tokens)),
            np.array(sentence_hashes(filter(None, text.words)), np.uint64),
            draw_sample(text, preprocessor),
        )


def _by_type(rows: Sequence[Sequence[str]]) -> tuple[Sentences, list[str]]:
    """The rows as indices into a list of their different strings."""
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    offsets = offsets_of(list(map(len, rows)))
    indices = np.fromiter(
        map(numbers.__getitem__, chain.from_iterable(rows)), np.int32, offsets[-1]
    )
    return Sentences(indices, offsets), list(numbers)


def _is_clause(word: str) -> bool:
    """Such a one seldom comes again, and has no capital to remember."""
    return len(word) > _LONGEST_UNSPACED_WORD and has_unspaced(word) and word == word.lower()


def _joined(batches: Iterable[EncodedText]) -> EncodedText:
    """The first batch gives the sample."""
    tokens, words = Vocabulary(), Vocabulary()
    token_parts, word_parts, hashes, has_cuts, sample = [], [], [], False, Sample()
    for batch in batches:
        token_parts.append(batch.tokens.added_to(tokens))
        word_parts.append(batch.words.added_to(words))
        hashes.append(batch.hashes)
        has_cuts, sample = has_cuts or batch.has_cuts, sample or batch.sample
    return EncodedText(
        Numbered(concatenate(token_parts), tokens),
        Numbered(concatenate(word_parts), words),
        has_cuts,
        np.concatenate(hashes),
        sample,
    )
