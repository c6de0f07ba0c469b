"""The features of joined words, against a model that is estimated on the words themselves."""

import numpy as np
import pytest

from segkit_decoder.lm.automaton import compile_model, score_tokens
from segkit_decoder.lm.estimate import estimate
from segkit_decoder.pieces import Attachment
from segkit_decoder.search.joined import joined_features, learn_joined_words
from segkit_decoder.sentences import RESERVED, UNKNOWN, from_rows

ATTACHMENTS = np.array([0, 0, 0, 0, 0, 0, 1, 1, 2, 3], np.uint8)


def words_of(pieces):
    words = []
    for piece in pieces:
        is_wanted = words and ATTACHMENTS[words[-1][-1]] & Attachment.RIGHT
        if is_wanted or (words and ATTACHMENTS[piece] & Attachment.LEFT):
            words[-1] += (piece,)
        else:
            words.append((piece,))
    return words


@pytest.mark.parametrize("seed", range(5))
def test_reading_piece_by_piece_gives_the_scores_of_the_words(seed):
    random = np.random.default_rng(seed)
    rows = [random.integers(3, 10, random.integers(0, 9)).tolist() for _ in range(90)]
    known, new = rows[:60], rows[50:]
    distinct = dict.fromkeys(word for row in known for word in words_of(row))
    ids = {word: number for number, word in enumerate(distinct, RESERVED)}

    def numbered(text):
        return from_rows([[ids.get(word, UNKNOWN) for word in words_of(row)] for row in text])

    automaton = compile_model(estimate(numbered(known), 3))
    model = learn_joined_words(from_rows(known), ATTACHMENTS, 3)
    for row, found in zip(new, joined_features(model, from_rows(new), are_whole=True), strict=True):
        words = numbered([row])
        wanted = (
            score_tokens(automaton, words).sum(),
            -sum(words.tokens == UNKNOWN),
            -words.lengths[0],
        )
        assert found == pytest.approx(wanted, abs=1e-3)
