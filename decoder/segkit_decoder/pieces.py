"""Tokens that are pieces of words, and the words that they join into."""

from enum import IntEnum

import numpy as np

from segkit_decoder.sentences import Bytes, Longs, Sentences


class Attachment(IntEnum):
    """Flags for the sides on which a token joins its neighbour."""

    LEFT, RIGHT = 1, 2


def group_pieces(text: Sentences, attachments: Bytes) -> tuple[Sentences, Longs]:
    """A row of pieces for each word, and where each sentence's words start among those rows.

    A token beyond `attachments` stands alone.
    """
    own = np.append(attachments, np.uint8(0)).take(text.tokens, mode="clip")
    starts_word = np.ones(len(own) + 1, bool)
    starts_word[1:-1] = (own[:-1] & Attachment.RIGHT == 0) & (own[1:] & Attachment.LEFT == 0)
    starts_word[text.offsets] = True
    edges = np.flatnonzero(starts_word)
    return Sentences(text.tokens, edges), np.searchsorted(edges, text.offsets)
