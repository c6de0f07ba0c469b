"""Segmenters that need no grammar."""

import segkit
from segkit_subword.bilingual import Bilingual
from segkit_subword.imported import Tokenizer
from segkit_subword.learned import Bpe, Morfessor, Unigram
from segkit_subword.plain import Chars, Stem, Tok, Truncate


@segkit.hookimpl
def segkit_segmenters() -> list[type[segkit.Segmenter]]:
    return [Tok, Chars, Truncate, Stem, Bpe, Unigram, Morfessor, Bilingual, Tokenizer]
