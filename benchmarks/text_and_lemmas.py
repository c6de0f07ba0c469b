"""The text layer, and Croatian lemmas against simplemma.

SEGKIT_DATA=... python benchmarks/text_and_lemmas.py text
SEGKIT_DATA=... python benchmarks/text_and_lemmas.py lemmas [FITTED_FOLDER...]
"""

import argparse
from itertools import chain

from measuring import DATA, timed

import segkit
from segkit.segmentation.gold import read_gold
from segkit.segmentation.pipeline import Preprocessor
from segkit.text.casing_training import learn_casing
from segkit.text.normalize import normalize, target_folding, without_invisible
from segkit.text.vocabulary import Vocabulary

BIBLE = DATA / "parallel/bible-hr-en/train.hr"


def percent(flags):
    flags = list(flags)
    return f"{100 * sum(flags) / len(flags):.2f}%"


def tokenized(lines, lang):
    return Preprocessor("tok", lang).words(lines)


def text(_):
    tokenized([], None)
    for corpus, lang in [("bible-ar-en", "en"), ("tatoeba-ar-en", "ar"), ("bible-hr-en", "hr")]:
        train, test = (
            segkit.read_lines(DATA / f"parallel/{corpus}/{split}.{lang}")
            for split in ("train", "test")
        )
        seconds, sentences = timed(tokenized, train, lang)
        known, words = Vocabulary(), tokenized(test, lang)
        truecaser = learn_casing(known.encode(sentences, grow=True), known, lang)
        cased = (truecaser.apply(list(map(target_folding(lang), own)), lang) for own in words)
        print(
            f"{corpus} {lang}: {sum(map(len, sentences)) / seconds:,.0f} tokens/s, "
            f"case right {percent(map(str.__eq__, chain(*words), chain(*cased)))}"
        )
    returned = {path.stem: list(returns(path)) for path in DATA.glob("text/flores/*_*.txt")}
    worst = min(returned.values(), key=sum)
    print(f"flores: lines back {percent(chain(*returned.values()))}, at worst {percent(worst)}")


def returns(path):
    lines, lang = segkit.read_lines(path), path.stem
    back = segkit.desegment(segkit.segment("tok", lines, lang=lang), lang=lang)
    for line, found in zip(lines, back, strict=True):
        yield found.split(" ") == [
            *filter(None, map(normalize, map(without_invisible, line.split())))
        ]


def lemmas(folders):
    gold = read_gold(DATA / "morphology/hr-set/test.conllu")
    test = [[word.form for word in words] for words in gold]
    expected = [[word.parts[0].lemma] for word in chain(*gold)]
    lines = {
        "test": list(map(" ".join, test)),
        "bible": list(map(" ".join, tokenized(segkit.read_lines(BIBLE), "hr"))),
    }
    for name in ("lemma", *folders, "simplemma"):
        found = segkit.segment(name, lines["test"], lang="hr", tokenized=True, json=True)
        print(name, "exact lemmas:", percent(map(list.__eq__, chain(*found), expected)))
        for label, own in lines.items():
            print(f"    {label}: {speed(name, list(map(str.split, own))):,.0f} tokens/s")


def speed(name, sentences):
    """Of a loaded model that has seen none of the words; the best of three."""
    best = 0
    for _ in range(3):
        if name == "simplemma":
            from simplemma import Lemmatizer

            lemmatize = Lemmatizer().lemmatize
            seconds, _ = timed(lambda f=lemmatize: [[f(w, "hbs") for w in s] for s in sentences])
        else:
            segmenter = Preprocessor(name, "hr")
            segmenter.segment([["."]])
            seconds, _ = timed(segmenter.segment, sentences)
        best = max(best, sum(map(len, sentences)) / seconds)
    return best


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["text", "lemmas"])
    parser.add_argument("segmenters", nargs="*")
    arguments = parser.parse_args()
    globals()[arguments.part](arguments.segmenters)
