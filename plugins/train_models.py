"""Train the bundled models again: `make models`."""

import argparse
import importlib.util
import re
import shutil
import time
from pathlib import Path

import segkit
from segkit.segmentation.gold import read_gold
from segkit.segmentation.pipeline import Preprocessor
from segkit_arabic.schemes import join

Gold = list[list[segkit.GoldWord]]
MODELS = {
    **{
        f"ar/{name}": f"segkit_arabic/models/{name}"
        for name in ("fst", "svm", "crf", "hmm", "mada")
    },
    "zh/crf": "segkit_tagging/models/crf",
    "ja/crf": "segkit_tagging/models/ja/crf",
    "he/crf": "segkit_tagging/models/he/crf",
    "hr/lemma": "segkit_lemma/models/hr",
}
PLAIN_GOLD = {"ja": "ja-gsd/train.conllu.gz", "he": "he-rftokenizer/train.tsv.gz"}


def padt_with_features(morphology: Path) -> Gold:
    """PADT's training split, with the features that its two richer subsets have for it."""
    gold = read_gold(morphology / "ar-padt/train.conllu")
    for subset, field in (("ar-padt-feats", "sent_id"), ("ar-padt-2016", "ar_padt_sent_id")):
        path = morphology / subset / "train.conllu"
        numbers = re.findall(rf"^# {field} = train-(\d+)", path.read_text("utf-8"), re.M)
        for number, sentence in zip(map(int, numbers), read_gold(path), strict=True):
            feats = (part.feats for word in sentence for part in word.parts)
            gold[number - 1] = [
                word._replace(parts=tuple(part._replace(feats=next(feats)) for part in word.parts))
                for word in gold[number - 1]
            ]
    return gold


def everyday_words() -> Gold:
    """Each word of everyday_arabic.txt as a sentence, often enough to outweigh a stray typo."""
    gold = []
    for line in segkit.read_lines(Path(__file__).with_name("everyday_arabic.txt")):
        upos, marked = line.split(maxsplit=1)
        for word in [] if upos == "#" else read_gold([marked], join=join)[0]:
            gold.append([word._replace(parts=tuple(p._replace(upos=upos) for p in word.parts))])
    return gold * 3


def croatian_news_and_web(morphology: Path) -> Gold:
    """The parts under CC BY-NC-SA. SETimes.HR is under CC BY-SA, and the two cannot be mixed."""
    path = morphology / "hr-set/train.conllu"
    parts = re.findall(r"^# sent_id = (\w+)-", path.read_text("utf-8"), re.M)
    sentences = zip(parts, read_gold(path), strict=True)
    return [sentence for part, sentence in sentences if part in ("news", "web")]


def train(model: str, morphology: Path) -> None:
    lang, name = model.split("/")
    options: dict[str, Path] = {}
    if lang == "ar":
        gold = padt_with_features(morphology) + everyday_words()
    elif lang == "hr":
        gold = croatian_news_and_web(morphology)
    elif lang in PLAIN_GOLD:
        gold = read_gold(morphology / PLAIN_GOLD[lang])
    else:
        gold = read_gold(morphology / "zh-gsdsimp/train.conllu")
        jieba = importlib.util.find_spec("jieba")
        assert jieba and jieba.origin, (
            "the Chinese model needs jieba's word list: pip install jieba"
        )
        options = {"lexicon": Path(jieba.origin).with_name("dict.txt")}
    segmenter = Preprocessor(name, lang, options=options).runners[0].segmenter
    started = time.process_time()
    segmenter.fit(segkit.TrainingData(gold=gold))
    print(f"{model}: {time.process_time() - started:.1f} s")
    folder = Path(__file__).parent / MODELS[model]
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    segmenter.save(folder)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds morphology/")
    parser.add_argument("--only", nargs="+", choices=MODELS, default=list(MODELS))
    arguments = parser.parse_args()
    for chosen in arguments.only:
        train(chosen, arguments.data / "morphology")
