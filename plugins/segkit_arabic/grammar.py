"""Which clitics exist, how they combine, and how spelling changes where they attach."""

import tomllib
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

RULES = Path(__file__).with_name("clitics.toml")
"""Saved models depend on its affixes and their order."""
_RULES = tomllib.loads(RULES.read_text("utf-8"))

CONJUNCTIONS = tuple(_RULES["prefixes"][0])
FUTURE = "س"
PREPOSITIONS = tuple(clitic for clitic in _RULES["prefixes"][1] if clitic != FUTURE)
ARTICLE = "ال"
PARTICLES = ("ما", "من", "لا")
PRONOUNS = tuple(clitic for clitic in _RULES["suffixes"][0] if clitic not in PARTICLES)

PROCLITICS = tuple(
    conjunction + particle
    for conjunction in ("", *CONJUNCTIONS)
    for particle in ("", *PREPOSITIONS, FUTURE)
)
ENCLITICS = ("", *PRONOUNS, *PARTICLES)
IMPERFECT_LETTERS = "يتنأاآ"

_ENDING_IN_MAQSURA = ("على", "إلى", "الى", "لدى")
FUSED = {
    **{(host[0], enclitic): host for host in ("من", "عن") for enclitic in ("ما", "من", "نا")},
    **{(host[0], "لا"): host for host in ("أن", "ان")},
    **{
        (host[:-1] if pronoun == "ي" else host[:-1] + "ي", pronoun): host
        for host in _ENDING_IN_MAQSURA
        for pronoun in PRONOUNS
    },
}
"""Function words that change before an enclitic: (as written, enclitic) -> the word itself."""

_HOSTS_OF_MA = "في عند بعد قبل بين حسب مثل طال كل حين كيف أين اين حيث ريث وقت"
CLOSED = (
    *FUSED,
    *((host, pronoun) for host in "بل" for pronoun in PRONOUNS if pronoun != "ني"),
    *((host, "ما") for host in _HOSTS_OF_MA.split()),
    ("في", "من"),
)
"""The only (host, enclitic) pairs with a host of one letter, or with a particle as enclitic."""

CLITIC_UPOS = {
    **dict.fromkeys(CONJUNCTIONS, "CCONJ"),
    **dict.fromkeys(PREPOSITIONS, "ADP"),
    **{FUTURE: "AUX", "+": "PRON", "+ني": "PRON", "+ما": "DET", "+من": "DET", "+لا": "PART"},
}
"""A lone plus stands for all other pronouns."""


def clitic_upos(token: str) -> str:
    return CLITIC_UPOS.get(token.removesuffix("+"), CLITIC_UPOS["+"])


class Spelling(IntEnum):
    """What a stem lost when its clitics attached. Saved models depend on the values."""

    AS_WRITTEN = 0
    ALEF = 1  # ل+ البيت is written للبيت
    ALEF_LAM = 2  # ل+ اللغة is written للغة
    TA_MARBUTA = 3  # مدرسة +ه is written مدرسته
    MAQSURA = 4  # مستوى +ه is written مستواه
    PLURAL_ALEF = 5  # كتبوا +ه is written كتبوه


BEGINNINGS = {Spelling.ALEF: "ا", Spelling.ALEF_LAM: "ال"}
"""What a stem regains in front once ل is split off."""
ENDINGS: dict[Spelling, tuple[str, str]] = {
    Spelling(number): (change["written"], change["stem"])
    for number, change in enumerate(_RULES["end_changes"], Spelling.TA_MARBUTA)
}
"""A stem's last letter before a pronoun, and what takes its place once the pronoun is split off."""


class CliticSplit(NamedTuple):
    """An analysis of a word, as far as the schemes need it."""

    prefix: int = 0
    """The number of proclitics, each of one letter. The article is not among them."""
    suffix: int = 0
    """The enclitic's length."""
    spelling: Spelling = Spelling.AS_WRITTEN

    @property
    def code(self) -> int:
        return (self.prefix * 4 + self.suffix) * len(Spelling) + self.spelling


SPLITS = tuple(
    CliticSplit(prefix, suffix, spelling)
    for prefix in range(3)
    for suffix in range(4)
    for spelling in Spelling
)
"""All splits, by code."""

NORMALIZED = str.maketrans("أإآى", "اااي")
"""Alef and ya normalizing."""
