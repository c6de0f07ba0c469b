"""Word alignment against fast_align and eflomal: error rate and whole-process time, two threads.

SEGKIT_DATA=... python benchmarks/alignment.py [--peers FOLDER] [SET...]

FOLDER/bin holds fast_align, atools and eflomal-align.
"""

import argparse
import os
import re
import tempfile
from pathlib import Path

from measuring import DATA, shell

import segkit

FAST_ALIGN = "fast_align -i both -d -o -v"
SYMMETRIZE = "atools -i forward -j reverse -c grow-diag-final-and"
COMMANDS = {
    "segkit": "segkit align source target --tokenized --threads 2",
    "fast_align": f"{FAST_ALIGN} > forward && {FAST_ALIGN} -r > reverse && {SYMMETRIZE}",
    "eflomal": f"eflomal-align --overwrite -i both -f forward -r reverse && {SYMMETRIZE}",
}


def word_links(line, separators, source, target):
    """The links of a line, without those on punctuation."""
    pairs = (map(int, pair) for pair in re.findall(rf"(\d+)[{separators}](\d+)", line))
    return {(i, j) for i, j in pairs if re.search(r"\w", source[i]) and re.search(r"\w", target[j])}


def error_rate(gold, links, sources, targets):
    """Och and Ney's, in percent, over the last lines of the corpus."""
    hits = total = 0
    for expected, line, *pair in zip(*map(reversed, (gold, links, sources, targets)), strict=False):
        words = [side.split() for side in pair]
        sure, possible = word_links(expected, "-", *words), word_links(expected, "?-", *words)
        found = word_links(line, "-", *words)
        hits += len(found & sure) + len(found & possible)
        total += len(found) + len(sure)
    return 100 * (1 - hits / total)


def measure(name, peers, scratch):
    folder = DATA / "alignment" / name
    texts = [segkit.read_lines(folder / f"corpus.{lang}.gz") for lang in name.split("-")[1:]]
    both = map(" ||| ".join, zip(*texts, strict=True))
    for file, lines in zip(("source", "target", "both"), (*texts, both), strict=True):
        (scratch / file).write_text("\n".join(lines) + "\n", "utf-8")
    environment = os.environ | {"OMP_NUM_THREADS": "2"}
    if peers:
        environment["PATH"] += f"{os.pathsep}{peers.resolve() / 'bin'}"
    for tool in COMMANDS if peers else ["segkit"]:
        done = shell(COMMANDS[tool], cwd=scratch, env=environment)
        rate = error_rate(segkit.read_lines(folder / "test.align"), done.lines, *texts)
        print(f"{name}, {tool}: error rate {rate:.1f}, {done.seconds:.1f} s", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=["bible-ar-en", "xlwa-es-en"])
    parser.add_argument("--peers", type=Path)
    options = parser.parse_args()
    segkit.align(["a"], ["b"])  # Compiles the kernels.
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.sets:
            measure(name, options.peers, Path(scratch))
