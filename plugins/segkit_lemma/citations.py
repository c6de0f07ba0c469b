"""Citation forms that keep a category: a noun's plural, an adjective's degree, a participle."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from segkit_lemma.rules import Rule, rule_between
from segkit_lemma.tags import Analysis, parse_tag

_LONGEST_ENDING = 5
_PAST_PARTICIPLE, _OTHER_PARTICIPLE = "S", "P"


class Citations(NamedTuple):
    """Keys are a category, a space, and a lemma or an ending."""

    seen: dict[str, str]
    by_ending: dict[str, tuple[int, str]]
    homographs: list[str]
    has_simple_past: bool = False
    """Whether the past tense is mostly a finite form, and not a participle as in Croatian."""

    def pseudo_lemma(self, form: str, lemma: str, tag: str) -> str:
        """By Brkić, Matetić and Seljan, section 3.3. Only the tense tag is a capital."""
        form, lemma, features = form.lower(), lemma.lower(), parse_tag(tag)
        if _is_lost_in_lemma(lemma, features):
            return form
        if features["POS"] in ("VERB", "AUX"):
            tense = features.get("Tense")
            if self.has_simple_past and tense == "Past":
                return lemma + _PAST_PARTICIPLE
            if features.get("VerbForm") == "Part":
                return lemma + (_PAST_PARTICIPLE if tense in ("Past", None) else _OTHER_PARTICIPLE)
            if (features.get("Person"), features.get("Number"), tense) == ("3", "Sing", "Pres"):
                return form
        category, base = _kept(form, lemma, tag)
        if not category:
            return lemma
        if f"{category} {lemma}" in self.seen:
            return self.seen[f"{category} {lemma}"]
        for key in _ending_keys(category, base):
            if key in self.by_ending:
                return Rule("", *self.by_ending[key], 0).apply(base)
        return form


def _is_lost_in_lemma(lemma: str, features: dict[str, str]) -> bool:
    """Whether the form holds a negation, a possessor or a clitic, for which English has a word."""
    is_possessed = features["POS"] == "NOUN" and any("[psor]" in name for name in features)
    return features.get("Polarity") == "Neg" or is_possessed or " " in lemma


def _kept(form: str, lemma: str, tag: str) -> tuple[str, str]:
    """The category to keep, if any, and the word from which its citation form is made."""
    features = parse_tag(tag)
    if features["POS"] in ("NOUN", "PROPN") and features.get("Number") == "Plur":
        return "Plur" + features.get("Gender", ""), lemma
    if features["POS"] in ("ADJ", "ADV") and features.get("Degree") in ("Cmp", "Sup"):
        return features["POS"] + features["Degree"], form
    if features["POS"] == "ADJ" and features.get("VerbForm") == "Part":
        return "Part", form
    return "", lemma


def _is_citation(tag: str) -> bool:
    features = parse_tag(tag)
    wanted = {"Case": "Nom", **({"Gender": "Masc", "Number": "Sing"} if "ADJ" in tag else {})}
    if features.get("Case") == "Abs":
        del wanted["Case"]
    is_plain = not _is_lost_in_lemma("", features) and features.get("Definite") != "Cons"
    return is_plain and all(features.get(name, value) == value for name, value in wanted.items())


def _ending_keys(category: str, word: str) -> list[str]:
    lengths = range(min(len(word) - 1, _LONGEST_ENDING), 0, -1)
    return [f"{category} {word[-length:]}" for length in lengths]


def learn_citations(counts: Counter[Analysis]) -> Citations:
    words = [(form.lower(), lemma.lower(), tag, n) for (form, lemma, tag), n in counts.items()]
    forms: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for form, lemma, tag, count in words:
        if (category := _kept(form, lemma, tag)[0]) and _is_citation(tag):
            forms[f"{category} {lemma}"][form] += count
    seen = {key: options.most_common(1)[0][0] for key, options in forms.items()}
    edits: defaultdict[str, Counter[tuple[int, str]]] = defaultdict(Counter)
    for form, lemma, tag, _ in words:
        category, base = _kept(form, lemma, tag)
        if citation := seen.get(f"{category} {lemma}"):
            prefix, cut, ending, *_ = rule_between(base, citation)
            for key in _ending_keys(category, base)[: None if cut < 2 else 1 - cut]:
                edits[key][cut, ending] += not prefix
    by_ending = {key: options.most_common(1)[0][0] for key, options in edits.items()}
    past_verbs = (parse_tag(tag) for _, _, tag, _ in words if "Tense=Past" in tag)
    is_participle = Counter(
        one.get("VerbForm") == "Part" for one in past_verbs if one["POS"] == "VERB"
    )
    citations = Citations(seen, by_ending, [], is_participle[False] > is_participle[True])
    return citations._replace(homographs=sorted(find_homographs(citations, counts)))


def find_homographs(citations: Citations, words: Iterable[Analysis]) -> set[str]:
    """The lower-case forms that belong to several lemmas, with different pseudo-lemmas."""
    readings: defaultdict[str, list[Analysis]] = defaultdict(list)
    for word in words:
        readings[word[0].lower()].append(word)
    return {
        form
        for form, own in readings.items()
        if len({lemma.lower() for _, lemma, _ in own}) > 1
        and len({citations.pseudo_lemma(*word) for word in own}) > 1
    }
