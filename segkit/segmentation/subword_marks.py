"""The marks of subword-nmt and sentencepiece, which cut each word as it is written."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import accumulate, pairwise

from segkit.segmentation.marks import MARK, split_marks
from segkit.segmentation.pipeline import Preprocessor
from segkit.segmentation.spacing_marks import plainly_marked, with_spacing_marks
from segkit.text.memo import Memo
from segkit.text.protected import OWN_PLUS, unescape
from segkit.text.spacing import FREE_HYPHEN, default_spaces
from segkit.text.tokenize import tokenizer

CONTINUED, WORD_START = "@@", "▁"

SpacedPieces = tuple[list[str], list[list[str]], list[bool]]
"""A line's words, their pieces, and whether a space stands before each word."""


def written_pieces(word: str, tokens: Sequence[str]) -> list[str]:
    """The word cut where its tokens part, whatever spelling they restore."""
    texts = _texts(tokens)
    if len(texts) == 1 or "".join(texts) == word:
        return texts if len(texts) > 1 else [word]
    cuts = set()
    changes = SequenceMatcher(None, "".join(texts).lower(), word.lower(), False).get_opcodes()
    for cut in accumulate(map(len, texts[:-1])):
        for _, start, end, written_start, written_end in changes:
            if start <= cut < end:
                cuts.add(min(written_start + cut - start, written_end))
    return [word[start:end] for start, end in pairwise(sorted({0, len(word), *cuts}))]


def _texts(tokens: Sequence[str]) -> list[str]:
    return [split_marks(plainly_marked(token))[1].replace(OWN_PLUS, MARK) for token in tokens]


def spaced_pieces(
    preprocessor: Preprocessor, lines: Sequence[str], first_line: int = 1
) -> list[SpacedPieces]:
    """A lemmatizer's tokens, and an imported tokenizer's, are taken as they are."""
    preprocessor.check(aligned_for="this output")
    is_plain = preprocessor.tokenized or preprocessor.reads_raw_lines
    cuts_words = all(runner.segmenter.reversible for runner in preprocessor.runners)
    pieces_of = Memo(lambda key: _texts(key.split()[1:])).__getitem__
    if cuts_words and not preprocessor.reads_raw_lines:
        pieces_of = Memo(lambda key: written_pieces(key.split()[0], key.split()[1:])).__getitem__
    split = tokenizer(preprocessor.lang, preprocessor.letters or "").words_and_spaces
    text, found = preprocessor.apply(lines, first_line), []
    for line, words, tokens in zip(lines, text.words, text.tokens, strict=True):
        spaces = [True] * len(words) if is_plain else split(line)[1]
        pieces = [
            pieces_of(" ".join([word, *own])) for word, own in zip(words, tokens, strict=True)
        ]
        found.append((words, pieces, spaces or list(default_spaces(words, preprocessor.lang))))
    return found


def sentencepiece_line(line: SpacedPieces, preprocessor: Preprocessor) -> str:
    _, pieces, spaces = line
    words = (
        (WORD_START if (has_space or not place) and own[0] != WORD_START else "") + " ".join(own)
        for place, (own, has_space) in enumerate(zip(pieces, spaces, strict=True))
    )
    text = " ".join(words)
    return text if preprocessor.reads_raw_lines else text.replace(FREE_HYPHEN, "-")


def subword_nmt_line(line: SpacedPieces, preprocessor: Preprocessor) -> str:
    """Tokenized as `marked` is, with its spacing marks where the usual spacing would be wrong."""
    words, pieces, spaces = line
    joined = [
        [f"{CONTINUED} ".join(one for one in own if one != WORD_START) or word]
        for word, own in zip(words, pieces, strict=True)
    ]
    if words and not (preprocessor.tokenized or preprocessor.reads_raw_lines):
        joined = with_spacing_marks(words, joined, spaces, preprocessor.lang, list)
    return " ".join(word for [word] in joined)


def from_sentencepiece(line: str) -> str:
    return unescape(line.replace(" ", "").replace(WORD_START, " ").strip())


def from_subword_nmt(line: str) -> str:
    """The line with its words whole."""
    return f"{line} ".replace(f"{CONTINUED} ", "").rstrip()
