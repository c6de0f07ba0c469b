"""What the toolkit offers with numba."""

# ruff: noqa: F401 (`__init__.pyi` takes these names from here)

from segkit_decoder.align.aligner import Aligner
from segkit_decoder.kernel import inline, kernel, step, widen
from segkit_decoder.lm.automaton import (
    advance,
    compile_model,
    score_sentences,
    score_tokens,
    start_state,
)
from segkit_decoder.lm.checks import is_automaton
from segkit_decoder.lm.estimate import estimate
from segkit_decoder.numbering import mix, number
