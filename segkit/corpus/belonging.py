"""The one check that files belong together, for `run`, `train`, `tune`, `score` and `combine`."""

from collections import Counter
from collections.abc import Sequence
from statistics import median_high
from typing import NamedTuple

from segkit.corpus.evidence import Profile
from segkit.corpus.slips import Slip, are_unrelated, can_be_judged, find_slips, length_correlation
from segkit.corpus.trust import OVERRULE, files_are_trusted
from segkit.errors import SegkitError
from segkit.text.language import likely_script, plain_code, possible_scripts
from segkit.text.pieces import PIECE
from segkit.text.scripts import lacks_scripts

_HARMLESS_SHARE = 0.01
"""Real corpora slip for a few lines here and there, and find their way back."""
_SURELY_RELATED = 0.5
_LEAST_WORDS = 200
_COMMON_WORDS = 20
_LEAST_SHARED = 0.25


class NamedText(NamedTuple):
    name: str
    lines: Sequence[str]
    lang: str | None = None
    """The code as the user wrote it, which may name a script."""


def check_belonging(
    *,
    sources: Sequence[NamedText] = (),
    references: Sequence[NamedText] = (),
    outputs: Sequence[NamedText] = (),
) -> None:
    """Refuse texts of equally many lines that surely do not go together line by line.

    A system's output may be as bad as it likes, and in any script, as long as it does not slip.
    """
    if files_are_trusted():
        return
    for text in (*sources, *references):
        _check_script(text)
    source_profiles, output_profiles, reference_profiles = (
        [Profile(text.name, text.lines) for text in texts if any(text.lines)]
        for texts in (sources, outputs, references)
    )
    profiles = source_profiles + output_profiles + reference_profiles
    if len(profiles) < 2:
        return
    anchor = _most_typical(profiles)
    others = [profile for profile in profiles if profile is not anchor]
    for profile in others:
        _check_in_line(profile, anchor)
    for reference in reference_profiles:
        _check_related(reference, source_profiles + output_profiles)
    for source in source_profiles:
        _check_related(source, reference_profiles)
    if not references:
        _check_related(anchor, others)


def check_references(references: Sequence[NamedText], translation: NamedText) -> None:
    """segkit's own translation is in line with the source, and shows a short slip more surely."""
    if not files_are_trusted():
        anchor = Profile(translation.name, translation.lines)
        for reference in references:
            _check_in_line(Profile(reference.name, reference.lines), anchor)


def _check_script(text: NamedText) -> None:
    if text.lang and lacks_scripts(text.lines, possible_scripts(text.lang)):
        raise SegkitError(
            f"{text.name} should be in the language {text.lang}, but has next to no letters of "
            f"its script ({likely_script(text.lang)}). Check whether the files are swapped, or "
            f"set the language. For another script, add its code, as in "
            f"{plain_code(text.lang)}-Latn."
        )


def _most_typical(profiles: list[Profile]) -> Profile:
    """The text that is most like the others, so that the one that slips gets the blame."""
    if len(profiles) == 2:
        return profiles[0]
    return max(profiles, key=lambda one: sum(length_correlation(one, other) for other in profiles))


def _check_in_line(text: Profile, anchor: Profile) -> None:
    size = len(anchor.lines)
    for slip in find_slips(anchor, text):
        stays_out = slip.end + abs(slip.offset) >= size - 2
        if stays_out or slip.end - slip.start > _HARMLESS_SHARE * size:
            raise SegkitError(_describe_slip(slip, text.name, anchor.name))


def _describe_slip(slip: Slip, name: str, anchor: str) -> str:
    # Where the text has lost lines, it goes wrong that much sooner than the anchor's lines match.
    first, earliest, latest = (
        max(start + min(slip.offset, 0), 0) + 1
        for start in (slip.start, slip.possible_starts[0], slip.possible_starts[-1])
    )
    around = f" (it may be any from {earliest} to {latest})" if earliest < latest else ""
    cause = "an extra or split line" if slip.offset > 0 else "a missing or joined line"
    direction = "late" if slip.offset > 0 else "early"
    return (
        f"{name} slips out of line with {anchor} at line {first}{around}. After that, its "
        f"sentences come {abs(slip.offset)} line(s) too {direction}. Look there for {cause}. "
        f"{OVERRULE}"
    )


def _check_related(text: Profile, others: list[Profile]) -> None:
    if any(length_correlation(text, other) > _SURELY_RELATED for other in others):
        return
    witnesses = [other for other in others if can_be_judged(text, other)]
    if witnesses and all(are_unrelated(text, witness) for witness in witnesses):
        raise SegkitError(
            f"{text.name} has next to nothing in common with {witnesses[0].name}, line by line. "
            f"Check that both belong to the same set, and are in the same order. {OVERRULE}"
        )


def check_same_language(reference: NamedText, outputs: Sequence[NamedText]) -> None:
    """Refuse a reference whose commonest words most outputs lack, such as the source text."""
    wanted = _word_counts(reference)
    used = [counts for counts in map(_word_counts, outputs) if counts.total() >= _LEAST_WORDS]
    if files_are_trusted() or wanted.total() < _LEAST_WORDS or not used:
        return
    common = wanted.most_common(_COMMON_WORDS)
    shared = median_high(sum(min(count, own[word]) for word, count in common) for own in used)
    if shared < _LEAST_SHARED * sum(count for _, count in common):
        raise SegkitError(
            f"{reference.name} has next to nothing in common with the systems' outputs, and seems "
            f"to be in another language. Give a translation of the same set. {OVERRULE}"
        )


def _word_counts(text: NamedText) -> Counter[str]:
    return Counter(filter(str.isalpha, PIECE.findall(" ".join(text.lines[:300]).lower())))
