import numpy as np

from segkit_decoder.numbering import Numbering, mix, number, scramble


def test_numbers_equal_those_of_a_dictionary_across_calls():
    random, numbering, slow = np.random.default_rng(0), Numbering(), {}
    for size in (0, 1, 50, 3000):
        keys = random.integers(-400, 400, size) << 40
        known = len(slow)
        numbers, firsts = numbering.add(keys)
        assert numbers.tolist() == [slow.setdefault(key, len(slow)) for key in keys.tolist()]
        assert keys[firsts].tolist() == list(slow)[known:]


def test_hash_codes_of_small_sequences_do_not_collide():
    left, right = np.divmod(np.arange(1_000_000), 1000)
    for codes in (mix.py_func(left, right), mix.py_func(scramble(left), scramble(right))):
        assert len(number(codes)[1]) == len(codes)
