"""Systems on pieces of words in several languages, and `segkit auto` on the same corpora.

SEGKIT_DATA=... python benchmarks/pieces.py {fairness,auto}
"""

import argparse
import tempfile

import sacrebleu
from measuring import DATA, timed

import segkit

WITH_ENGLISH = {
    "tr": "mixed-tr-en",
    "fi": "tatoeba-fi-en",
    "he": "mixed-he-en",
    "ko": "bible-ko-en",
    "ar": "tatoeba-ar-en",
}
WITH_SPANISH = {
    code: f"americasnlp-{code}-es" for code in ["hch", "nah", "shp", "gn", "aym", "bzd"]
}


def system(corpus, source, target, **segmenters):
    def files(part):
        return [
            next((DATA / "parallel" / corpus).glob(f"{part}.{one}*")) for one in (source, target)
        ]

    model = segkit.train(*files("train"), source_lang=source, target_lang=target, **segmenters)
    segkit.tune(model, *files("dev"))
    pairs = zip(*map(segkit.read_lines, files("test")), strict=True)
    lines, wanted = zip(*(pair for pair in pairs if pair[1]), strict=True)
    found = model.translate(lines)
    bleu, chrf = (
        one(found, [wanted]).score for one in (sacrebleu.corpus_bleu, sacrebleu.corpus_chrf)
    )
    length = len("".join(found)) / len("".join(wanted))
    print(
        f"{source}-{target} {segmenters}: {bleu:.2f} / {chrf:.2f}, length {length:.2f}", flush=True
    )


def fairness():
    for lang, corpus in WITH_ENGLISH.items():
        for name in ("tok", "morfessor", "unigram", "tok,morfessor,unigram", "bilingual"):
            system(corpus, lang, "en", segmenter=name)
        for name in ("tok", "morfessor"):
            system(corpus, "en", lang, target_segmenter=name)
    for lang, corpus in WITH_SPANISH.items():
        for name in ("tok", "morfessor"):
            system(corpus, lang, "es", segmenter=name)


def auto():
    jobs = [(corpus, lang, "en", "bleu") for lang, corpus in WITH_ENGLISH.items()]
    jobs += [(corpus, "es", lang, "chrf++") for lang, corpus in WITH_SPANISH.items()]
    for corpus, source, target, metric in jobs:
        with tempfile.TemporaryDirectory() as scratch:
            options = {"source_lang": source, "target_lang": target, "metric": metric}
            seconds, results = timed(segkit.auto, DATA / "parallel" / corpus, scratch, **options)
        print(f"{corpus}, {seconds:.0f} s\n{results}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=["fairness", "auto"])
    {"fairness": fairness, "auto": auto}[parser.parse_args().job]()
