"""How often the check of files finds a slip that was put into real text.

SEGKIT_DATA=... python benchmarks/belonging.py
"""

import random
import statistics

from measuring import DATA

import segkit
from segkit.corpus.evidence import Profile
from segkit.corpus.slips import find_slips

LINES, TRIALS = 150, 100
PAIRS = [
    ("parallel/tatoeba-ar-en/test.ar", "parallel/tatoeba-ar-en/test.en"),
    ("parallel/tatoeba-zh-en/test.zh", "parallel/tatoeba-zh-en/test.en"),
    ("parallel/americasnlp-gn-es/test.gn.gz", "parallel/americasnlp-gn-es/test.es.gz"),
    ("parallel/bible-ar-en/test.en", "parallel/bible-ar-en/test.en.3"),
]


def distances(first, second, slipped, chance):
    """For each trial in which the slip is found, how far off the line is that is named."""
    for _ in range(TRIALS):
        start, lost = chance.randrange(len(first) - LINES), LINES - slipped
        one, other = first[start : start + LINES], second[start : start + LINES + 1]
        del other[lost]
        if slips := find_slips(Profile("", one), Profile("", other)):
            yield abs(slips[0].start + min(slips[0].offset, 0) - lost)


if __name__ == "__main__":
    for names in PAIRS:
        texts = [segkit.read_lines(DATA / name) for name in names]
        found = {
            size: list(distances(*texts, size, random.Random(0))) for size in (10, 20, 40, 100)
        }
        shares = ", ".join(f"{size} lines {len(own)}%" for size, own in found.items())
        print(f"{names[1]}: {shares}; off by {statistics.mean(found[100]):.1f} lines")
