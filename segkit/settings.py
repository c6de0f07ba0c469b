"""Settings are declared once, as a class. Keywords, options and help texts are made from it."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Literal, NamedTuple, TypeVar

import pydantic
from pydantic.fields import FieldInfo

from segkit.errors import SegkitError


class Settings(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(extra="forbid")


class BeamSettings(Settings):
    beam: int | None = pydantic.Field(default=None, ge=1, le=10_000)


Kind = TypeVar("Kind", bound=Settings)
Function = TypeVar("Function", bound=Callable[..., Any])


def one_of(names: Iterable[str]) -> pydantic.GetPydanticSchema:
    """Annotates a string that must be one of `names`, such as the keys of a table of records."""
    choices: Any = Literal[*names]
    return pydantic.GetPydanticSchema(lambda _, handler: handler(choices))


class Keyword(NamedTuple):
    """A setting as functions and commands spell it: `lm.order` is `lm_order`."""

    name: str
    path: tuple[str, ...]
    field: FieldInfo

    def parameter(self, annotation: Any) -> inspect.Parameter:
        """None stands for the setting's own default, which may depend on other settings."""
        default = False if self.field.annotation is bool else None
        kind = inspect.Parameter.KEYWORD_ONLY
        return inspect.Parameter(self.name, kind, default=default, annotation=annotation)

    @property
    def annotation(self) -> Any:
        own: Any = self.field.annotation
        return bool if own is bool else own | None


def keywords_of(kind: type[Settings], *path: str) -> Iterator[Keyword]:
    for name, field in kind.model_fields.items():
        if isinstance(field.default, Settings):
            yield from keywords_of(type(field.default), *path, name)
        else:
            yield Keyword("_".join((*path, name)), (*path, name), field)


def spell_out(function: Any, parameters: Iterable[inspect.Parameter]) -> None:
    """Show these parameters in place of the function's `**settings`."""
    signature = inspect.signature(function)
    own = [one for one in signature.parameters.values() if one.kind != one.VAR_KEYWORD]
    function.__signature__ = signature.replace(parameters=[*own, *parameters])


def takes(kind: type[Settings]) -> Callable[[Function], Function]:
    """For a function with `**settings`: its signature and its help name each of them."""

    def decorate(function: Function) -> Function:
        keywords = list(keywords_of(kind))
        spell_out(function, [keyword.parameter(keyword.annotation) for keyword in keywords])
        lines = [f"{keyword.name}: {keyword.field.description}" for keyword in keywords]
        function.__doc__ = "\n".join([inspect.getdoc(function) or "", "", *lines])
        return function

    return decorate


def validated(kind: type[Kind], given: Mapping[str, Any]) -> Kind:
    """Settings from a function's keywords, of which None means the default."""
    paths = {keyword.name: keyword.path for keyword in keywords_of(kind)}
    values: dict[str, Any] = {}
    for name, value in given.items():
        if name not in paths:
            raise TypeError(f"got an unexpected keyword argument {name!r}")
        if value is not None:
            *table, key = paths[name]
            (values.setdefault(table[0], {}) if table else values)[key] = value
    try:
        return kind.model_validate(values)
    except pydantic.ValidationError as error:
        fault = error.errors()[0]
        name = "_".join(part for part in fault["loc"] if isinstance(part, str))
        raise SegkitError(f"{name} cannot be {fault['input']!r}. {fault['msg']}.") from error
