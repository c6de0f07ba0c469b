"""Systems' names as HTML, so that long names and long lists of them stay readable."""

import re
from functools import partial

from markupsafe import Markup, escape

from segkit.evaluation.comparison import Comparison
from segkit.evaluation.verdict import verdict

_LONGEST_UNBROKEN = 10
# After a sign that joins the parts of a name, and before a number.
_BREAK = re.compile(r"(?<=[@=,+_])|(?<=[^\d.])(?=\d)")

# In the verdict, each name is first replaced by its number between two control characters.
_START, _END = "\2", "\3"
_NAME = re.compile(rf"{_START}(\d+){_END}")
# A name in a list, with its gain if it has one. The last two names of a list have no comma.
_ENTRY = rf"{_START}\d+{_END}(?: \([-+\d.]+\))?, "
_LONG_LIST = re.compile(rf"(?P<shown>(?:{_ENTRY}){{3}})(?P<folded>(?:{_ENTRY}){{3,}})")
# Semicolons part the groups of systems that are not told apart.
_GROUP = f"[^;]*{_END}; "
_MANY_GROUPS = re.compile(f"^(?P<shown>(?:{_GROUP}){{2}})(?P<folded>(?:{_GROUP}){{2,}})")


def breakable(name: str) -> Markup:
    """Say where a line may end in a long name, or a narrow column shows size=1000 as size=100."""
    if len(name) <= _LONGEST_UNBROKEN:
        return escape(name)
    return Markup("<wbr>").join(filter(None, _BREAK.split(name)))


def marked_verdict(comparison: Comparison) -> list[Markup]:
    """The verdict with bold names, since systems are called things like "all"."""
    names = list(comparison.systems)
    placeholders = {name: f"{_START}{number}{_END}" for number, name in enumerate(names)}

    def bold(placeholder: re.Match[str]) -> str:
        return f"<b><bdi>{breakable(names[int(placeholder[1])])}</bdi></b>"

    sentences = verdict(comparison.renamed(placeholders))
    return [Markup(_NAME.sub(bold, _shortened(escape(sentence)))) for sentence in sentences]


def _shortened(sentence: str) -> str:
    """The middle of each long list waits behind a button."""
    sentence = _MANY_GROUPS.sub(partial(_folded, separator="; ", label="more groups"), sentence)
    return _LONG_LIST.sub(partial(_folded, separator=", ", label="more"), sentence)


def _folded(entries: re.Match[str], separator: str, label: str) -> str:
    count = entries["folded"].count(separator)
    button = f'<button type="button" class="unfold" aria-expanded="false">{count} {label}</button>'
    return f'{entries["shown"]}{button} <span class="folded">{entries["folded"]}</span>'
