"""Other libraries' tokenizers, each behind one function from lines to their pieces."""

import functools
import importlib
import io
import json
import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import segkit

WORD_START = "▁"
Encode = Callable[[Sequence[str]], list[list[str]]]
"""For each line, its pieces. One that starts a word starts with WORD_START, if the library marks
that. A part of a character is written as bytes, such as `<0xE6>`."""

_CODES = re.compile(rb"(#version: [\d.]+\s*\n|\S+ \S+\r?\n\S+ \S+\r?\n)")


class Library(NamedTuple):
    module: str
    load: Callable[[Any, bytes], Encode]


def open_tokenizer(content: bytes, name: str) -> Encode:
    if content.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"{"):
        library = Library("tokenizers", _tokenizers)
    elif content.startswith(b"\n") and b"\x15" in content[:100]:  # The first piece and its score.
        library = Library("sentencepiece", _sentencepiece)
    elif _CODES.match(content.removeprefix(b"\xef\xbb\xbf")):
        library = Library("subword_nmt.apply_bpe", _subword_nmt)
    else:
        raise segkit.SegkitError(
            f"{name} is a file, where a segmenter must come first. A tokenizer's file may stand "
            "there, but this is no tokenizer.json, sentencepiece model or subword-nmt codes."
        )
    module = imported(library.module)
    try:
        return library.load(module, content)
    except (Exception, SystemExit) as error:
        raise segkit.SegkitError(
            f"{name} cannot be read by {library.module}: {error}. Copy or make it again."
        ) from error


def imported(module: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        package = module.partition(".")[0].replace("_", "-")
        raise segkit.SegkitError(f"This needs a further package: pip install {package}") from error


def _sentencepiece(module: Any, content: bytes) -> Encode:
    model = module.SentencePieceProcessor(model_proto=content)
    return lambda lines: model.encode(list(lines), out_type=str)


def _subword_nmt(module: Any, content: bytes) -> Encode:
    model = module.BPE(io.StringIO(content.decode("utf-8-sig"), newline=None), separator="")
    return lambda lines: [model.segment_tokens(line.split()) for line in lines]


def _tokenizers(_module: Any, content: bytes) -> Encode:
    text = content.decode("utf-8-sig")
    pieces_of, description = segkit.toolkit.pieces_function(text), json.loads(text)
    own = description["model"]
    steps = json.dumps([description.get(key) for key in ("pre_tokenizer", "decoder")])
    prefix, suffix = own.get("continuing_subword_prefix"), own.get("end_of_word_suffix")

    @functools.cache
    def text_of(token: str) -> str:
        token = token.removeprefix(prefix or "").removesuffix(suffix or "") or token
        return re.sub(r"\s", WORD_START, _from_bytes(token) if "ByteLevel" in steps else token)

    return lambda lines: [list(map(text_of, pieces)) for pieces in pieces_of(lines)]


# A byte-level vocabulary writes each unprintable byte as one of the characters from U+0100 on.
_PRINTABLE = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
_BYTES = {byte: byte for byte in _PRINTABLE} | dict(
    enumerate(sorted(set(range(0x100)) - set(_PRINTABLE)), 0x100)
)


def _from_bytes(token: str) -> str:
    if not _BYTES.keys() >= set(map(ord, token)):
        return token
    text = token.translate(_BYTES).encode("latin-1").decode(errors="surrogateescape")
    return re.sub("[\udc80-\udcff]", lambda found: f"<0x{ord(found[0]) & 0xFF:02X}>", text)
