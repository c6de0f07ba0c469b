"""Tokens that are no words: links, addresses, @names, paths, tags, placeholders and emoji.

No segmenter cuts them, their case is never folded, and a translation copies them.
"""

import re

import regex

from segkit.text.scripts import UNSPACED_SCRIPTS

JOINER, SPACER = "￭", "␣"
"""The spacing marks: at a token's edge, they say that there is no space, or that there is one."""
SPACING_MARKS = JOINER + SPACER
OWN_PLUS = "\ufe62"
"""Stands for a plus of the user's own text among tokens. As one character, no split breaks it."""

_ESCAPES = {JOINER: "␛j", SPACER: "␛s", OWN_PLUS: "␛p", "␛": "␛e"}
"""How tokens spell the characters that segkit uses as marks, where the text itself has them."""
_UNESCAPES = {escape: own for own, escape in _ESCAPES.items()} | {SPACER: " "}

# A link may have any letters, but not those that a following word would join it with.
_IN_LINK = (
    rf"""[^\s<>"'()\[\]{{}}\p{{Pi}}\p{{Pf}}،؛\u3000-\u303f！-｠\p{{Hangul}}{UNSPACED_SCRIPTS}]"""
)
_LINK_PART = rf"(?:{_IN_LINK}|\({_IN_LINK}*\))"
_LINK_END = r"(?<![\p{Terminal_Punctuation}…])"
_HOST = r"[a-zA-Z0-9][a-zA-Z0-9-]{0,62}(?:\.[a-zA-Z0-9-]{1,63}){0,8}"
_NAME = r"[a-zA-Z0-9_.~-]"
_MAILBOX = rf"[a-zA-Z0-9_][a-zA-Z0-9_.%+{OWN_PLUS}-]{{0,63}}"
_CONVERSION = r"[-#0]?\d{0,2}(?:\.\d+)?(?:l{1,2}|z)?[sSdiufgxXc@]"
_VALUE = r"""(?:"[^"<>]{0,500}"|'[^'<>]{0,500}'|[^\s␣"'<>]{1,500})"""
_TAG = rf"</?[a-zA-Z][\w:.-]{{0,50}}(?:[ ␣][\w:-]{{1,50}}={_VALUE}){{0,20}}[ ␣]?/?>"
_FIELD = r"\{\{[ ␣]?[\w.]{1,50}[ ␣]?\}\}"
_PICTURE = (
    r"[\p{Extended_Pictographic}--\p{P}][\ufe0e\ufe0f\p{Emoji_Modifier}\U000e0020-\U000e007f]*"
)
_KINDS = {
    "link": rf"(?:[a-zA-Z]{{2,10}}://|www\.|mailto:){_LINK_PART}+{_LINK_END}",
    "address": rf"(?<!{_NAME}){_MAILBOX}@{_HOST}\.[a-zA-Z]{{2,}}",
    "site with a path": rf"(?<!{_NAME}){_HOST}\.[a-z]{{2,6}}/{_LINK_PART}*{_LINK_END}",
    "site": rf"(?<!{_NAME}){_HOST}\.(?:com|org|net|edu|gov)(?![a-zA-Z0-9]|\.[a-z])",
    "path": rf"(?<![\w/<.~)\]-])(?:\.{{1,2}}|~)?(?:/{_NAME}+)+/?{_LINK_END}(?![\w/])",
    "file": rf"(?<![\w/.-])(?:{_NAME}+/){{1,20}}{_NAME}+\.[a-z]{{1,4}}(?!\w)",
    "user": rf"(?<![a-zA-Z0-9])@[\w--[\p{{Hangul}}{UNSPACED_SCRIPTS}]]+",
    "tag": _TAG,
    "printf": rf"(?<!\d)%(?:\d+\$|\(\w+\))?{_CONVERSION}(?![a-zA-Z])",
    "field": rf"{_FIELD}|\$?\{{[\w.:!]{{0,50}}\}}",
    "emoji": rf"{_PICTURE}(?:\u200d{_PICTURE})*|\p{{Regional_Indicator}}{{2}}|[#*0-9]\ufe0f?\u20e3",
    "escape": "␛[jspe]",
}
PROTECTED = regex.compile(f"(?V1)({'|'.join(_KINDS.values())})")
MAY_BE_PROTECTED = re.compile(
    r"[/@<%{©®\u2100-\u2bff\u20e3\u3297\u3299\U0001f000-\U0001faff]|[.:]\w"
)
"""Finds something in each protected token, and is much quicker than `PROTECTED`."""
NEEDS_ESCAPING = re.compile(f"[<{{{''.join(_ESCAPES)}]")
_WITH_SPACES = regex.compile(f"{_TAG}|{_FIELD}")
_ESCAPED = re.compile("|".join(_UNESCAPES))


def is_protected(token: str) -> bool:
    if token.isalnum() or not MAY_BE_PROTECTED.search(token):
        return False
    return bool(PROTECTED.fullmatch(token.strip(SPACING_MARKS)))


def is_tag(token: str) -> bool:
    return token[0] == "<" and is_protected(token)


def escape(line: str) -> str:
    """The line without segkit's own marks, and with SPACER for each space inside a tag."""
    line = line.translate(str.maketrans(_ESCAPES))
    return _WITH_SPACES.sub(lambda tag: tag[0].replace(" ", SPACER), line)


def unescape(text: str) -> str:
    if SPACER not in text and "␛" not in text:
        return text
    return _ESCAPED.sub(lambda found: _UNESCAPES[found[0]], text)
