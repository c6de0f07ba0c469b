"""For plugins that need speed: segkit's kernel decorators and its n-gram model.

Importing this module imports numba, so a plugin should do it only when its segmenter is used.
"""

from segkit.text.vocabulary import Vocabulary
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
from segkit_decoder.numbering import mix
from segkit_decoder.sentences import END, UNKNOWN, Sentences

__all__ = [
    "END",
    "UNKNOWN",
    "Sentences",
    "Vocabulary",
    "advance",
    "compile_model",
    "estimate",
    "inline",
    "is_automaton",
    "kernel",
    "mix",
    "score_sentences",
    "score_tokens",
    "start_state",
    "step",
    "widen",
]
