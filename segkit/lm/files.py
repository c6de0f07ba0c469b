"""A language model's file: ARPA, or segkit's arrays in one archive."""

import json
import re
import zipfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pydantic
from xopen import xopen

from segkit.errors import SegkitError
from segkit.lm.arpa import read_arpa, write_arpa
from segkit.storage import formats
from segkit.storage.drafts import new_file
from segkit.text.paths import COMPRESSION, source_name, split_field
from segkit.text.reader import Source, clean_line, read_batches
from segkit.text.vocabulary import Vocabulary
from segkit_decoder.forms import have_forms
from segkit_decoder.lm.ngrams import NO_CONTEXT, Ngrams
from segkit_decoder.lm.tables import order_starts
from segkit_decoder.sentences import RESERVED, UNKNOWN

MAX_ORDER = 10
_ARPA_NAME = re.compile(rf"\.arpa(?:\.({COMPRESSION}))?$", re.IGNORECASE)
_TOKENIZING = "# segkit format 1: tokenize and lower-case text for this model, as language "
"""With a language code or `none`, the comment that opens an ARPA file made from raw text."""
_WITH_LETTERS = ", with the letters "


class LanguageModel(NamedTuple):
    ngrams: Ngrams
    tokenized: bool
    """Whether it takes tokens as they are, as all models of other tools do."""
    lang: str | None
    letters: str = ""
    """The signs that its tokenizer keeps in words."""


class _Details(pydantic.BaseModel):
    """What an archive holds beside its n-grams."""

    format: int
    tokenized: bool
    lang: str | None
    letters: str = ""
    tokens: list[str]


def read_language_model(path: Path, vocabulary: Vocabulary) -> LanguageModel:
    """A model in either format, whatever its name. Its words are added to `vocabulary`."""
    if _is_archive(path):
        return _read_archive(path, vocabulary)
    ngrams, comment = read_arpa(path, vocabulary), clean_line(next(read_batches(path, raw=True))[0])
    if not comment.startswith(_TOKENIZING):
        return LanguageModel(ngrams, True, None)
    lang, _, letters = comment.removeprefix(_TOKENIZING).partition(_WITH_LETTERS)
    return LanguageModel(ngrams, False, None if lang == "none" else lang, letters)


def _is_archive(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(4) == b"PK\3\4"


def check_replaceable_model(path: Path, text: Source) -> None:
    """Only an earlier model may be overwritten."""
    if path.resolve() == Path(split_field(source_name(text))[0]).resolve():
        raise SegkitError(f"{path} is the text itself. Name another file for the model.")
    if path.exists() and not (path.is_file() and _is_empty_or_model(path)):
        raise SegkitError(f"{path} exists and is not a language model. Name another file.")


def _is_empty_or_model(path: Path) -> bool:
    try:
        if _is_archive(path):
            with zipfile.ZipFile(path) as archive:
                return "log_backoff.npy" in archive.namelist()
        opening = next(read_batches(path, raw=True), None)
        return opening is None or "\\data\\" in opening
    except (SegkitError, zipfile.BadZipFile):
        return False


def write_language_model(path: Path, model: LanguageModel, vocabulary: Vocabulary) -> None:
    """As ARPA if the name says so."""
    with new_file(path) as draft:
        if arpa := _ARPA_NAME.search(path.name.lower()):
            _write_arpa(draft, arpa[1], model, vocabulary)
        else:
            _write_archive(draft, model, vocabulary)


def _write_arpa(
    path: Path, compression: str | None, model: LanguageModel, vocabulary: Vocabulary
) -> None:
    with xopen(path, "wb", threads=0, format=compression) as file:
        if not model.tokenized:
            letters = _WITH_LETTERS + model.letters if model.letters else ""
            file.write(f"{_TOKENIZING}{model.lang or 'none'}{letters}\n".encode())
        write_arpa(file, model.ngrams, vocabulary.tokens)


def _write_archive(path: Path, model: LanguageModel, vocabulary: Vocabulary) -> None:
    tokens = vocabulary.tokens[RESERVED:]
    details = _Details(
        format=formats.LANGUAGE_MODEL.version,
        tokenized=model.tokenized,
        lang=model.lang,
        letters=model.letters,
        tokens=tokens,
    )
    written = details.model_dump_json().encode()
    with path.open("wb") as file:
        np.savez(file, details=np.frombuffer(written, np.uint8), **model.ngrams._asdict())


def _read_archive(path: Path, vocabulary: Vocabulary) -> LanguageModel:
    damaged = SegkitError(f"{path} is damaged or is no language model. Copy or train it again.")
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as archive:
            # A packed member could expand beyond all memory, and segkit writes none.
            if any(member.compress_type for member in archive.zip.infolist()):
                raise damaged
            written = json.loads(archive["details"].tobytes())
            formats.LANGUAGE_MODEL.check_version(written["format"], path)
            details = _Details.model_validate(written)
            ngrams = Ngrams._make(np.asarray(archive[name]) for name in Ngrams._fields)
    except SegkitError:
        raise
    except Exception as error:  # zipfile and numpy raise a dozen kinds for a damaged archive.
        raise damaged from error
    ids = vocabulary.merge(Vocabulary(details.tokens))
    if len(ids) < RESERVED + len(details.tokens) or not _are_ngrams(ngrams, len(ids)):
        raise damaged
    return LanguageModel(
        ngrams._replace(word=ids[ngrams.word]), details.tokenized, details.lang, details.letters
    )


def _are_ngrams(ngrams: Ngrams, words: int) -> bool:
    """Whether `compile_model` can take them: rows come by length, each after its context."""
    context, word, *logs = ngrams
    if not have_forms(ngrams, "int32 row", "int32 row", "float32 row", "float32 row"):
        return False
    if not ((context >= NO_CONTEXT) & (context < np.arange(len(word)))).all():
        return False
    starts = order_starts(ngrams)
    return bool(
        ((word >= 0) & (word < words)).all()
        and all(np.isfinite(own).all() for own in logs)
        and UNKNOWN in word[context == NO_CONTEXT]
        and len(starts) <= MAX_ORDER + 1
        and all(
            context[first:end].min() >= shorter
            for shorter, first, end in zip(starts, starts[1:], starts[2:], strict=False)
        )
    )
