"""Accuracy, speed and memory of the Arabic segmenters and the Chinese one.

SEGKIT_DATA=... python benchmarks/segmenters.py {accuracy,round-trip,speed,memory} [--farasa DIR]
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
from itertools import chain, pairwise, product
from pathlib import Path

from measuring import DATA, run, shell

import segkit
from segkit.segmentation.gold import read_gold

MORPHOLOGY = DATA / "morphology"
METHODS = ("fst", "svm", "crf", "hmm", "mada")
SPLITS = ("train", "dev", "test")
# A new process that prints the seconds of its work, after a first call has loaded the model.
TIMED = """
import sys, time
name, lang, path = sys.argv[1:]
if name == "jieba":
    import jieba
    run = lambda lines: [" ".join(jieba.cut(line)) for line in lines]
else:
    import segkit
    run = lambda lines: segkit.segment(name, lines, lang=lang, tokenized=lang == "ar", threads=1)
lines = open(path, encoding="utf-8").read().splitlines()
run(["وكتابه 你好"])
start = time.perf_counter()
run(lines)
print(time.perf_counter() - start)
"""


def wikinews():
    """Its sentences as pairs of a word and the offsets of its cuts."""
    path = MORPHOLOGY / "ar-wikinews/test.boundaries.jsonl"
    return list(map(json.loads, segkit.read_lines(path)))


def as_conllu(sentences):
    for sentence in sentences:
        number = 1
        for word, cuts in sentence:
            plain = segkit.normalize(word)
            yield f"{number}-{number + len(cuts)}\t{word}\t_\t_\t_\t_"
            for start, end in pairwise([0, *cuts, len(plain)]):
                yield f"{number}\t{plain[start:end]}\t_\t_\t_\t_"
                number += 1
        yield ""


def article_agreement(method):
    """With WikiNews's DET, where ال follows the clitics."""
    sentences = wikinews()
    rows = segkit.read_lines(MORPHOLOGY / "ar-wikinews/test.pos.ref")[1:]
    tags = [row.split()[-1].split("+") for row in rows if row]
    lines = [" ".join(word for word, _ in sentence) for sentence in sentences]
    options = {"scheme": "d3"}
    found = segkit.segment(method, lines, lang="ar", options=options, tokenized=True, json=True)
    verdicts = []
    for (word, cuts), tag, tokens in zip(chain(*sentences), tags, chain(*found), strict=True):
        start = max((cut for cut in cuts if cut <= 2 and word[cut - 1] in "وفبكل"), default=0)
        if word.startswith("ال", start) or (start and word.startswith("لل", start - 1)):
            verdicts.append(("DET" in tag) == ("ال+" in tokens))
    return 100 * sum(verdicts) / len(verdicts)


def accuracy(_arguments):
    print("method  PADT   F1     unseen WikiNews article")
    for method in METHODS:
        padt, news = (
            segkit.accuracy(method, gold, lang="ar", options={"scheme": "ud"})
            for gold in (MORPHOLOGY / "ar-padt/test.conllu", list(as_conllu(wikinews())))
        )
        figures = padt.word_accuracy, padt.f1, padt.unseen_accuracy, news.word_accuracy
        print(f"{method:7}", *(f"{x:.2f} " for x in (*figures, article_agreement(method))))
    chinese = segkit.accuracy("crf", MORPHOLOGY / "zh-gsdsimp/test.conllu")
    print(f"Chinese crf: F1 {chinese.f1:.2f}, recall of unseen words {chinese.unseen_accuracy:.2f}")


