"""Stages that get pairs out of a table, and that choose among pairs."""

from pathlib import Path

from segkit.corpus.filtering import select_pairs
from segkit.corpus.formats import read_pairs
from segkit.corpus.splitting import split_pairs
from segkit.corpus.tables import Columns
from segkit.experiment.config import Filter
from segkit.experiment.context import Context
from segkit.experiment.data_config import Parts
from segkit.experiment.stages import KEPT, ROWS
from segkit.experiment.stages.texts import text_of, write_text
from segkit.storage import write_json


def read_side(
    folder: Path,
    _: Context,
    file: Path,
    endings: list[str],
    langs: list[str],
    columns: Columns,
    lang: str,
    encoding: str,
) -> None:
    """`endings` is there for the hash: unlike the rest of the file's name, it tells the format."""
    write_text(folder, read_pairs(file, langs, columns, encoding)[langs.index(lang)])


def split(folder: Path, _: Context, texts: list[Path], parts: Parts) -> None:
    source, target = map(text_of, texts)
    write_json(folder / ROWS, split_pairs(source, target, parts.dev, parts.test, parts.seed))


def filter_pairs(
    folder: Path,
    context: Context,
    texts: list[Path],
    lm_text: Path | None,
    settings: Filter,
    seed: int,
) -> None:
    source, target = map(text_of, texts)
    rows = select_pairs(
        source,
        target,
        settings.keep or len(source),
        method=settings.method,
        lm_text=text_of(lm_text) if lm_text else None,
        seed=seed,
        threads=context.threads,
    )
    write_json(folder / ROWS, {KEPT: rows})
