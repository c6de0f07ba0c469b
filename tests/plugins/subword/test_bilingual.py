"""`bilingual`, on a model-written toy language."""

import random
from itertools import combinations, pairwise, product

import numpy as np
import pytest

import segkit
from segkit_subword.cuts import PREFIX, STEM, SUFFIX, Cuts


def all_paths(word):
    """Each as a set of (start, end, role), with a stem of at least two letters."""
    for size in range(len(word)):
        for cuts in combinations(range(1, len(word)), size):
            spans = list(pairwise((0, *cuts, len(word))))
            for stem, (start, end) in enumerate(spans):
                roles = [PREFIX] * stem + [STEM] + [SUFFIX] * (size - stem)
                if end - start >= min(2, len(word)):
                    yield {(*span, role) for span, role in zip(spans, roles, strict=True)}


@pytest.mark.parametrize("seed", range(3))
def test_posteriors_and_best_paths_are_those_of_an_enumeration(seed):
    words = ["a", "abab", "kabcab"]
    cuts = Cuts.of(words, 2)
    probabilities = np.random.default_rng(seed).random(len(cuts.key))
    posteriors, best = cuts.posteriors(probabilities), cuts.best(probabilities)
    for number, word in enumerate(words):
        first, rows = cuts.first_places[number], np.flatnonzero(cuts.word == number)
        arcs = {
            (cuts.start[row] - first, cuts.end[row] - first, cuts.role[row]): row for row in rows
        }
        paths = [[arcs[arc] for arc in path] for path in all_paths(word)]
        scores = np.array([probabilities[path].prod() for path in paths])
        wanted = [scores[[row in path for path in paths]].sum() / scores.sum() for row in rows]
        assert posteriors[rows] == pytest.approx(wanted)
        assert set(rows[best[rows]]) == set(paths[scores.argmax()])


def test_equal_pieces_have_equal_keys_and_no_cut_precedes_a_vowel_sign():
    words = ["abab", "xab", "किताब"]
    cuts, text = Cuts.of(words, 2), " ".join(words)
    pieces = [
        (text[start:end], role)
        for start, end, role in zip(cuts.start, cuts.end, cuts.role, strict=True)
    ]
    assert len(set(zip(pieces, cuts.key, strict=True))) == len(set(pieces)) == len(set(cuts.key))
    assert not any(piece[0] in "िा" for piece, _ in pieces)


@pytest.fixture(scope="module")
def fitted(tmp_path_factory):
    generator = random.Random(0)
    stems = list(
        dict.fromkeys("".join(generator.choices("bdgklprstaeiou", k=5)) for _ in range(300))
    )
    prefixes, suffixes = {"": "", "wa": "and"}, {"": "", "ni": "my", "xum": "your", "zy": ""}
    forms = list(product(prefixes, stems, suffixes))
    rows = [generator.sample(forms, 3) for _ in range(1200)]
    text = [" ".join(map("".join, row)) for row in rows]
    translation = [
        " ".join(
            f"{prefixes[before]} {suffixes[after]} {stem[::-1]}" for before, stem, after in row
        )
        for row in rows
    ]
    folder = tmp_path_factory.mktemp("bilingual") / "model"
    segkit.fit("bilingual", folder, text=text, translation=translation)
    return folder, stems


def test_it_splits_off_affixes_and_gives_the_line_back(fitted):
    folder, stems = fitted
    lines = [f"Wa{stem}xum {stem}, waQQQQQni" for stem in stems]
    found = segkit.segment(folder, lines)
    right = [
        line.startswith(f"Wa+ {stem} +xum {stem} ,")
        for line, stem in zip(found, stems, strict=True)
    ]
    assert np.mean(right) > 0.9 and found[0].endswith("wa+ QQQQQ +ni")
    assert segkit.desegment(found) == lines


def test_an_affix_without_a_translation_may_go(fitted):
    folder, stems = fitted
    [line] = segkit.segment(folder, [f"{stems[0]}ni {stems[0]}zy"], options={"drop_below": 0.5})
    assert line == f"{stems[0]} +ni {stems[0]}"


def test_it_asks_for_the_translation(tmp_path):
    with pytest.raises(segkit.SegkitError, match="--translation FILE"):
        segkit.fit("bilingual", tmp_path / "model", text=["a b"])
    with pytest.raises(segkit.SegkitError, match="has 1 lines"):
        segkit.fit("bilingual", tmp_path / "model", text=["a b"], translation=["x", "y"])
