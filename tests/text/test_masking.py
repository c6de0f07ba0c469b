import pytest

from segkit.text.masking import mask_digits, restore_digits


def test_each_digit_is_masked():
    assert mask_digits(["članak", "125.e", "٣"]) == ["članak", "@@@.e", "@"]


@pytest.mark.parametrize(
    ("output", "source", "origins", "expected"),
    [
        ("@@ of @@@@", "1999 12", None, "12 of 1999"),
        ("@ and @", "1 i 2", None, "1 and 2"),
        ("@ and @", "1 i 2", [2, 1, 0], "2 and 1"),
        ("@,@@@.@", "1.234,5", None, "1,234.5"),
        ("a@b.c has @", "7 a@b.c", None, "a@b.c has 7"),
        ("@@ men", "deset ljudi", None, "men"),
    ],
)
def test_digits_come_back(output, source, origins, expected):
    assert restore_digits(output.split(), source.split(), origins) == expected.split()
