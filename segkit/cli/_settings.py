"""A command's options, from the class that declares its settings."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from segkit.settings import Function, Keyword, Settings, keywords_of, spell_out

_METAVARS: dict[Any, str] = {int: "N", str: "NAME", Path | None: "FILE", list[Path]: "FILE"}


def with_options(kind: type[Settings]) -> Callable[[Function], Function]:
    """Gives a command with `**settings` an option for each of them."""

    def decorate(command: Function) -> Function:
        spell_out(command, [keyword.parameter(_option(keyword)) for keyword in keywords_of(kind)])
        return command

    return decorate


def _option(keyword: Keyword) -> Any:
    flag, field = f"--{keyword.name.replace('_', '-')}", keyword.field
    option = typer.Option(flag, metavar=_METAVARS.get(field.annotation), help=field.description)
    return Annotated[keyword.annotation, option]
