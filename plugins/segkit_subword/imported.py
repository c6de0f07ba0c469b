"""An existing tokenizer as a segmenter."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

import pydantic

import segkit
from segkit_subword.libraries import WORD_START, Encode, imported, open_tokenizer

_ANY_WORD = "a"
_MOST_WORDS = 500_000
_SAVED = "tokenizer"
_BYTE_RUN = re.compile("(?:<0x[0-9a-f]{2}>)+", re.IGNORECASE)


class Tokenizer(segkit.Segmenter):
    """A tokenizer.json, a sentencepiece model or subword-nmt codes, through its own library."""

    name = "tokenizer"
    example_options: ClassVar[Mapping[str, Any]] = {
        "file": Path(__file__).with_name("example.codes")
    }
    file: Path | None = None
    """The tokenizer's file. The path alone may also stand in place of a segmenter's name."""
    hub: str | None = None
    """The tokenizer's name on the Hugging Face Hub. The segmenter hf:NAME is short for this."""

    _saved: Path | None = None
    _later: dict[str, list[str]] = pydantic.PrivateAttr(default_factory=dict)

    @property
    def reads_raw_lines(self) -> bool:
        return True

    def worth_trying(self) -> list[dict[str, Any]]:
        return []

    @cached_property
    def _content(self) -> bytes:
        if path := self._saved or self.file:
            return path.read_bytes()
        if not self.hub:
            raise segkit.SegkitError("Name the tokenizer's file in place of `tokenizer`.")
        hub = imported("huggingface_hub")
        try:
            return Path(hub.hf_hub_download(self.hub, "tokenizer.json")).read_bytes()
        except Exception as error:
            raise segkit.SegkitError(
                f"The tokenizer.json of hf:{self.hub} could not be downloaded: "
                f"{str(error).splitlines()[0]} Check the name, or give the file itself."
            ) from error

    @cached_property
    def _encode(self) -> Encode:
        return open_tokenizer(self._content, str(self.file or self.hub))

    @cached_property
    def _space(self) -> str:
        """What stands for a space in its pieces, if anything does."""
        [pieces] = self._encode([f"{_ANY_WORD} {_ANY_WORD}"])
        return WORD_START if WORD_START in "".join(pieces) else " "

    def bundled_model(self) -> Path | None:
        """None. It is asked before any work, which is the time to refuse a wrong file."""
        self._encode  # noqa: B018
        return None

    def segment(self, sentences: Sequence[Sequence[str]]) -> list[list[list[str]]]:
        """A later word of a line may split otherwise than a first one, so it is given after one."""
        if len(self._later) > _MOST_WORDS:
            self._later = {}
        firsts = list({words[0] for words in sentences if words})
        first = dict(zip(firsts, self._tokens(firsts, ""), strict=True))
        new = list({word for words in sentences for word in words[1:]} - self._later.keys())
        self._later.update(zip(new, self._tokens(new, f"{_ANY_WORD} "), strict=True))
        return [
            [first[words[0]], *map(self._later.__getitem__, words[1:])] if words else []
            for words in sentences
        ]

    def _tokens(self, words: list[str], before: str) -> list[list[str]]:
        lines = [before + word.replace(segkit.OWN_PLUS, "+") for word in words]
        own, *found = self._encode([before.strip(), *lines])
        if any(pieces[: len(own)] != own for pieces in found):
            raise segkit.SegkitError("its pieces span several words, which segkit cannot use.")
        return [
            _marked(pieces[len(own) :] or [word], self._space)
            for word, pieces in zip(words, found, strict=True)
        ]

    def join(self, tokens: Sequence[str]) -> list[str]:
        text = " ".join(segkit.join_marked(tokens)).replace(self._space, " ")
        return _BYTE_RUN.sub(_decoded, text).split()

    @property
    def has_spelling_rules(self) -> bool:
        return False

    def save(self, folder: Path) -> None:
        (folder / _SAVED).write_bytes(self._content)

    def load(self, folder: Path) -> None:
        self._saved = folder / _SAVED


def _marked(pieces: list[str], space: str) -> list[str]:
    first, *others = (piece.replace("+", segkit.OWN_PLUS) for piece in pieces)
    return [first.removeprefix(space) or first, *(f"+{piece}" for piece in others)]


def _decoded(run: re.Match[str]) -> str:
    return bytes.fromhex(re.sub("<0[xX]|>", "", run[0])).decode(errors="ignore")
