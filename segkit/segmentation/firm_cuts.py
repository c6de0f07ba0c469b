"""A firm cut has two plus signs. It is closed before any spelling rule sees the tokens.

So a subword that happens to look like a clitic does not change the letters before it.
"""

import re
from collections.abc import Sequence

from segkit.segmentation.marks import MARK, Join, join_marked, split_marks
from segkit.text.memo import Memo
from segkit.text.protected import OWN_PLUS, SPACING_MARKS

_FIRM_MARK = 2 * MARK
_FIRM_CUT = re.compile(r"\+* \+\+|\+\+ \+*|^\+\+|\+\+$")


def firm(token: str) -> str:
    before, text, after = split_marks(token)
    return 2 * before + text + 2 * after


def soft(token: str) -> str:
    """The reverse of `firm`."""
    return token.replace(_FIRM_MARK, MARK)


def close_firm_cuts(tokens: Sequence[str]) -> Sequence[str]:
    if _FIRM_MARK not in " ".join(tokens):
        return tokens
    return _FIRM_CUT.sub("", " ".join(tokens)).split()


class CutGuard:
    """Prints a word with firm cuts only if `rules` would spell it wrongly without them.

    A chain's tokens have their firm cuts already. Those of one segmenter have none yet.
    """

    def __init__(self, rules: Join, *, is_chain: bool) -> None:
        self._rules, self._is_chain = rules, is_chain
        self._is_harmed = Memo(self._test).__getitem__

    def line(self, line: str, words: Sequence[str], tokens: Sequence[Sequence[str]]) -> str:
        if not any(map(self._is_harmed, map(" ".join, tokens))):
            return soft(line)
        return " ".join(map(self._word, words, tokens))

    def _word(self, word: str, tokens: Sequence[str]) -> str:
        printed = " ".join(tokens)
        if not self._is_harmed(printed):
            return soft(printed)
        if self._is_chain or join_marked(_plain(printed)) != [word.replace(MARK, OWN_PLUS)]:
            return printed
        return " ".join(map(firm, tokens))

    def _test(self, printed: str) -> bool:
        if " " not in printed or (self._is_chain and _FIRM_MARK not in printed):
            return False
        tokens = _plain(printed)
        wanted = self._rules(close_firm_cuts(tokens)) if self._is_chain else join_marked(tokens)
        return self._rules(_plain(soft(printed))) != wanted


def _plain(printed: str) -> list[str]:
    return [token.strip(SPACING_MARKS) for token in printed.split()]
