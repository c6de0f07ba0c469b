"""Segmenters that need no grammar."""

import segkit
from segkit_subword.plain import Tok


@segkit.hookimpl
def segkit_segmenters() -> list[type[segkit.Segmenter]]:
    return [Tok]
