"""`fst` and `hmm` with rules files and transducers. All words are model-written."""

import random
import re
from itertools import product

import hfst
import pytest

import segkit
from segkit_arabic.grammar import RULES as ARABIC_RULES
from segkit_tagging.rules import RuleAnalyzer, Rules

RULES = """
min_stem = 2
prefixes = [["ne", "pe"], ["ka"]]
suffixes = [["ler", "lar"], ["de", "da", "u"]]
end_changes = [{ stem = "k", written = "ğ", beside = ["u"] }]
"""


@pytest.fixture
def rules(tmp_path):
    (tmp_path / "rules.toml").write_text(RULES, "utf-8")
    return {"rules": tmp_path / "rules.toml"}


def att(pairs):
    """A path for each pair of a word and the symbols of its analysis."""
    rows, state = [], 0
    for word, symbols in pairs:
        steps = max(len(word), len(symbols))
        sides = ([*side, *["@0@"] * steps][:steps] for side in (word, symbols))
        for step, (letter, symbol) in enumerate(zip(*sides, strict=True)):
            rows.append(f"{state if step else 0}\t{state + 1}\t{letter}\t{symbol}")
            state += 1
        rows.append(str(state))
    return "\n".join(rows) + "\n"


@pytest.mark.parametrize("name", ["fst", "hmm"])
@pytest.mark.parametrize("lang", ["tr", "ar", None])
def test_rules_work_untrained_and_join_again(rules, name, lang):
    line = "Nekaevlerde kapeev evdeler ev ler çocuğu hukuku."
    tokens = segkit.segment(name, [line], lang=lang, options=rules)
    assert tokens == ["Ne+ ka+ ev +ler +de ka+ peev evde +ler ev ler çocuk +u hukuku ."]
    assert segkit.desegment(tokens, segmenter=name, lang=lang, options=rules) == [line]


def test_readings_are_those_of_a_regular_expression():
    generator = random.Random(0)
    for _ in range(100):
        slots = [generator.sample(["a", "b", "ab", "ba", "bb"], 2) for _ in range(4)]
        analyzer = RuleAnalyzer(Rules(prefixes=slots[:2], suffixes=slots[2:]), None)
        word = "".join(generator.choices("ab", k=generator.randint(2, 9)))
        wanted = set()
        for first, second, third, fourth in product(*(["", *slot] for slot in slots)):
            if re.fullmatch(f"{first}{second}..+{third}{fourth}", word):
                wanted.add((len(first + second), len(third + fourth)))
        found = set()
        for reading in analyzer.readings(word):
            lengths = [len(segment.written) for segment in reading.segments]
            found.add((sum(lengths[: reading.stem]), sum(lengths[reading.stem + 1 :])))
        assert found == wanted


def test_text_tells_the_stem_and_the_folder_keeps_the_rules(rules, tmp_path):
    assert segkit.segment("fst", ["kalede"], options=rules) == ["ka+ le +de"]
    segkit.fit("fst", tmp_path / "model", lang="tr", text=["kaleler ev"], options=rules)
    rules["rules"].unlink()
    assert segkit.segment(tmp_path / "model", ["evlerde"]) == ["ev +ler +de"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('sufixes = [["a"]]', "line 1, sufixes: there is no such key"),
        ('min_stem = 2\nsuffixes = ["a"]', "line 2, suffixes"),
        ("suffixes = [[a]]", "not valid TOML.*line 1"),
        ("min_stem = 2", "no affixes"),
    ],
)
def test_a_faulty_rules_file_is_refused(rules, content, message):
    rules["rules"].write_text(content)
    with pytest.raises(segkit.SegkitError, match=message):
        segkit.segment("fst", ["a"], options=rules)


def test_arabic_clitics_are_a_rules_file():
    found = segkit.segment("fst", ["ومدرستهم"], lang="ar", options={"rules": ARABIC_RULES})
    assert found == ["و+ مدرسة +هم"]


def test_affixes_are_induced_from_gold(tmp_path):
    stems, endings = ["ev", "kol", "masa", "okul"], ["", " @@ler", " @@ler @@de", " @@de"]
    gold = [
        f"{(stem + one).replace(' @@', '')}\t{stem}{one}"
        for stem, one in product(stems[1:], endings)
    ]
    segkit.fit("fst", tmp_path / "model", lang="xx", gold=gold)
    assert segkit.segment(tmp_path / "model", ["kitaplerde"]) == ["kitap +ler +de"]
    assert Rules.read(tmp_path / "model/1/rules.toml").suffixes


@pytest.mark.parametrize("is_binary", [False, True])
def test_a_transducer_gives_morphs_and_tags_and_obeys_flags(tmp_path, is_binary):
    text = att([("cities", [*"city", "+N", "+Pl"]), ("evde", [*"ev+de"])])
    text += "0 90 u u\n90 91 @P.X.ON@ @P.X.ON@\n91 92 @0@ +\n0 92 o o\n92 93 a a\n93 94 b b\n"
    text += "94 95 @0@ +\n95 96 s s\n96 97 @R.X.ON@ @R.X.ON@\n97\n"
    file = tmp_path / "analyzer"
    file.write_text(text)
    if is_binary:
        compiled = hfst.read_att_string(text)
        compiled.lookup_optimize()
        stream = hfst.HfstOutputStream(filename=str(file), type=compiled.get_type())
        stream.write(compiled)
        stream.close()
    line, options = ["Cities evde uabs oabs zebra"], {"transducer": file}
    assert segkit.segment("fst", line, options=options) == ["City +ies ev +de u+ ab +s oabs zebra"]
    assert segkit.segment("fst", ["cities"], options=options, tags=True) == ["N|Pl"]
    options["respell"] = False
    assert segkit.desegment(segkit.segment("hmm", line, options=options)) == line


def test_a_file_that_is_no_transducer_is_refused(tmp_path):
    (tmp_path / "x").write_text("0\t1\ta\ta\nLEXICON Root\n")
    with pytest.raises(segkit.SegkitError, match="line 2: this is neither"):
        segkit.segment("fst", ["a"], options={"transducer": tmp_path / "x"})


def test_hmm_learns_from_plain_words_what_an_ambiguous_one_is(tmp_path):
    pairs = [(word, [*word[:-1], "+N", "+Pl"]) for word in ("cats", "dogs", "walks")]
    pairs += [(word, [*word[:-1], "+V"]) for word in ("sings", "eats", "walks")]
    (tmp_path / "en.att").write_text(att(pairs))
    text = ["the cats", "the dogs", "she sings", "she eats"] * 20
    options = {"transducer": tmp_path / "en.att"}
    segkit.fit("hmm", tmp_path / "model", lang="en", text=text, options=options)
    tags = segkit.segment(tmp_path / "model", ["the walks", "she walks"], tags=True)
    assert tags == ["X N|Pl", "X V"]
