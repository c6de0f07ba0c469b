"""JSON Lines and Parquet: a record for each sentence, whose text values are its fields."""

import json
from collections.abc import Iterable, Iterator
from importlib.util import find_spec
from typing import Any

from segkit.errors import SegkitError
from segkit.text.decoding import size_limit
from segkit.text.structured.fields import Field


def json_fields(text: str, name: str) -> list[Field]:
    return _fields(_json_records(text, name))


def _json_records(text: str, name: str) -> Iterator[Any]:
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line.lstrip("\ufeff"))
            if "\\ud" in line.lower():  # Half of a surrogate pair is valid JSON, but is no text.
                json.dumps(record, ensure_ascii=False).encode()
        except (ValueError, RecursionError) as error:
            raise SegkitError(
                f"{name}, line {number}: this is not JSON text ({getattr(error, 'msg', error)}). "
                "Each line must hold one whole record."
            ) from error
        yield record


def parquet_fields(file: str) -> list[Field]:
    if not find_spec("pyarrow"):
        raise SegkitError(f"Reading {file} needs a further package: pip install pyarrow")
    import pyarrow.parquet

    try:
        with open(file, "rb") as stream:  # noqa: PTH123 (given a name, pyarrow would open URLs)
            return _fields(_parquet_records(pyarrow.parquet.ParquetFile(stream), file))
    except (OSError, pyarrow.ArrowException, UnicodeError) as error:
        raise SegkitError(f"{file} cannot be read as Parquet: {error}. Check the file.") from error


def _parquet_records(table: Any, file: str) -> Iterator[Any]:
    size, limit = 0, size_limit()
    for batch in table.iter_batches(batch_size=1024):
        size += batch.nbytes
        if size > limit:
            raise SegkitError(
                f"{file} holds more than {limit / 1e9:g} GB, the limit for a structured file. "
                "Split it, or set SEGKIT_MAX_GB if memory allows."
            )
        yield from batch.to_pylist()


def _fields(records: Iterable[Any]) -> list[Field]:
    rows = [dict(_values(record, "")) for record in records]
    names = dict.fromkeys(
        name for row in rows for name, value in row.items() if isinstance(value, str)
    )
    return [Field(name, [_as_text(row.get(name)) for row in rows]) for name in names]


def _as_text(value: object) -> str | None:
    """A sentence that is just a number may have been saved as one. A missing one may be NaN."""
    return None if value is None or value != value else str(value)


def _values(value: Any, name: str) -> Iterator[tuple[str, object]]:
    """Nested values under dotted names. The items of a list count from 1."""
    if not isinstance(value, dict | list):
        yield name or "text", value
        return
    for key, item in value.items() if isinstance(value, dict) else enumerate(value, 1):
        yield from _values(item, f"{name}.{key}" if name else str(key))
