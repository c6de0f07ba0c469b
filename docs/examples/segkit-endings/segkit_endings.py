import json
from collections import Counter
from pathlib import Path

import segkit


class Endings(segkit.WordSegmenter):
    """Split off the endings that most often extend one word to another."""

    name = "endings"
    fit_options = ("count",)
    count: int = 20
    """How many endings to learn."""

    _endings: set[str]

    def fit(self, data: segkit.TrainingData) -> dict[str, list[str]]:
        words = {word.lower() for sentence in data.text for word in sentence}
        found = Counter(
            word[cut:]
            for word in sorted(words)
            for cut in range(3, len(word))
            if word[:cut] in words
        )
        best = [ending for ending, _ in found.most_common(self.count)]
        self._endings = set(best)
        return {"endings": best}

    def segment_word(self, word: str) -> list[str]:
        for cut in range(3, len(word)):
            if word[cut:].lower() in self._endings:
                return [word[:cut], "+" + word[cut:]]
        return [word]

    def save(self, folder: Path) -> None:
        (folder / "endings.json").write_text(json.dumps(sorted(self._endings)))

    def load(self, folder: Path) -> None:
        self._endings = set(json.loads((folder / "endings.json").read_text()))


@segkit.hookimpl
def segkit_segmenters():
    return [Endings]
