"""What the toolkit offers without numba."""

# ruff: noqa: F401 (`__init__.pyi` takes these names from here)

from segkit.text.vocabulary import Vocabulary
from segkit_decoder.sentences import (
    END,
    UNKNOWN,
    Flags,
    Floats,
    Ints,
    Longs,
    Sentences,
    best_in_groups,
    cut_rows,
    offsets_of,
    places_in_groups,
    ranges,
    spread,
)
