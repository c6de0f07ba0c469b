"""Language codes, from an option or from a file's ending."""

import re
from pathlib import Path

from segkit.errors import SegkitError
from segkit.text.paths import COMPRESSION, is_path

_CODE = re.compile(r"([a-z]{2,3})(?:[-_][a-z0-9]+)*")
_ENDING = re.compile(rf"\.([a-z]{{2}})(?:[-_][a-z]{{2,4}})?(?:\.(?:\d+|txt|{COMPRESSION}))*$")
_FILE_TYPES = frozenset({"gz", "xz", "in", "md", "lc", "tc"})
_THREE_LETTERS = {"ara": "ar", "eng": "en", "hrv": "hr", "spa": "es", "zho": "zh", "cmn": "zh"}


def language_of(path: object, given: str | None = None) -> str | None:
    """The `given` code without its region, or else that of a name such as `test.en.1.gz`."""
    if given:
        code = _CODE.fullmatch(given.lower())
        if not code:
            raise SegkitError(f"{given!r} is not a language code. Use one such as ar, en or hr.")
        return _THREE_LETTERS.get(code[1], code[1])
    if not is_path(path):
        return None
    ending = _ENDING.search(Path(path).name.lower())
    return ending[1] if ending and ending[1] not in _FILE_TYPES else None
