import segkit


class Tail(segkit.WordSegmenter):
    """Split off the last letters of each word."""

    name = "tail"
    length: int = 2
    """How many letters to split off."""

    def segment_word(self, word: str) -> list[str]:
        if len(word) <= self.length:
            return [word]
        return [word[: -self.length], "+" + word[-self.length :]]


@segkit.hookimpl
def segkit_segmenters():
    return [Tail]
