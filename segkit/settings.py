"""The base of all validated settings, whether they come from a command, a call or a file."""

from collections.abc import Mapping
from typing import Any, TypeVar

import pydantic

from segkit.errors import SegkitError


class Settings(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(extra="forbid", use_attribute_docstrings=True)


class BeamSettings(Settings):
    beam: int | None = pydantic.Field(default=None, ge=1, le=10_000)


Kind = TypeVar("Kind", bound=Settings)


def validated(kind: type[Kind], values: Mapping[str, Any]) -> Kind:
    """Settings from a command's options, of which None means the default."""
    try:
        return kind.model_validate({key: one for key, one in values.items() if one is not None})
    except pydantic.ValidationError as error:
        fault = error.errors()[0]
        key = ".".join(map(str, fault["loc"]))
        raise SegkitError(f"{key} cannot be {fault['input']!r}. {fault['msg']}.") from error
