"""The words that a target side's tokens join into."""

from collections.abc import Sequence

import numpy as np

from segkit.segmentation.marks import split_marks
from segkit.segmentation.pipeline import Preprocessor
from segkit.segmentation.spacing_marks import plainly_marked
from segkit.text.protected import SPACING_MARKS
from segkit.text.vocabulary import Vocabulary
from segkit_decoder.numbering import number, row_codes
from segkit_decoder.pieces import Attachment, group_pieces
from segkit_decoder.sentences import Bytes, Sentences, respell


def attachments_of(tokens: Sequence[str], preprocessor: Preprocessor) -> Bytes:
    """All are 0 where the segmenter sets no marks."""
    if preprocessor.name == "tok" or not preprocessor.word_aligned:
        return np.zeros(len(tokens), np.uint8)
    marks = map(split_marks, map(plainly_marked, tokens))
    return np.array(
        [
            (Attachment.LEFT if before else 0) | (Attachment.RIGHT if after else 0)
            for before, _, after in marks
        ],
        np.uint8,
    )


class WordJoiner:
    """Turns numbered tokens into numbered words, for a metric that is to judge the words."""

    def __init__(self, tokens: Vocabulary, attachments: Bytes, preprocessor: Preprocessor) -> None:
        self._tokens, self._attachments, self._join = tokens, attachments, preprocessor.join
        self.words = Vocabulary()
        self._joined: dict[int, list[str]] = {}

    def __call__(self, text: Sentences) -> Sentences:
        groups, offsets = group_pieces(text, self._attachments)
        keys = row_codes(groups)
        numbers, firsts = number(keys)
        distinct = keys[firsts].tolist()
        new = [
            row
            for row, key in zip(firsts.tolist(), distinct, strict=True)
            if key not in self._joined
        ]
        for key, tokens in zip(
            keys[new].tolist(),
            self._tokens.decode(groups.select(np.array(new, np.int64))),
            strict=True,
        ):
            bare = [token.strip(SPACING_MARKS) or token for token in tokens]
            self._joined[key] = self._join(bare) if len(bare) > 1 else [split_marks(bare[0])[1]]
        spellings = self.words.encode(list(map(self._joined.__getitem__, distinct)), grow=True)
        return respell(Sentences(numbers, offsets), spellings)
