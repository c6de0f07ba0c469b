import random
from itertools import chain

from segkit_decoder.sentences import chunks_of, offsets_of


def test_chunks_hold_every_row_once_and_stay_near_their_size():
    rng = random.Random(0)
    for _ in range(200):
        lengths = [rng.randint(0, 6) for _ in range(rng.randint(0, 12))]
        chunks = chunks_of(offsets_of(lengths).astype(int), 5)
        assert list(chain(*chunks)) == list(range(len(lengths)))
        assert all(chunk and sum(lengths[row] for row in chunk) < 5 + 6 for chunk in chunks)
