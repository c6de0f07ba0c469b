import random
from itertools import accumulate

import numpy as np
import pytest

from segkit_decoder.formats.fields import field_codes, field_values, split_fields


def as_array(text):
    return np.frombuffer(text, np.uint8)


@pytest.mark.parametrize("size", [0, 1, 2, 2000])
def test_fields_equal_those_of_split(size):
    text = bytes(random.Random(size).choices(b"ab\0\xff \t\r\n", k=size)) + b"\n"
    starts, offsets = split_fields(as_array(text))
    words = text.split()
    assert [text[start:].split()[0] for start in starts] == words
    lengths = (len(line.split()) for line in text.split(b"\n")[:-1])
    assert offsets.tolist() == list(accumulate(lengths, initial=0))

    runs = [(at, count) for count in (1, 2, 3) for at in range(len(words) - count + 1)]
    places, counts = np.array(runs, np.int64).reshape(-1, 2).T.copy()
    codes = field_codes(as_array(text), starts[places], counts).tolist()
    spelled = [tuple(words[at : at + count]) for at, count in runs]
    assert len(set(codes)) == len(set(spelled)) == len(set(zip(codes, spelled, strict=True)))


def values_of(words):
    text = as_array(" ".join(words).encode() + b"\n")
    return field_values(text, split_fields(text)[0])


def test_usual_numbers_equal_those_of_float():
    rng = random.Random(0)
    numbers = [rng.uniform(-1, 1) * 10 ** rng.randint(-30, 8) for _ in range(500)]
    words = [format(one, form) for one in numbers for form in (".6f", ".7g", "+.3E", ".0f")]
    words += ["0", "-0", "5.", ".5", "007"]
    assert values_of(words) == pytest.approx(list(map(float, words)), rel=1e-15, abs=0)


def test_anything_else_is_not_a_number_or_what_float_makes_of_it():
    rng = random.Random(1)
    words = ["".join(rng.choices("0123456789.-+ex", k=rng.randint(1, 7))) for _ in range(5000)]
    values = values_of(words)
    read = [word for word, value in zip(words, values, strict=True) if not np.isnan(value)]
    assert len(read) > 1000
    assert values[~np.isnan(values)] == pytest.approx(list(map(float, read)), rel=1e-14, abs=0)
    assert np.isnan(values_of(["-", ".", "1e", "inf", "1,5", "1" * 30, "1e" + "9" * 30])).all()
