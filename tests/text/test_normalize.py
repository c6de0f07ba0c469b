import random

from segkit.text.normalize import normalize
from segkit.text.reader import clean_line


def test_the_quick_way_for_plain_words_changes_no_result():
    """A soft hyphen sends a word the long way, and is dropped there."""
    for word in (f"a{chr(point)}" for point in [*range(0xA100), *range(0xFF00, 0xFFF0)]):
        assert normalize(word) == normalize(f"\xad{word}")


def test_a_cleaned_line_has_single_inner_spaces_only():
    rng = random.Random(0)
    for _ in range(2000):
        line = "".join(rng.choices("ab  \t\xa0\u2003\u3000\r", [9, 9, 5, 5, 1, 1, 1, 1, 1], k=6))
        assert clean_line(line) == " ".join(line.split())


def test_a_terminals_colours_are_no_text():
    assert clean_line("un\x1b[01;31m\x1b[Kdo\x1b[m\x1b[Kne [0m") == "undone [0m"
