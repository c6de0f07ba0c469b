import random
from itertools import accumulate

import pytest

from segkit_decoder.fields import split_fields


@pytest.mark.parametrize("size", [0, 1, 2, 2000])
def test_fields_equal_those_of_split(size):
    text = bytes(random.Random(size).choices(b"ab\0\xff \t\n", k=size)) + b"\n"
    codes, starts, ends, line_ends = (column.tolist() for column in split_fields(text))
    words = [text[start:end] for start, end in zip(starts, ends, strict=True)]
    assert words == text.split()
    assert line_ends == list(accumulate(len(line.split()) for line in text.splitlines()))
    assert len(set(codes)) == len(set(words)) == len(set(zip(codes, words, strict=True)))