def round_trip(_arguments):
    paths = [*DATA.glob("parallel/ntrex/*.ar"), DATA / "parallel/bible-ar-en/test.ar"]
    lines = segkit.segment("tok", chain(*map(segkit.read_lines, paths)), lang="ar")
    plain, vocalized = paths[-1], paths[-1].with_suffix(".ar.vocalized")
    for method, scheme in product(METHODS, ("d1", "d2", "d3", "atb", "ud")):
        settings = {"lang": "ar", "options": {"scheme": scheme}}
        segmented = segkit.segment(method, lines, tokenized=True, **settings)
        back = segkit.desegment(segmented, lang="ar", tokenized=True)
        changed = sum(a != b.replace("\ufe62", "+") for a, b in zip(back, lines, strict=True))
        print(f"{method} {scheme}: {changed} of {len(lines)} lines changed")
    for method in METHODS:
        first, second = (segkit.segment(method, path, lang="ar") for path in (plain, vocalized))
        print(f"{method}: {sum(map(str.__ne__, first, second))} vocalized lines split otherwise")


def treebank_text(treebank, space, folder):
    """A file with the whole treebank's text, and its number of words."""
    gold = [s for split in SPLITS for s in read_gold(MORPHOLOGY / f"{treebank}/{split}.conllu")]
    path = Path(folder, treebank)
    path.write_text("".join(space.join(w.form for w in s) + "\n" for s in gold), "utf-8")
    return path, sum(map(len, gold))


def report_command(name, command, path, words, **options):
    """Of a process that reads from a pipe."""
    (short := path.with_name("short")).write_text("وكتابه 你好\n", "utf-8")
    line = f"cat | {shlex.join(map(str, command))}"
    start_up, whole = (shell(line, stdin=file, **options).seconds for file in (short, path))
    print(f"{name} by command: start-up {start_up:.2f} s, then {words / (whole - start_up):,.0f}/s")


def speed(arguments):
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    with tempfile.TemporaryDirectory() as folder:
        texts = {"ar": treebank_text("ar-padt", " ", folder)}
        texts["zh"] = treebank_text("zh-gsdsimp", "", folder)
        peers = [("jieba", "zh")] * arguments.jieba
        for name, lang in [*product(METHODS, ["ar"]), ("crf", "zh"), *peers]:
            path, words = texts[lang]
            spent = float(run(sys.executable, "-c", TIMED, name, lang, path).lines[0])
            print(f"{name} {lang} by API: {words / spent:,.0f} words/s")
            if name != "jieba":
                report_command(
                    f"{name} {lang}", ["segkit", "segment", name, "--lang", lang], path, words
                )
        if arguments.farasa:
            jar = arguments.farasa / "FarasaSrc/dist/Farasa.jar"
            command = ["java", "-Dfile.encoding=UTF-8", "-jar", jar, "-n", "false"]
            settings = os.environ | {"FarasaDataDir": f"{arguments.farasa}/FarasaData/"}
            report_command("Farasa", command, *texts["ar"], env=settings)


def memory(arguments):
    """Stream the Bible again and again, each time with one letter replaced to make new words."""
    text = (DATA / "parallel/bible-ar-en/train.ar").read_text("utf-8")
    command = ["segkit", "segment", "crf", "--lang", "ar"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as process:
        sent = 0
        for turn, (old, new) in enumerate(product("بجدرسعقمنحخشصطزذ", "ثضظغفكلهبجدرسعقمنح")):
            sent += process.stdin.write(text.replace(old, new).encode())
            if turn.bit_count() == 1 or sent >= arguments.megabytes * 1e6:
                status = Path(f"/proc/{process.pid}/status").read_text()
                print(f"{sent / 1e6:.0f} MB in: peak", status.split("VmHWM:")[1].split()[0], "kB")
            if sent >= arguments.megabytes * 1e6:
                break


if __name__ == "__main__":
    jobs = {job.__name__.replace("_", "-"): job for job in (accuracy, round_trip, speed, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("--farasa", type=Path, help="a built checkout of FarasaSegmenter")
    parser.add_argument("--jieba", action="store_true", help="time the installed jieba too")
    parser.add_argument("--megabytes", type=int, default=1000)
    parsed = parser.parse_args()
    jobs[parsed.job](parsed)
